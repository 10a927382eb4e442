#include "present/layers/image/tiling.hpp"

#include "present/layers/image/parameters.h"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

/// Even, unless it is the pixel's own, so that a checkerboard comes out as one grey. From four
/// cells on it is whole quads. Larger tiles than 32 would leave a GPU too few threads, until a
/// pixel would have too many.
double tile_side(double cells_per_pixel) {
    const double side = cells_per_pixel + 1e-6;
    if (side < 4) {
        return std::abs(side - 3) < 1e-3 ? 3 : side < 2 ? 1 : 2;
    }
    return side > 2048 ? glsl::image::most_along_a_side : std::min(4 * std::floor(side / 4), 32.0);
}

glm::dvec2 inside(const ImageView& view, glm::dvec2 place) {
    return glm::clamp(place, glm::dvec2(0), glm::dvec2(view.cells));
}

} // namespace

Tiling tiling_for(const ImageView& view) {
    const glm::dvec2 size(tile_side(view.per_pixel.x), tile_side(view.per_pixel.y));
    const glm::dvec2 margin = (view.high - view.low) / 4.0;
    const glm::dvec2 low = glm::min(inside(view, view.low - margin), glm::dvec2(view.cells) - 1.0);
    const glm::dvec2 first = glm::floor((view.before + low) / size);
    const glm::dvec2 end = glm::ceil((view.before + inside(view, view.high + margin)) / size);
    return {size, first * size - view.before, glm::max(end - first, 1.0)};
}

bool serves(const Tiling& tiling, const ImageView& view) {
    const glm::dvec2 size = tiling.size;
    const glm::dvec2 best = tiling_for(view).size;
    const glm::dvec2 end = glm::dvec2(tiling.first) + size * glm::dvec2(tiling.count);
    return glm::mod(glm::dvec2(tiling.first) + view.before, size) == glm::dvec2(0) &&
           glm::all(glm::lessThanEqual(size, glm::max(view.per_pixel + 1e-6, 1.0))) &&
           glm::all(glm::lessThanEqual(best, 4.0 * size)) &&
           (size == best || glm::all(glm::lessThanEqual(view.per_pixel, 64.0 * size))) &&
           glm::all(glm::lessThanEqual(glm::dvec2(tiling.first), inside(view, view.low))) &&
           glm::all(glm::greaterThanEqual(end, inside(view, view.high)));
}

} // namespace transom::present
