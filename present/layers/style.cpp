#include "present/layers/style.hpp"

#include <tuple>

namespace transom::present {

bool Style::operator==(const Style& other) const {
    const auto members = [](const Style& style) {
        const Colors colors = style.colormap.value_or(Colors());
        const Range range = style.ends.value_or(Range());
        const Plane plane = style.clip.value_or(std::nullopt).value_or(Plane());
        return std::tuple(style.colormap.has_value(), colors.builtin, colors.table, colors.kind,
                          colors.reversed, style.is_reversed, style.ends.has_value(), range.min,
                          range.max, range.min_percentile, range.max_percentile, style.scale,
                          style.label, style.opacity, style.point_size, style.mode, style.level,
                          style.slices, style.splat_style, style.clip.has_value(),
                          plane.point.doubles(), plane.normal.doubles());
    };
    return members(*this) == members(other);
}

Range Style::applied_to(const Range& own) const {
    Range range = ends.value_or(own);
    range.scale = scale.value_or(own.scale);
    // The ends and the scale may come from different hands, so an end that does not suit is fitted.
    for (std::optional<double>* end : {&range.min, &range.max}) {
        if (range.scale == Scale::logarithmic && *end && **end <= 0) {
            end->reset();
        }
    }
    return range;
}

} // namespace transom::present
