#pragma once

#include <transom/layers.hpp>

#include <type_traits>

namespace transom::present {

/// The options of a layer that something other than the program can decide: the user in the control
/// panel, or the first layer of its range's group.
struct Style {
    std::optional<Colors> colormap = std::nullopt;
    /// In place of the colormap's own `reversed`.
    std::optional<bool> is_reversed = std::nullopt;
    /// Only the ends count, and not the scale.
    std::optional<Range> ends = std::nullopt;
    std::optional<Scale> scale = std::nullopt;
    std::optional<std::string> label = std::nullopt;
    std::optional<float> opacity = std::nullopt;
    /// What the size of points is multiplied by.
    std::optional<float> point_size = std::nullopt;
    std::optional<VolumeMode> mode = std::nullopt;
    std::optional<double> level = std::nullopt;
    std::optional<std::array<std::optional<float>, 3>> slices = std::nullopt;
    std::optional<SplatStyle> splat_style = std::nullopt;
    /// Set and empty for no clip.
    std::optional<std::optional<Plane>> clip = std::nullopt;

    bool operator==(const Style& other) const;

    /// A layer's options, with those that are set here in place of its own.
    template <class Options>
    [[nodiscard]] Options applied_to(Options options) const {
        options.colormap = colormap.value_or(options.colormap);
        options.colormap.reversed = is_reversed.value_or(options.colormap.reversed);
        options.range = applied_to(options.range);
        options.label = label.value_or(options.label);
        if constexpr (!std::is_same_v<Options, Image>) {
            options.clip = clip.value_or(options.clip);
        }
        if constexpr (std::is_same_v<Options, Volume>) {
            options.mode = mode.value_or(options.mode);
            options.level = level ? level : options.level;
            options.slices = slices.value_or(options.slices);
        } else if constexpr (!std::is_same_v<Options, Image>) {
            options.opacity = opacity.value_or(options.opacity);
        }
        if constexpr (std::is_same_v<Options, Splats>) {
            options.style = splat_style.value_or(options.style);
        }
        return options;
    }
    [[nodiscard]] Range applied_to(const Range& own) const;
};

} // namespace transom::present
