// The members of the structs that travel between ranks: see archive.hpp. Structured bindings stop
// the build if one is left out.
#pragma once

#include "present/layers/layer.hpp"
#include "present/ranks/archive.hpp"

namespace transom::present {

inline auto fields(Archived, Colors& colors) {
    auto& [builtin, table, kind, reversed] = colors;
    return std::tie(builtin, table, kind, reversed);
}

inline auto fields(Archived, Range& range) {
    auto& [min, max, scale, min_percentile, max_percentile] = range;
    return std::tie(min, max, scale, min_percentile, max_percentile);
}

inline auto fields(Archived, Plane& plane) {
    auto& [point, normal] = plane;
    return std::tie(point, normal);
}

inline auto fields(Archived, Style& style) {
    auto& [colormap, is_reversed, ends, scale, label, opacity, point_size, mode, level, slices,
           splat_style, clip] = style;
    return std::tie(colormap, is_reversed, ends, scale, label, opacity, point_size, mode, level,
                    slices, splat_style, clip);
}

inline auto fields(Archived, Picked& picked) {
    auto& [layer, index, value, position, rank] = picked;
    return std::tie(layer, index, value, position, rank);
}

inline auto fields(Archived, Mouse& mouse) {
    auto& [x, y, panel, position, left, right, middle, hovered] = mouse;
    return std::tie(x, y, panel, position, left, right, middle, hovered);
}

inline auto fields(Archived, Pick& pick) {
    auto& [picked, text, depth, shift, camera] = pick;
    return std::tie(picked, text, depth, shift, camera);
}

} // namespace transom::present
