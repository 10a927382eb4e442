// Meshes of hexahedra, made on the host.
#pragma once

#include "kernels/backend.hpp"

#include <transom/math.h>

#include <array>
#include <cmath>
#include <vector>

namespace kernels::solid {

using transom::math::vec3;

constexpr int corners = 8;

struct Mesh {
    std::vector<vec3> nodes;
    /// Eight for each cell, in VTK's order: round the bottom face, and then round the top one.
    std::vector<int> indices;

    [[nodiscard]] int node_count() const { return static_cast<int>(nodes.size()); }
    [[nodiscard]] int cell_count() const { return static_cast<int>(indices.size()) / corners; }
};

/// Where a corner lies in the unit cube.
inline std::array<int, 3> corner_of_cube(int corner) {
    return {(corner + 1) / 2 % 2, corner / 2 % 2, corner / 4};
}

/// A ball of radius 1 round the origin, with a cavity. It is a cube blown up into a sphere, with
/// `side` cells along each edge and `layers` through the wall. Only three cells meet at the cube's
/// corners, so no grid of rows and columns describes it.
inline Mesh hollow_ball(int side, int layers, float inner_radius) {
    Mesh mesh;
    // For each point of the cube, the innermost of the nodes on the ray through it.
    const std::size_t points = side + 1;
    std::vector<int> rays(points * points * points, -1);
    const auto ray_through = [&](const std::array<int, 3>& point) {
        int& first = rays[(point[0] * points + point[1]) * points + point[2]];
        if (first < 0) {
            first = mesh.node_count();
            // Equal angles give the cells nearly equal sizes.
            const vec3 angles = 90 * vec3(point[0], point[1], point[2]) / side - 45;
            const vec3 direction = normalize(tan(radians(angles)));
            for (int layer = 0; layer <= layers; ++layer) {
                const float outwards = static_cast<float>(layer) / static_cast<float>(layers);
                mesh.nodes.push_back(direction * transom::math::mix(inner_radius, 1, outwards));
            }
        }
        return first;
    };
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const int is_high = face % 2;
        for (int cell = 0; cell < side * side * layers; ++cell) {
            for (int corner = 0; corner < corners; ++corner) {
                const auto [across, along, outwards] = corner_of_cube(corner);
                // Opposite faces swap their two axes, so that all cells are right-handed.
                std::array<int, 3> point = {};
                point[axis] = is_high * side;
                point[(axis + 2 - is_high) % 3] = cell / layers % side + across;
                point[(axis + 1 + is_high) % 3] = cell / layers / side + along;
                mesh.indices.push_back(ray_through(point) + cell % layers + outwards);
            }
        }
    }
    return mesh;
}

} // namespace kernels::solid
