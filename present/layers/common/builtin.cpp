#include "present/layers/common/builtin.hpp"

#include "present/spirv/layouts.hpp"

#include <fmt/format.h>

#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

enum ScaleFlags : std::uint32_t {
    finds_low = 1,
    finds_high = 2,
    on_logarithms = 4,
    about_zero = 8
};

} // namespace

void Builtin::check_scale() const {
    check_choice("colormap", colormap, Colormap::grey);
    check_choice("scale", range.scale, Scale::symmetric);
    for (const std::optional<double>& end : {range.min, range.max}) {
        if (end && !(std::abs(*end) <= FLT_MAX)) {
            throw error(fmt::format(
                "an end of the range is {}; give a finite float, or leave it unset", *end));
        }
        if (end && range.scale == Scale::logarithmic && *end < FLT_MIN) {
            throw error(
                fmt::format("an end of its logarithmic range is {}; both must be positive", *end));
        }
    }
    if (range.min && range.max &&
        static_cast<float>(*range.min) >= static_cast<float>(*range.max)) {
        throw error(fmt::format(
            "the range is {} to {}; {}", *range.min, *range.max,
            *range.min >= *range.max
                ? "its min must be less than its max"
                : "as floats these are one number, so subtract an offset in the kernel"));
    }
}

bool Builtin::has_own_scale() const noexcept {
    const Channel& tint = channels[tints];
    return tint && tint.channels() == 1 &&
           !(bytes_are_grey && tint.scalar() == Scalar::u8 && !tint.view().is_magnitude() &&
             range.scale == Scale::linear);
}

std::uint32_t Builtin::scale_flags() const noexcept {
    const bool is_symmetric = range.scale == Scale::symmetric;
    // One end of a symmetric range gives the other.
    const bool finds = has_own_scale() && !(is_symmetric && (range.min || range.max));
    return (finds && !range.min ? finds_low : 0U) | (finds && !range.max ? finds_high : 0U) |
           (range.scale == Scale::logarithmic ? on_logarithms : 0U) |
           (is_symmetric ? about_zero : 0U);
}

glm::vec2 Builtin::fixed_range() const noexcept {
    const Scalar scalar = channels[tints].scalar();
    const double full = has_own_scale()         ? 0
                        : is_floating(scalar)   ? 1
                        : scalar == Scalar::u16 ? 65535
                                                : 255;
    const double high = range.max.value_or(full);
    return {range.min.value_or(range.scale == Scale::logarithmic ? high / 1024 : 0), high};
}

Palette Builtin::make_palette() const {
    const bool is_brightness = channels[tints] && !has_own_scale();
    return palette(colormap != Colormap::automatic   ? colormap
                   : range.scale == Scale::symmetric ? Colormap::coolwarm
                   : is_brightness                   ? Colormap::grey
                                                     : Colormap::viridis);
}

std::optional<Legend> Builtin::legend(const Findings& found) const {
    const Channel& tint = channels[tints];
    const std::uint32_t flags = scale_flags();
    if (!tint || tint.channels() != 1 ||
        ((flags & (finds_low | finds_high)) != 0 && found.highest == 0)) {
        return std::nullopt;
    }
    double low = (flags & finds_low) != 0 ? 0 - value_of(found.lowest) : fixed_range().x;
    double high = (flags & finds_high) != 0 ? value_of(found.highest) : fixed_range().y;
    if (range.scale == Scale::symmetric) {
        high = std::max(std::abs(low), std::abs(high));
        low = 0 - high;
    }
    return Legend{is_named_ ? name : tint.view().array().name(), low, high,
                  range.scale == Scale::logarithmic, make_palette()};
}

const Channel& Builtin::add(Role role, const char* option, const View& view, Channel::Axis axis,
                            bool takes_texture) {
    const Channel& channel = channels[role] = Channel(*this, option, view, axis);
    if (view.array().levels() > 0) {
        const Element whole = view.array().element();
        if (!takes_texture) {
            throw error(fmt::format("`{}` is a texture; use an array", option));
        }
        if (view.element().size != whole.size || view.element().scalar != whole.scalar) {
            throw error("a texture is read whole; pass it, or its magnitude()");
        }
    }
    std::ranges::copy(channel.arrays(), std::back_inserter(arrays));
    return channel;
}

