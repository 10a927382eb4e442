#include "present/picker.hpp"

#include <glm/common.hpp>

namespace transom::present {
namespace {

constexpr VkClearColorValue no_index = {{1, 1, 1, 1}};

} // namespace

bool Picker::record(Scene scene, std::vector<Candidate> candidates, bool follows) {
    const glm::dvec2 pixel = glm::floor(glm::dvec2(scene.cursor)) + 0.5;
    const glm::dvec2 size = size_of(scene.area.extent);
    follows = follows && query_ && query_->sight == scene.sight && query_->pixel == pixel;
    std::erase_if(candidates, [](const Candidate& layer) {
        return layer.painter->probe_buffer().first == VK_NULL_HANDLE;
    });
    query_.reset();
    is_unread_ = true;
    is_following_ = false;
    if (candidates.empty() || pixel.x < 0 || pixel.y < 0 || pixel.x > size.x || pixel.y > size.y) {
        return pick_.has_value();
    }
    std::vector<Painter*> drawn;
    for (const auto& [recipe, painter] : candidates) {
        if (follows && recipe->space != Recipe::Space::backdrop) {
            painter->probe(scene);
            is_following_ = true;
        } else {
            drawn.push_back(painter);
        }
    }
    if (!drawn.empty()) {
        draw_indices(scene, drawn);
    }
    query_ = {std::move(candidates), scene.sight, pixel, size};
    return true;
}

void Picker::draw_indices(Scene scene, const std::vector<Painter*>& painters) {
    const glm::ivec2 pixel = glm::floor(scene.cursor);
    scene.picking = scene.has_depth = true;
    const auto for_each_layer = [&](const auto& visit) {
        for (std::int32_t x = 0; x < std::ssize(painters); ++x) {
            scene.area.offset = {x - pixel.x, -pixel.y};
            scene.window = {{x, 0}, {1, 1}};
            visit(*painters[static_cast<std::size_t>(x)], x);
        }
    };
    // The layers use their scratch memory again.
    barrier(scene.commands, accesses::computing | accesses::drawing,
            accesses::copying | accesses::computing);
    const auto columns = static_cast<std::uint32_t>(painters.size());
    canvas_.begin(scene.commands, {std::max(columns, canvas_.extent().width), 1}, no_index);
    for_each_layer([&](Painter& painter, std::int32_t) { painter.prepare(scene); });
    canvas_.need_pass(scene.commands, true);
    for_each_layer([&](Painter& painter, std::int32_t) { painter.draw(scene); });
    canvas_.end(scene.commands);
    for_each_layer([&](Painter& painter, std::int32_t x) {
        const auto [buffer, offset] = painter.probe_buffer();
        canvas_.copy_pixel(scene.commands, x, buffer, offset);
        barrier(scene.commands, accesses::copying, accesses::computing | accesses::host);
        painter.probe(scene);
    });
}

void Picker::read(Stage& stage) {
    if (!std::exchange(is_unread_, false)) {
        return;
    }
    pick_.reset();
    std::optional<double> depth;
    for (const auto& [recipe, painter] : query_ ? query_->layers : std::vector<Candidate>()) {
        std::optional<Pick> pick = painter->pick();
        const bool has_depth = recipe->has_depth(query_->sight);
        if (pick && (!has_depth || pick->depth <= depth.value_or(1))) {
            depth =
                has_depth && pick->depth < 1 ? std::optional<double>(pick->depth) : std::nullopt;
            pick_ = std::move(pick);
        }
    }
    stage.set_hovered(
        pick_ ? std::optional(pick_->picked) : std::nullopt,
        depth ? std::optional(query_->sight.to_world(query_->pixel, depth, query_->size))
              : std::nullopt);
}

void Picker::forget() noexcept {
    canvas_.roll_back();
    query_.reset();
    is_unread_ = is_following_ = false;
}

} // namespace transom::present
