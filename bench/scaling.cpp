// How each layer's time and memory grow with its data.
#include "bench/bodies.hpp"
#include "bench/redrawn.hpp"

#include <array>
#include <cmath>

namespace bench {
namespace {

using Vector = std::array<float, 3>;

/// A square grid of positions, with ripples in it.
std::vector<Vector> sheet(std::size_t side) {
    std::vector<Vector> positions;
    const auto spans = static_cast<float>(side - 1);
    for (const float height : ripples(side, side)) {
        const std::size_t row = positions.size() / side;
        positions.push_back({static_cast<float>(positions.size() % side) / spans, height / 10,
                             static_cast<float>(row) / spans});
    }
    return positions;
}

std::vector<std::uint32_t> triangles_of_sheet(std::uint32_t side) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t first = 0; first < side * (side - 1); ++first) {
        if (first % side + 1 < side) {
            indices.insert(indices.end(), {first, first + 1, first + side + 1, first,
                                           first + side + 1, first + side});
        }
    }
    return indices;
}

/// Hexahedra that fill the cube from 0 to 1. Their nodes and values change, but not their indices.
transom::Cells cube_of_cells(Redrawn& drawn, std::uint32_t side) {
    const std::uint32_t row = side + 1;
    const std::uint32_t slab = row * row;
    const auto place = [&](std::uint32_t at) {
        return static_cast<float>(at) / static_cast<float>(side);
    };
    std::vector<Vector> nodes;
    std::vector<std::array<std::uint32_t, 8>> cells;
    for (std::uint32_t node = 0; node < slab * row; ++node) {
        const std::uint32_t x = node % row;
        const std::uint32_t y = node / row % row;
        const std::uint32_t z = node / slab;
        nodes.push_back({place(x), place(y), place(z)});
        if (x < side && y < side && z < side) {
            const std::uint32_t top = node + slab;
            cells.push_back({node, node + 1, node + row + 1, node + row, top, top + 1,
                             top + row + 1, top + row});
        }
    }
    return {drawn.array({nodes.size()}, nodes), drawn.array({cells.size()}, cells, false),
            drawn.array({cells.size()}, ripples(side, std::size_t{side} * side))};
}

/// The edges of cells from 0 to 1, of which the last is about ten times as wide as the first.
transom::View stretched_axis(Redrawn& drawn, std::uint32_t cells) {
    std::vector<float> edges;
    for (std::uint32_t edge = 0; edge <= cells; ++edge) {
        edges.push_back(
            (std::pow(10.0F, static_cast<float>(edge) / static_cast<float>(cells)) - 1) / 9);
    }
    return drawn.array({edges.size()}, edges, false);
}

/// The smaller of the two sizes.
double usual_elements(Layer layer) {
    switch (layer) {
    case Layer::image:
    case Layer::stretched_image:
        return 4e6;
    case Layer::lines:
        return 2e4;
    case Layer::instances:
        return 1e4;
    default:
        return 1e5;
    }
}

void show_layer(Redrawn& drawn, Layer layer, double elements) {
    const bool is_solid = layer == Layer::volume || layer == Layer::stretched_volume ||
                          layer == Layer::cells || layer == Layer::cut_cells;
    const auto side = static_cast<std::uint32_t>(
        std::lround(is_solid ? std::cbrt(elements) : std::sqrt(elements)));
    switch (layer) {
    case Layer::image:
        return drawn.show(transom::Image{drawn.array({side, side}, ripples(side, side))});
    case Layer::surface:
        return drawn.show(transom::Surface{drawn.array({side, side}, ripples(side, side))});
    case Layer::lines:
        return drawn.show(transom::Lines{drawn.array({side, side}, sheet(side))});
    case Layer::mesh: {
        const std::vector<std::uint32_t> indices = triangles_of_sheet(side);
        return drawn.show(transom::Mesh{drawn.array({side, side}, sheet(side)),
                                        drawn.array({indices.size()}, indices, false)});
    }
    case Layer::arrows:
        return drawn.show(transom::Arrows{drawn.array({side, side}, sheet(side))});
    case Layer::volume:
        return drawn.show(transom::Volume{
            drawn.array({side, side, side}, ripples(side, std::size_t{side} * side))});
    case Layer::cells:
        return drawn.show(cube_of_cells(drawn, side));
    case Layer::cut_cells: {
        transom::Cells cells = cube_of_cells(drawn, side);
        cells.clip = transom::Plane{{0.5, 0.5, 0.5}, {1, 2, 3}};
        return drawn.show(cells);
    }
    case Layer::instances:
        return drawn.show(bodies_as_instances(drawn, static_cast<std::size_t>(elements)));
    case Layer::stretched_image: {
        const transom::View axis = stretched_axis(drawn, side);
        return drawn.show(transom::Image{.pixels = drawn.array({side, side}, ripples(side, side)),
                                         .coordinates = {axis, axis}});
    }
    case Layer::stretched_volume: {
        const transom::View axis = stretched_axis(drawn, side);
        return drawn.show(transom::Volume{
            .values = drawn.array({side, side, side}, ripples(side, std::size_t{side} * side)),
            .coordinates = {axis, axis, axis}});
    }
    }
}

} // namespace

Figure scaling(const Settings& settings, Layer layer) {
    const double fewer = settings.quick ? 1000 : usual_elements(layer);
    const int width = settings.quick ? 160 : 1280;
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    Redrawn large(*queue, width, width / 16 * 9);
    Redrawn small(*queue, width, width / 16 * 9);
    show_layer(large, layer, 10 * fewer);
    show_layer(small, layer, fewer);
    return compare_sizes(settings, large, small);
}

} // namespace bench
