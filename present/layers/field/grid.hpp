// How a view of an array, in a given shape, reads as rows and columns of cells.
#pragma once

#include <transom/error.hpp>
#include <transom/layers.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace transom::present {

/// The options that every layer over a 2D field has.
struct FieldOptions {
    /// "Image", "Surface".
    const char* kind;
    std::string name;
    View view;
    Colormap colormap;
    Range range;

    /// An error that starts with the layer's kind and name.
    [[nodiscard]] Error error(std::string_view what) const;
    /// Throws for an empty view, an unknown colormap, an unusable range or an unreadable type.
    void check() const;
};

struct Grid {
    std::uint32_t rows;
    std::uint32_t columns;
    /// The scalars of a cell, and the bytes from one to the next.
    std::uint32_t components;
    std::uint32_t component_step;
    /// The bytes and the array's elements from one cell to the next.
    std::uint32_t cell_step;
    std::uint32_t elements_per_cell;
    /// What is drawn: one for a magnitude, and else the components.
    std::uint32_t channels;
};

/// Throws unless it has 1, 3 or 4 channels and is within the limits.
Grid grid_of(const FieldOptions& options, const Shape& shape);

} // namespace transom::present
