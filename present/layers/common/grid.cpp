#include "present/layers/common/grid.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace transom::present {
namespace {

constexpr const char* axis_names[] = {"columns", "rows", "slabs"};

/// To within a ten-thousandth of a step, which is what floats leave of evenly spaced numbers.
bool is_even(const std::vector<double>& places) {
    const double step = places.back() / static_cast<double>(places.size() - 1);
    std::size_t at = 0;
    return std::ranges::all_of(places, [&](double place) {
        return std::abs(place - static_cast<double>(at++) * step) < 1e-4;
    });
}

} // namespace

double GridAxis::knot(std::size_t which) const {
    const std::size_t last = is_on_nodes ? count - 1 : count;
    const auto given_at = [&](std::size_t at) {
        at = std::min(at, last);
        return given.empty() ? static_cast<double>(at * count) / static_cast<double>(last)
                             : given[at];
    };
    const std::size_t halves = is_on_nodes ? std::max<std::size_t>(which, 1) - 1 : which;
    return (given_at(halves / 2) + given_at((halves + 1) / 2)) / 2;
}

std::size_t GridAxis::owner_of(double place) const {
    std::size_t owner = 0;
    for (std::size_t leap = std::bit_floor(count); leap > 0; leap /= 2) {
        owner += owner + leap < count && knot(2 * (owner + leap)) <= place ? leap : 0;
    }
    return owner;
}

double GridAxis::finest() const {
    double least = 1;
    for (std::size_t at = 1; at < given.size(); ++at) {
        least = std::min(least, given[at] - given[at - 1]);
    }
    return least;
}

glm::dvec3 Grid::counts() const noexcept {
    return {axes[0].count, axes[1].count, axes[2].count};
}

glm::dvec3 Grid::corner() const noexcept {
    return {axes[0].start, axes[1].start, axes[2].start};
}

glm::dvec3 Grid::unit() const noexcept {
    return (glm::dvec3(axes[0].end, axes[1].end, axes[2].end) - corner()) / counts();
}

Bounds Grid::bounds() const noexcept {
    const glm::dvec3 end(axes[0].end, axes[1].end, axes[2].end);
    return {glm::min(corner(), end), glm::max(corner(), end)};
}

glm::dvec3 Grid::cell_sides() const noexcept {
    return glm::abs(unit()) *
           glm::dvec3(!axes[0].is_on_nodes, !axes[1].is_on_nodes, !axes[2].is_on_nodes);
}

bool Grid::has_uniform_cells() const noexcept {
    return std::ranges::none_of(
        axes, [](const GridAxis& axis) { return axis.is_on_nodes || !axis.given.empty(); });
}

Bounds Grid::cell(glm::uvec3 index) const {
    Bounds owned = {};
    for (int axis = 0; axis < 3; ++axis) {
        const GridAxis& along = axes[static_cast<std::size_t>(axis)];
        owned.low[axis] = along.knot(2 * std::size_t{index[axis]});
        owned.high[axis] = along.knot(2 * std::size_t{index[axis]} + 2);
    }
    return owned;
}

bool check_coordinates(const LayerSpec& layer, std::size_t axis, std::size_t coordinates,
                       std::size_t values, Location values_on) {
    const bool takes_nodes = values_on != Location::cells && values > 1;
    const bool takes_cells = values_on != Location::nodes || values == 1;
    if (!(takes_nodes && coordinates == values) && !(takes_cells && coordinates == values + 1)) {
        throw layer.error(
            fmt::format("`coordinates[{}]` has {} numbers, and the values have {} {}; give {}{}{}",
                        axis, coordinates, values, axis_names[axis],
                        takes_nodes ? fmt::format("{} for values on nodes", values) : "",
                        takes_nodes && takes_cells ? ", or " : "",
                        takes_cells ? fmt::format("{} for the edges of cells", values + 1) : ""));
    }
    return coordinates == values;
}

Grid make_grid(const LayerSpec& layer, const GridOptions& options, const Placement& placement,
               glm::dvec3 counts, const Bounds& usual) {
    const Bounds box = options.box.value_or(usual);
    const bool on_nodes = options.values_on == Location::nodes ||
                          (options.values_on == Location::automatic && options.prefers_nodes);
    Grid grid;
    for (std::size_t which = 0; which < 3; ++which) {
        const auto index = static_cast<int>(which);
        GridAxis& axis =
            grid.axes[which] = {static_cast<std::size_t>(counts[index]),
                                on_nodes && counts[index] > 1, box.low[index], box.high[index]};
        if (const std::vector<double>& along = placement.coordinates[which]; !along.empty()) {
            axis.is_on_nodes =
                check_coordinates(layer, which, along.size(), axis.count, options.values_on);
            axis.start = along.front();
            axis.end = along.back();
            for (const double coordinate : along) {
                axis.given.push_back((coordinate - axis.start) / (axis.end - axis.start) *
                                     counts[index]);
            }
            if (is_even(axis.given)) {
                axis.given.clear();
            }
        }
    }
    return grid;
}

} // namespace transom::present
