#include "present/layers/field/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

/// Shaders find a cell with float arithmetic, and count cells in 32 bits.
constexpr std::size_t longest_side = std::size_t{1} << 24U;
constexpr std::size_t most_cells = (std::size_t{1} << 32U) - (std::size_t{1} << 24U);

void check_range(const FieldOptions& options) {
    const auto& [min, max] = options.range;
    for (const std::optional<double>& end : {min, max}) {
        if (end && !(std::abs(*end) <= FLT_MAX)) {
            throw options.error(fmt::format("an end of the range is {}; give a finite float, or "
                                            "leave it unset",
                                            *end));
        }
    }
    if (min && max && static_cast<float>(*min) >= static_cast<float>(*max)) {
        throw options.error(
            fmt::format("the range is {} to {}; its min must be less than its max", *min, *max));
    }
}

} // namespace

Error FieldOptions::error(std::string_view what) const {
    const std::string& label = name.empty() && view ? view.array().name() : name;
    return Error{fmt::format("{} \"{}\": {}", kind, label, what)};
}

void FieldOptions::check() const {
    if (!view) {
        throw error("it has no array; give it one from bridge.array()");
    }
    if (colormap < Colormap::automatic || colormap > Colormap::grey) {
        throw error(fmt::format("{} is no Colormap", static_cast<int>(colormap)));
    }
    check_range(*this);
    const Element whole = view.array().element();
    const Scalar scalar = view.element().scalar;
    if (view.array().levels() > 0) {
        if (view.element().size != whole.size || scalar != whole.scalar) {
            throw error("a texture is read whole; pass it, or its magnitude()");
        }
    } else if (scalar == Scalar::none) {
        throw error("its elements are structs; pick what to draw with array.member(&Type::member)");
    } else if (scalar != Scalar::u8 && scalar != Scalar::f32) {
        throw error(fmt::format("it cannot draw {}; use u8 or float", to_string(scalar)));
    } else if (scalar == Scalar::f32 && (view.offset() % 4 != 0 || whole.size % 4 != 0)) {
        throw error(fmt::format("its floats lie at byte {} of {}-byte elements; both must be "
                                "multiples of 4, so do not pack the struct",
                                view.offset(), whole.size));
    }
}

Grid grid_of(const FieldOptions& options, const Shape& shape) {
    const Element element = options.view.element();
    const std::size_t stride = options.view.array().element().size;
    const bool channels_last = shape.rank() == 3 && element.components == 1;
    const std::size_t components = channels_last ? shape[2] : element.components;
    const std::size_t channels = options.view.is_magnitude() ? 1 : components;
    if ((shape.rank() != 2 && !channels_last) || components > 4 || channels == 2) {
        throw options.error(fmt::format(
            "the array is {} of {} x {}; it must be {{height, width}} or {{height, width, "
            "channels}}, with 1, 3 or 4 channels in all (or take the magnitude() of up to 4)",
            to_string(shape), element.components, to_string(element.scalar)));
    }
    const std::size_t per_cell = channels_last ? components : 1;
    if (std::max(shape[0], shape[1]) > longest_side || shape[0] * shape[1] > most_cells ||
        stride * per_cell > UINT32_MAX) {
        throw options.error(fmt::format("the array is {}, past the limits of {} along a side and "
                                        "{} cells; draw a smaller one",
                                        to_string(shape), longest_side, most_cells));
    }
    const std::size_t scalar_bytes = element.scalar == Scalar::u8 ? 1 : 4;
    const auto narrow = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
    return {.rows = narrow(shape[0]),
            .columns = narrow(shape[1]),
            .components = narrow(components),
            .component_step = narrow(channels_last ? stride : scalar_bytes),
            .cell_step = narrow(stride * per_cell),
            .elements_per_cell = narrow(per_cell),
            .channels = narrow(channels)};
}

} // namespace transom::present
