// What passes between a layer's renderer and the other ranks, in a viewer that spans several. Each
// draws its part in stages, and between them the ranks agree on what the whole is like. All of that
// is kept on the host, so a renderer that is made anew in any stage loses nothing.
#pragma once

#include "present/camera/view_matrices.hpp"

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace transom::present {

/// What the whole has the greatest of.
struct Maxima {
    static constexpr double none = -std::numeric_limits<double>::infinity();

    /// `DataStats::extremes`, up to its boxes.
    std::array<std::uint64_t, 5> extremes = {};
    /// For each kind of layer to use as it likes.
    std::array<double, 4> own = {none, none, none, none};
};

/// What decides whether NaNs and infinities are rare enough to be marked.
struct Rarity {
    std::int64_t elements = 0;
    /// Of each of the two.
    std::array<std::int64_t, 2> counts = {};
};

/// What one rank has measured of its part.
struct LayerPart {
    std::uint64_t elements = 0;
    /// In the layer's own coordinates: a grid's box, or that round the positions but for strays.
    std::optional<Bounds> box = std::nullopt;
    Maxima maxima = {};
    Rarity rarity = {};
    /// The direction in the world that it says is up, times how many elements say so.
    glm::dvec3 up = {};
    /// If it draws a surface or lines through its values: a cell's side along each axis whose
    /// values are in cells. It cannot join another part across such an axis.
    glm::dvec3 cell_sides = {};
};

struct WholeLayer {
    enum class Stage {
        /// Each rank measures its part. Nothing below is known yet.
        survey,
        /// Each brings its `Border` up to date.
        border,
        /// Each counts its values by one byte of their keys, as percentile.comp does.
        digits,
        /// Each makes what is added up or gathered, for a layer that rank 0 draws alone.
        contribution,
        drawing
    };

    [[nodiscard]] bool is_known() const noexcept { return stage != Stage::survey; }

    Stage stage = Stage::survey;
    /// Of all ranks, and of the lower ones.
    std::uint64_t elements = 0;
    std::uint64_t elements_before = 0;
    std::optional<Bounds> box = std::nullopt;
    Maxima maxima = {};
    Rarity rarity = {};
    std::optional<glm::dvec3> up = std::nullopt;
    /// The keys of the range's two percentiles, as far as they are known, and their next byte.
    std::array<std::uint64_t, 2> percentiles = {};
    std::uint32_t byte = 0;
    /// In the world, with and without the strays.
    std::optional<Bounds> bounds = std::nullopt;
    std::optional<Bounds> rest = std::nullopt;
    /// Whether its `Border` has been matched with the other ranks'.
    bool hides_shared_faces = false;
    /// On rank 0, for drawing: the sum of the contributions, or one after the other.
    std::vector<std::int64_t> contributions = {};
};

} // namespace transom::present
