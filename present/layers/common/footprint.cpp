#include "present/layers/common/footprint.hpp"

#include "present/layers/placement.hpp"
#include "present/render/commands.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

/// For a pixel. Each axis has at least `rays_of_a_side`, and gets those that the other does not
/// need.
constexpr int most_rays = 144;
constexpr int rays_of_a_side = 12;

} // namespace

VkRect2D part_covered(const DrawContext& context, const LocalFrame& local, const Bounds& box) {
    const glm::dvec2 panel = size_of(context.area.extent);
    glm::dvec2 low = panel;
    glm::dvec2 high = {};
    for (const glm::dvec3& corner : corners_of(box)) {
        const glm::dvec4 clip =
            local.projection() * local.view() * glm::dvec4(local.world_point(corner), 1);
        if (!(clip.w > 0)) {
            return context.scissor;
        }
        const glm::dvec2 pixel = (glm::dvec2(clip) / clip.w + 1.0) * panel / 2.0;
        low = glm::min(low, glm::clamp(pixel - 1.0, glm::dvec2(0), panel));
        high = glm::max(high, glm::clamp(pixel + 2.0, glm::dvec2(0), panel));
    }
    const glm::ivec2 first = low;
    const glm::uvec2 size = glm::max(glm::ivec2(high) - first, 0);
    return overlap(
        {{context.area.offset.x + first.x, context.area.offset.y + first.y}, {size.x, size.y}},
        context.scissor);
}

glm::ivec2 rays_per_pixel(const DrawContext& context, const LocalFrame& local,
                          const glm::dmat4& grid_to_local, glm::dvec3 cells, glm::dvec3 voxel) {
    const glm::dmat4 to_clip = local.projection() * local.view() * grid_to_local;
    const auto divisor_at = [&](glm::dvec3 place) { return (to_clip * glm::dvec4(place, 1)).w; };
    double divisor = divisor_at(cells / 2.0);
    for (const glm::dvec3& corner : corners_of({{}, cells})) {
        divisor = std::max(divisor, divisor_at(corner) / 1.5);
    }
    const glm::dmat3 axes = glm::transpose(glm::dmat3(local.view() * grid_to_local));
    glm::ivec2 rays = {};
    for (int axis = 0; axis < 2; ++axis) {
        const double pixels = glm::dot(glm::abs(axes[axis]), voxel) *
                              std::abs(local.projection()[axis][axis]) *
                              size_of(context.area.extent)[axis] / 2;
        rays[axis] = static_cast<int>(std::clamp(
            std::ceil(divisor / std::max(pixels, DBL_MIN) - 1e-3), 1.0, double{most_rays}));
    }
    return glm::min(rays, glm::max(most_rays / glm::ivec2(rays.y, rays.x), rays_of_a_side));
}

} // namespace transom::present
