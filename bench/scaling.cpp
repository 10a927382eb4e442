// How each layer's time and memory grow with its data.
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

void show_layer(Redrawn& drawn, Layer layer, double elements) {
    const auto side = static_cast<std::uint32_t>(
        layer == Layer::volume ? std::cbrt(elements) + 0.5 : std::sqrt(elements) + 0.5);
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
    }
}

} // namespace

Figure scaling(const Settings& settings, Layer layer) {
    const double usual = layer == Layer::image ? 4e6 : layer == Layer::lines ? 2e4 : 1e5;
    const double fewer = settings.quick ? 1000 : usual;
    const int width = settings.quick ? 160 : 1280;
    const auto queue = probe::Queue::open(settings.backend, settings.ordinal);
    Redrawn large(*queue, width, width / 16 * 9);
    Redrawn small(*queue, width, width / 16 * 9);
    show_layer(large, layer, 10 * fewer);
    show_layer(small, layer, fewer);
    return compare_sizes(settings, large, small);
}

} // namespace bench
