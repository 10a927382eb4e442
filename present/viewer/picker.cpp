#include "present/viewer/picker.hpp"

#include "present/render/depth.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <climits>

namespace transom::present {
namespace {

/// In the viewer's own pixels, and at most in the target's.
constexpr float reach = 3;

bool has_cursor(const DrawContext& context) {
    const glm::dvec2 cursor = context.cursor;
    const glm::dvec2 size = size_of(context.area.extent);
    return cursor.x >= 0 && cursor.y >= 0 && cursor.x < size.x && cursor.y < size.y;
}

int distance_from_cursor(const LayerSpec& spec, const Pick& pick) {
    return spec.is_picked_nearby ? pick.shift.x * pick.shift.x + pick.shift.y * pick.shift.y
                                 : INT_MAX;
}

} // namespace

IdWindow Picker::copy_ids(const RenderTarget& target, const DrawContext& context) {
    if (!ids_.handle) {
        constexpr VkDeviceSize side = 2 * longest_reach + 1;
        ids_ = interop::make_buffer(gpu_, 8 * side * side,
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
                                    interop::Placement::device);
        gpu_.labels().name(ids_.handle.get(), "ids round the cursor");
    }
    const int pixels = std::min(static_cast<int>(reach * context.pixel_scale), longest_reach);
    const auto side = static_cast<std::uint32_t>(2 * pixels + 1);
    const glm::ivec2 cursor =
        glm::ivec2(context.cursor) + glm::ivec2(context.area.offset.x, context.area.offset.y);
    const VkRect2D part =
        overlap({{cursor.x - pixels, cursor.y - pixels}, {side, side}}, context.area);
    if (!target.copy_out(context.commands, RenderTarget::Plane::ids, part, ids_.handle.get())) {
        return {};
    }
    barrier(context.commands, accesses::copying, accesses::computing);
    return {ids_.address,
            {part.extent.width, part.extent.height},
            cursor - glm::ivec2(part.offset.x, part.offset.y),
            pixels};
}

bool Picker::record(const RenderTarget& target, std::vector<Candidate> candidates,
                    bool are_prepared) {
    cursor_.reset();
    if (!candidates.empty()) {
        const DrawContext& context = candidates[0].context;
        cursor_ = context.cursor + glm::vec2(context.area.offset.x, context.area.offset.y);
    }
    if (!candidates.empty() && !has_cursor(candidates[0].context)) {
        candidates.clear();
    }
    if (!candidates.empty()) {
        const IdWindow ids = copy_ids(target, candidates[0].context);
        for (const Candidate& layer : candidates) {
            layer.renderer->probe(layer.context, ids, are_prepared);
        }
    }
    return !probed_.emplace(std::move(candidates)).empty() || pick_.has_value();
}

std::optional<Picker::Found> Picker::take_found() {
    std::optional<Found> best;
    for (const auto& [spec, renderer, context] :
         std::exchange(probed_, std::nullopt).value_or(std::vector<Candidate>())) {
        std::optional<Pick> pick = renderer->pick();
        if (!pick) {
            continue;
        }
        Found found = {.distance = distance_from_cursor(*spec, *pick), .has_id = spec->writes_ids};
        if (const std::optional<glm::dvec3> place = renderer->place_of(pick->picked)) {
            found.position = place;
            pick->depth = 0;
        } else if (context.has_depth && pick->depth > 0) {
            found.position = context.matrices.to_world(
                glm::dvec2(glm::ivec2(context.cursor) + pick->shift) + 0.5,
                usual_depth(pick->depth), size_of(context.area.extent));
        }
        found.pick = std::move(*pick);
        if (!best || found.beats(*best)) {
            best = std::move(found);
        }
    }
    return best;
}

Hovered Picker::hovered(glm::dvec2 cursor, const std::optional<Found>& found) {
    return found ? Hovered{cursor, found->pick.picked, found->position, found->pick.camera}
                 : Hovered{cursor};
}

bool Picker::read(Viewports& viewports) {
    if (!probed_) {
        return false;
    }
    const std::optional<Found> found = take_found();
    pick_ = found ? std::optional(found->pick) : std::nullopt;
    const Pointer pointer = viewports.pointer();
    return viewports.set_hovered(
        hovered(cursor_.value_or(glm::dvec2(pointer.x, pointer.y)), found));
}

void Picker::forget() noexcept {
    probed_.reset();
}

} // namespace transom::present
