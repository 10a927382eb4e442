// Where the values of an image, a surface, a volume or a field of arrows lie. It is plain logic.
//
// Along each axis a value has a centre, and owns the stretch between two edges. For cells the edges
// are given, and for nodes the centres. Edges and centres in turn are the axis's knots: 2n + 1 of
// them for n values. They count in grid units, which run from 0 at the first edge to n at the last,
// so on a uniform grid of cells knot k lies at k / 2.
#pragma once

#include "present/layers/layer.hpp"

namespace transom::present {

/// The options that place a grid.
struct GridOptions {
    std::optional<Bounds> box;
    Location values_on;
    /// Whether values lie on nodes where nothing says otherwise.
    bool prefers_nodes = false;
};

struct GridAxis {
    std::size_t count = 1;
    bool is_on_nodes = false;
    /// The coordinates of the first edge and of the last, which may be the lesser.
    double start = 0;
    double end = 0;
    /// In grid units. Empty if they are evenly spaced.
    std::vector<double> given = {};

    bool operator==(const GridAxis&) const = default;

    [[nodiscard]] double knot(std::size_t which) const;
    /// The value that owns a place in grid units.
    [[nodiscard]] std::size_t owner_of(double place) const;
    /// The shortest step between its coordinates, in grid units.
    [[nodiscard]] double finest() const;
};

struct Grid {
    /// Its columns, rows and slabs.
    std::array<GridAxis, 3> axes;

    bool operator==(const Grid&) const = default;

    [[nodiscard]] glm::dvec3 counts() const noexcept;
    [[nodiscard]] glm::dvec3 corner() const noexcept;
    /// The length of a grid unit along each axis. It is negative where coordinates fall.
    [[nodiscard]] glm::dvec3 unit() const noexcept;
    [[nodiscard]] Bounds bounds() const noexcept;
    /// The mean side of a cell, along the axes whose values are in cells. Zero along the others.
    [[nodiscard]] glm::dvec3 cell_sides() const noexcept;
    [[nodiscard]] bool has_uniform_cells() const noexcept;
    /// What a value owns, in grid units.
    [[nodiscard]] Bounds cell(glm::uvec3 index) const;
};

/// Throws the layer's error unless so many coordinates suit so many values along that axis. True if
/// the values are on nodes.
bool check_coordinates(const LayerSpec& layer, std::size_t axis, std::size_t coordinates,
                       std::size_t values, Location values_on);

/// `usual` is the box of a grid that has none.
Grid make_grid(const LayerSpec& layer, const GridOptions& options, const Placement& placement,
               glm::dvec3 counts, const Bounds& usual);

} // namespace transom::present
