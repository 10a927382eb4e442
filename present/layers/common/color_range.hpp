#pragma once

#include "present/layers/common/attribute.hpp"

#include <optional>

namespace transom::present {

/// Throws the layer's error unless the range makes sense.
void check_range(const LayerSpec& layer, const Range& range);

/// What a Range means for one layer's colour attribute: which ends are measured, and what the
/// others are. Each pair is of the low end and the high end.
class ColorRange {
public:
    /// What a layer does with its values.
    struct Use {
        /// Whether one channel of u8 is brightness.
        bool bytes_are_grey;
        /// Whether each is only looked up, and neither interpolated nor a height.
        bool takes_each;
    };
    ColorRange(const Range& range, const Colors& colormap, const Attribute& colors, Use use);

    /// Whether the values are labels, of which each has a step of the colormap.
    [[nodiscard]] bool has_labels() const noexcept { return flags_ >> glsl::labels_shift != 0; }

    /// Whether an unset end is the type's: 0, or what is fully on. Otherwise it is the data's.
    [[nodiscard]] bool is_intensity() const noexcept { return is_intensity_; }
    /// Whether the user has set neither end.
    [[nodiscard]] bool is_open() const noexcept { return is_open_; }
    [[nodiscard]] bool is_measured() const noexcept {
        return (flags_ & (glsl::measures_low | glsl::measures_high)) != 0;
    }
    [[nodiscard]] bool has_percentiles() const noexcept {
        return (flags_ & (glsl::low_is_percentile | glsl::high_is_percentile)) != 0;
    }
    /// The specialisation constant `range_flags`.
    [[nodiscard]] std::uint32_t flags() const noexcept { return flags_; }
    /// A measured end has this value when there is nothing to measure.
    [[nodiscard]] glm::dvec2 fixed_ends() const noexcept { return fixed_; }
    /// That of the larger end, if the scale is linear or symmetric and not measured.
    [[nodiscard]] std::optional<int> fixed_exponent() const noexcept;
    /// As `Measuring::shares`.
    [[nodiscard]] glm::uvec2 shares() const noexcept { return shares_; }

    /// The values at the colormap's ends, given what was measured for them.
    [[nodiscard]] Ends ends(Ends measured) const noexcept;
    /// The values past which the colours stop changing, or infinities where that is measured.
    /// `gain` is what a value's fraction of the range is multiplied by.
    [[nodiscard]] glm::dvec2 limits(double gain) const noexcept;

private:
    bool is_intensity_;
    bool is_open_;
    std::uint32_t flags_ = 0;
    glm::dvec2 fixed_ = {};
    glm::uvec2 shares_ = {};
};

} // namespace transom::present
