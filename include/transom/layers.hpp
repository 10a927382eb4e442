// The kinds of picture that a Viewer draws. A layer follows its arrays' shapes and counts, and
// draws an array that no frame has written as zeros.
#pragma once

#include <transom/array.hpp>
#include <transom/shader.hpp>

#include <memory>
#include <optional>
#include <string>

namespace transom {

/// How a scalar becomes a colour. NaN is magenta in all of them.
enum class Colormap {
    /// Grey for u8 images, and viridis for everything else.
    automatic,
    viridis,
    magma,
    inferno,
    turbo,
    coolwarm,
    grey,
};

/// The values at the two ends of a colormap, in the data's own units: `{-1, 1}` or `{.min = 0}`.
/// An unset end is the data's smallest or largest finite value, found on the GPU for each frame.
/// Integers and colours have their full scale instead: 0 to 255 for u8, 0 to 1 for float colours.
struct Range {
    std::optional<double> min = std::nullopt;
    std::optional<double> max = std::nullopt;
};

/// A 2D picture, fitted into the viewer with its aspect kept and row 0 on top. In a viewer of its
/// own size one element is one pixel, and 8-bit colours come out unchanged.
struct Image {
    /// u8 or float: `{height, width}` of scalars or of 3- or 4-vectors, `{height, width, 1|3|4}` of
    /// scalars, or a texture. A fourth channel is straight alpha; without one the image is opaque.
    View pixels = {};
    /// Applies to one channel only.
    Colormap colormap = Colormap::automatic;
    Range range = {};
    /// For errors and labels. Empty: the array's name.
    std::string name = {};
    Coloring coloring = {};
};

/// A lit height field under an orbit camera: drag to turn, scroll to zoom. It frames itself,
/// whatever the scale of the data. Cells that touch a NaN or an infinity are left out.
struct Surface {
    /// Floats of shape `{rows, columns}`, at least two of each.
    View height = {};
    Colormap colormap = Colormap::automatic;
    /// Scales the relief as well as the colours.
    Range range = {};
    /// For errors and labels. Empty: the array's name.
    std::string name = {};
    Coloring coloring = {};
};

namespace detail {

/// Each checks a layer's options, and throws if they cannot be drawn.
TRANSOM_API std::shared_ptr<const present::Recipe> recipe(const Image& image);
TRANSOM_API std::shared_ptr<const present::Recipe> recipe(const Surface& surface);

} // namespace detail

} // namespace transom
