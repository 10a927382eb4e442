#include "present/layers/common/color_range.hpp"

#include "base/wording.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <limits>

namespace transom::present {
namespace {

void check_end(const LayerSpec& layer, const char* end, std::optional<double> value,
               std::optional<double> percentile, Scale scale) {
    if (value && percentile) {
        throw layer.error(fmt::format(
            "its range has both a value and a percentile for its {}; leave one unset", end));
    }
    if (value && !std::isfinite(*value)) {
        throw layer.error(fmt::format("an end of the range is {}; give a finite number, or {}",
                                      *value, base::worded("leave it unset", "None")));
    }
    if (value && scale == Scale::logarithmic && *value <= 0) {
        throw layer.error(
            fmt::format("an end of its logarithmic range is {}; both must be positive", *value));
    }
    if (percentile && !(*percentile >= 0 && *percentile <= 100)) {
        throw layer.error(fmt::format(
            "an end of its range is at {}%; give a percentile from 0 to 100", *percentile));
    }
}

std::uint32_t share_of(std::optional<double> percentile) {
    return static_cast<std::uint32_t>(
        std::min(std::round(percentile.value_or(0) / 100 * 0x1p32), 0x1p32 - 1));
}

} // namespace

void check_range(const LayerSpec& layer, const Range& range) {
    check_end(layer, "min", range.min, range.min_percentile, range.scale);
    check_end(layer, "max", range.max, range.max_percentile, range.scale);
    if (range.min && range.max && *range.min >= *range.max) {
        throw layer.error(fmt::format("the range is {} to {}; its min must be less than its max",
                                      *range.min, *range.max));
    }
    if (range.min_percentile && range.max_percentile &&
        *range.min_percentile >= *range.max_percentile) {
        throw layer.error(fmt::format("the range is {}% to {}%; its min must be less than its max",
                                      *range.min_percentile, *range.max_percentile));
    }
}

ColorRange::ColorRange(const Range& range, const Colors& colormap, const Attribute& colors, Use use)
    : is_intensity_(colors && range.scale == Scale::linear &&
                    (colors.channels() > 1 ||
                     (use.bytes_are_grey && kind_of(colormap) != ColormapKind::categorical &&
                      colors.scalar() == Scalar::u8 && !colors.view().is_magnitude()))),
      is_open_(!range.min && !range.max && !range.min_percentile && !range.max_percentile),
      shares_(share_of(range.min_percentile), share_of(range.max_percentile)) {
    const bool is_logarithmic = range.scale == Scale::logarithmic;
    const bool is_symmetric = range.scale == Scale::symmetric;
    // One end of a symmetric range gives the other.
    const bool fits = colors && !is_intensity_ && (!is_symmetric || is_open_);
    const auto flags_of = [&](std::optional<double> value, std::optional<double> percentile,
                              std::uint32_t measures, std::uint32_t is_percentile) {
        return colors && percentile ? measures | is_percentile : fits && !value ? measures : 0U;
    };
    flags_ =
        flags_of(range.min, range.min_percentile, glsl::measures_low, glsl::low_is_percentile) |
        flags_of(range.max, range.max_percentile, glsl::measures_high, glsl::high_is_percentile) |
        (is_logarithmic ? glsl::is_logarithmic : 0U) | (is_symmetric ? glsl::is_symmetric : 0U);
    const double unset = is_logarithmic ? 1 : 0;
    const double full = !is_intensity_                   ? unset
                        : is_floating(colors.scalar())   ? 1
                        : colors.scalar() == Scalar::u16 ? 65535
                                                         : 255;
    fixed_ = {range.min.value_or(unset), range.max.value_or(full)};

    const std::uint32_t categories = count_categories(colormap);
    if (!colors || colors.channels() != 1 || !use.takes_each) {
        return;
    }
    if (categories > 0 && is_open_ && range.scale == Scale::linear &&
        !is_floating(colors.scalar()) && !colors.view().is_magnitude()) {
        flags_ = categories << glsl::labels_shift;
        fixed_ = {-0.5, categories - 0.5};
    }
    flags_ |= (categories > 0 ? glsl::has_steps : 0U) |
              (kind_of(colormap) == ColormapKind::cyclic ? glsl::wraps : 0U);
}

std::optional<int> ColorRange::fixed_exponent() const noexcept {
    if (is_measured() || (flags_ & glsl::is_logarithmic) != 0) {
        return std::nullopt;
    }
    return std::ilogb(std::max({std::abs(fixed_.x), std::abs(fixed_.y), DBL_MIN}));
}

Ends ColorRange::ends(Ends measured) const noexcept {
    // Adding zero turns -0 into 0.
    const long double low = ((flags_ & glsl::measures_low) != 0 ? measured.x : fixed_.x) + 0.0;
    const long double high = ((flags_ & glsl::measures_high) != 0 ? measured.y : fixed_.y) + 0.0;
    const long double farthest = std::max(std::abs(low), std::abs(high));
    return (flags_ & glsl::is_symmetric) != 0 ? Ends(0 - farthest, farthest) : Ends(low, high);
}

glm::dvec2 ColorRange::limits(double gain) const noexcept {
    constexpr double none = std::numeric_limits<double>::infinity();
    if (has_labels() || (flags_ & glsl::wraps) != 0) {
        return {-none, none};
    }
    const bool is_symmetric = (flags_ & glsl::is_symmetric) != 0;
    const bool has_floor = is_symmetric ? !is_measured() : (flags_ & glsl::measures_low) == 0;
    const bool has_ceiling = is_symmetric ? !is_measured() : (flags_ & glsl::measures_high) == 0;
    glm::dvec2 at = ends({});
    if (gain != 1 && gain > 0 && has_floor) {
        at.y = (flags_ & glsl::is_logarithmic) != 0 ? at.x * std::pow(at.y / at.x, 1 / gain)
                                                    : std::lerp(at.x, at.y, 1 / gain);
    }
    return glm::mix(glm::dvec2(-none, none), at, glm::bvec2(has_floor, has_ceiling && gain > 0));
}

} // namespace transom::present
