#include "present/layers/splats/splats_spec.hpp"

#include "base/wording.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

std::string check_list_of_splats(const std::vector<std::size_t>& items) {
    return items.size() != 1 ? "it must be a list, with one row for each splat"
           : items[0] > most_splats
               ? fmt::format("that is past the limit of {} splats", most_splats)
               : "";
}

/// `missing` coefficients are in another array.
bool is_whole_degree(const std::vector<std::size_t>& items, std::size_t missing) {
    const std::size_t all = coefficients_in(items) + missing;
    return items.size() <= 2 && (all == 1 || all == 4 || all == 9 || all == 16);
}

} // namespace

std::size_t coefficients_in(const std::vector<std::size_t>& items) {
    return items.size() > 1 ? items.back() : 1;
}

SplatsLayerSpec::SplatsLayerSpec(const Splats& splats)
    : BuiltinSpec(base::worded("Splats", "splats"), splats, splats.means), options(splats) {
    check_choice("style", splats.style, SplatStyle::ellipsoids);
    const Attribute& means =
        add(position_attribute, "means", splats.means, axis_of_vectors(splats.means));
    if (means.channels() < 3) {
        throw means.mismatch("it must have x, y and z for each splat, along the last axis");
    }
    attributes[position_attribute].require(check_list_of_splats);
    quats = take_numbers("quats", splats.quats, 4, "w, x, y and z");
    scales = take_numbers("scales", splats.scales, 3, "three sizes");
    opacities = take_numbers("opacities", splats.opacities, 1, "one number");
    take_colors();
    if (shows_depth() && range.scale == Scale::symmetric) {
        throw error("depths are all positive; give them a linear or a logarithmic scale");
    }

    space = Space::solid;
    is_measured = inquires = true;
    // The layer's opacity is part of each splat's own.
    alpha = Alpha::none;
    const bool is_solid = splats.style == SplatStyle::ellipsoids;
    translucency = is_solid        ? Translucency::none
                   : shows_depth() ? Translucency::splat_depths
                                   : Translucency::splats;
    sampling = is_solid ? Sampling::edges : Sampling::soft;
    is_pooled = true;
    merging = is_solid ? Merging::pictures : Merging::splats;
    // A trained scene spends many splats on its sky and its far surroundings.
    stray_rarity = 8;
}

Attribute SplatsLayerSpec::take(const char* option, const View& view, Attribute::Axis axis) {
    Attribute attribute(*this, option, view, axis);
    if (view.array().levels() > 0) {
        throw error(fmt::format("`{}` is a texture; use an array", option));
    }
    std::ranges::copy(attribute.arrays(), std::back_inserter(arrays));
    return attribute;
}

Attribute SplatsLayerSpec::take_numbers(const char* option, const View& view, std::size_t numbers,
                                        const char* meaning) {
    const Attribute& means = attributes[position_attribute];
    Attribute attribute = take(option, view, axis_of_vectors(view));
    if (attribute.components() != numbers || view.is_magnitude() ||
        attribute.shape() != means.shape()) {
        throw attribute.mismatch(
            fmt::format("it must have {} for each of the {} splats", meaning, means.items()));
    }
    attribute.require(check_list_of_splats);
    attribute.follow(means);
    return attribute;
}

void SplatsLayerSpec::take_colors() {
    const std::size_t splats = attributes[position_attribute].items();
    Attribute colors = take("colors", options.colors, axis_of_vectors(options.colors));
    const bool is_plain = colors.shape().size() == 1 && !options.colors_rest;
    if (colors.shape()[0] != splats || colors.shape().size() > 2 ||
        (colors.channels() != 3 && !(is_plain && colors.channels() == 1))) {
        throw colors.mismatch(fmt::format(
            "for the {} splats it must be RGB as {}, harmonics as {}, or a scalar for each", splats,
            base::worded_axes("n, 3"), base::worded_axes("n, k, 3")));
    }
    if (is_plain && !shows_depth()) {
        add_colors(options.colors, splats, "colors", "splats");
        return;
    }
    harmonics = std::move(colors);
    if (!options.colors_rest) {
        harmonics.require([](const std::vector<std::size_t>& items) -> std::string {
            if (coefficients_in(items) > 16) {
                return "each splat can have 1, 4, 9 or 16 harmonics; give the first 16";
            }
            return is_whole_degree(items, 0) ? ""
                                             : "each splat must have 1, 4, 9 or 16 harmonics. Give "
                                               "any that follow the first as `colors_rest`";
        });
        return;
    }
    harmonics.require([](const std::vector<std::size_t>& items) -> std::string {
        return items.size() <= 2 && coefficients_in(items) == 1
                   ? ""
                   : "beside `colors_rest` it must have only each splat's first harmonic";
    });
    harmonics_rest = take("colors_rest", options.colors_rest, axis_of_vectors(options.colors_rest));
    if (harmonics_rest.channels() != 3 || harmonics_rest.shape()[0] != splats) {
        throw harmonics_rest.mismatch(
            fmt::format("for the {} splats it must be {}", splats, base::worded_axes("n, k, 3")));
    }
    harmonics_rest.require([](const std::vector<std::size_t>& items) -> std::string {
        return is_whole_degree(items, 1) ? "" : "each splat must have 3, 8 or 15 more harmonics";
    });
}

std::optional<Legend> SplatsLayerSpec::legend(Ends ends) const {
    return shows_depth() ? Legend{label.empty() ? "depth" : label, ends,
                                  range.scale == Scale::logarithmic, make_palette()}
                         : BuiltinSpec::legend(ends);
}

std::optional<LayerSpec::Bar> SplatsLayerSpec::bar() const {
    return shows_depth() ? Bar{} : BuiltinSpec::bar();
}

Style SplatsLayerSpec::style() const {
    Style own = BuiltinSpec::style();
    own.splat_style = options.style;
    if (shows_depth()) {
        own.ends = range;
        own.scale = range.scale;
        own.label = label;
        own.colormap = colormap;
    }
    return own;
}

} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Splats& splats) {
    return base::make_owned<present::SplatsLayerSpec>(splats);
}