void Builtin::add_positions(const View& positions) {
    const Channel& channel =
        add(places, "positions", positions,
            Channel::ends_in_vectors(positions) ? Channel::Axis::last : Channel::Axis::none);
    if (channel.channels() < 2) {
        throw channel.mismatch("positions must be vectors of 2, 3 or 4, scalars with such a last "
                               "axis, or components(x, y)");
    }
    space = channel.components() > 2 ? Space::solid : Space::flat;
    is_measured = true;
}

void Builtin::add_paint(const Paint& paint, std::size_t items) {
    if (paint.rgb) {
        for (int index = 0; index < 3; ++index) {
            solid_colour[index] = (*paint.rgb)[static_cast<std::size_t>(index)];
            if (!(solid_colour[index] >= 0 && solid_colour[index] <= 1)) {
                throw error(fmt::format("its color has a channel of {}; each must be from 0 to 1",
                                        solid_colour[index]));
            }
        }
    }
    if (!paint.view) {
        return;
    }
    const bool has_axis =
        Channel::ends_in_vectors(paint.view) && paint.view.array().shape().size() != items;
    const Channel& channel =
        add(tints, "color", paint.view, has_axis ? Channel::Axis::last : Channel::Axis::none);
    if (channel.items() != items || channel.channels() == 2) {
        throw channel.mismatch(fmt::format(
            "it must have a scalar, a magnitude() or an RGB colour for each of the {} elements",
            items));
    }
}

void Builtin::add_scalars(Role role, const char* option, const View& view, std::size_t items) {
    const bool has_axis = Channel::ends_in_vectors(view) && view.array().shape().size() != items;
    const Channel& channel =
        add(role, option, view, has_axis ? Channel::Axis::last : Channel::Axis::none);
    if (channel.items() != items || channel.channels() != 1) {
        throw channel.mismatch(
            fmt::format("it must have a scalar for each of the {} elements", items));
    }
}

void Builtin::add_indices(const View& view, std::size_t per_element) {
    if (!view) {
        return;
    }
    const Channel& channel = add(indices, "indices", view, Channel::Axis::none);
    const std::vector<std::size_t> shape = channel.shape();
    const bool fits = channel.components() == 1 ? (shape.size() == 1 ? shape[0] % per_element == 0
                                                                     : shape.back() == per_element)
                                                : channel.components() == per_element;
    if (!fits || is_floating(channel.scalar()) || view.is_magnitude()) {
        throw channel.mismatch(
            fmt::format("it must be integers, {} for each element", per_element));
    }
}

void Builtin::add_field(const char* option, const View& view, std::size_t rank,
                        const char* expected) {
    const bool has_axis = Channel::ends_in_vectors(view) && view.array().shape().rank() == rank + 1;
    const Channel& channel =
        add(tints, option, view, has_axis ? Channel::Axis::last : Channel::Axis::none);
    if (channel.channels() != 1) {
        throw error(
            fmt::format("each cell has {} values; pick one with member(), or take the magnitude()",
                        channel.channels()));
    }
    if (channel.shape().size() != rank) {
        throw channel.mismatch(expected);
    }
}

void Builtin::check_box(const std::optional<Box>& box, std::size_t axes) const {
    for (std::size_t axis = 0; box && axis < 3; ++axis) {
        const float size = box->max[axis] - box->min[axis];
        if (!std::isfinite(size) || (axis < axes && size <= 0)) {
            throw error(fmt::format(
                "its box runs from {} to {} along {}; its min must be less than its max",
                box->min[axis], box->max[axis], "xyz"[axis]));
        }
    }
}

void Builtin::check_number(const char* option, double number, double least, bool exclusive) const {
    if (!(exclusive ? number > least : number >= least) || number > FLT_MAX) {
        throw error(fmt::format("its {} is {}; give a finite number {} {}", option, number,
                                exclusive ? "above" : "of at least", least));
    }
}

Bounds bounds_of(const Box& box) {
    return {{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
}

Bounds centred_box(glm::dvec3 cells) {
    const glm::dvec3 half = cells / std::max({cells.x, cells.y, cells.z});
    return {-half, half};
}

} // namespace transom::present
