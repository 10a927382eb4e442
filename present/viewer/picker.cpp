#include "present/viewer/picker.hpp"

#include <glm/common.hpp>

namespace transom::present {
namespace {

constexpr VkClearColorValue no_index = {{1, 1, 1, 1}};

} // namespace

bool Picker::record(DrawContext context, std::vector<Candidate> candidates, bool follows) {
    const glm::dvec2 pixel = glm::floor(glm::dvec2(context.cursor)) + 0.5;
    const glm::dvec2 size = size_of(context.area.extent);
    follows = follows && query_ && query_->matrices == context.matrices && query_->pixel == pixel;
    std::erase_if(candidates, [](const Candidate& layer) {
        return layer.renderer->probe_buffer().first == VK_NULL_HANDLE;
    });
    query_.reset();
    is_unread_ = true;
    is_following_ = false;
    if (candidates.empty() || pixel.x < 0 || pixel.y < 0 || pixel.x > size.x || pixel.y > size.y) {
        return pick_.has_value();
    }
    std::vector<LayerRenderer*> drawn;
    for (const auto& [spec, renderer] : candidates) {
        if (follows && spec->space != LayerSpec::Space::backdrop) {
            renderer->probe(context);
            is_following_ = true;
        } else {
            drawn.push_back(renderer);
        }
    }
    if (!drawn.empty()) {
        draw_indices(context, drawn);
    }
    query_ = {std::move(candidates), context.matrices, pixel, size};
    return true;
}

void Picker::draw_indices(DrawContext context, const std::vector<LayerRenderer*>& renderers) {
    const glm::ivec2 pixel = glm::floor(context.cursor);
    context.picking = context.has_depth = true;
    const auto for_each_layer = [&](const auto& visit) {
        for (std::int32_t x = 0; x < std::ssize(renderers); ++x) {
            context.area.offset = {x - pixel.x, -pixel.y};
            context.scissor = {{x, 0}, {1, 1}};
            visit(*renderers[static_cast<std::size_t>(x)], x);
        }
    };
    // `prepare` overwrites the scratch memory that the picture's own draws have just read.
    barrier(context.commands, accesses::computing | accesses::drawing,
            accesses::copying | accesses::computing);
    const auto columns = static_cast<std::uint32_t>(renderers.size());
    target_.begin(context.commands, {std::max(columns, target_.extent().width), 1}, no_index);
    for_each_layer([&](LayerRenderer& renderer, std::int32_t) { renderer.prepare(context); });
    target_.ensure_pass(context.commands, true);
    for_each_layer([&](LayerRenderer& renderer, std::int32_t) { renderer.draw(context); });
    target_.end(context.commands);
    for_each_layer([&](LayerRenderer& renderer, std::int32_t x) {
        const auto [buffer, offset] = renderer.probe_buffer();
        target_.copy_pixel(context.commands, x, buffer, offset);
        barrier(context.commands, accesses::copying, accesses::computing | accesses::host);
        renderer.probe(context);
    });
}

void Picker::read(Viewports& viewports) {
    if (!std::exchange(is_unread_, false)) {
        return;
    }
    pick_.reset();
    std::optional<double> depth;
    for (const auto& [spec, renderer] : query_ ? query_->layers : std::vector<Candidate>()) {
        std::optional<Pick> pick = renderer->pick();
        const bool has_depth = spec->has_depth(query_->matrices);
        if (pick && (!has_depth || pick->depth <= depth.value_or(1))) {
            depth =
                has_depth && pick->depth < 1 ? std::optional<double>(pick->depth) : std::nullopt;
            pick_ = std::move(pick);
        }
    }
    viewports.set_hovered(
        pick_ ? std::optional(pick_->picked) : std::nullopt,
        depth ? std::optional(query_->matrices.to_world(query_->pixel, depth, query_->size))
              : std::nullopt);
}

void Picker::forget() noexcept {
    target_.roll_back();
    query_.reset();
    is_unread_ = is_following_ = false;
}

} // namespace transom::present
