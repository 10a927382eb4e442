// What the solver works out from a mesh before the first step, on the host.
#pragma once

#include "kernels/solid/steps.hpp"

#include <limits>
#include <numeric>

namespace kernels::solid {

/// A corner of the cube from -1 to 1, over which the shape functions are defined.
inline vec3 signs_of(int corner) {
    const auto [x, y, z] = corner_of_cube(corner);
    return 2 * vec3(x, y, z) - 1;
}

/// Sets the volume and the mean gradients, for which Gauss's rule of eight points is exact.
inline void integrate(const std::array<vec3, corners>& places, RestShape& shape) {
    for (int point = 0; point < corners; ++point) {
        vec3 slopes[corners];
        vec3 jacobian[3] = {};
        for (int corner = 0; corner < corners; ++corner) {
            const vec3 factors = 1 + signs_of(corner) * signs_of(point) / std::sqrt(3.0f);
            slopes[corner] = signs_of(corner) / factors * (factors.x * factors.y * factors.z / 8);
            for (int axis = 0; axis < 3; ++axis) {
                jacobian[axis] += places[corner] * slopes[corner][axis];
            }
        }
        shape.volume += dot(jacobian[0], cross(jacobian[1], jacobian[2]));
        for (int axis = 0; axis < 3; ++axis) {
            const vec3 cofactor = cross(jacobian[(axis + 1) % 3], jacobian[(axis + 2) % 3]);
            for (int corner = 0; corner < corners; ++corner) {
                shape.gradients[corner] += cofactor * slopes[corner][axis];
            }
        }
    }
    for (vec3& gradient : shape.gradients) {
        gradient /= shape.volume;
    }
}

inline RestShape rest_shape(const Mesh& mesh, int cell, Material material) {
    const int* nodes = &mesh.indices[static_cast<std::size_t>(cell) * corners];
    std::array<vec3, corners> places;
    for (int corner = 0; corner < corners; ++corner) {
        places[corner] = mesh.nodes[nodes[corner]] - mesh.nodes[nodes[0]];
    }
    RestShape shape = {};
    integrate(places, shape);
    // The modes are yz, zx, xy and xyz, each less the part of it that is affine in this cell.
    for (int mode = 0; mode < hourglass_modes; ++mode) {
        vec3 moment(0);
        for (int corner = 0; corner < corners; ++corner) {
            const vec3 signs = signs_of(corner);
            shape.hourglass[mode][corner] =
                signs.x * signs.y * signs.z * (mode < 3 ? signs[mode] : 1);
            moment += places[corner] * shape.hourglass[mode][corner];
        }
        for (int corner = 0; corner < corners; ++corner) {
            shape.hourglass[mode][corner] -= dot(moment, shape.gradients[corner]);
        }
    }
    // About the stiffness with which a cube of the material resists bending.
    shape.hourglass_stiffness = 0.05f * material.mu * std::cbrt(shape.volume);
    return shape;
}

struct Model {
    std::vector<RestShape> shapes;
    std::vector<float> masses;
    /// As `Move` takes them.
    std::vector<int> starts;
    std::vector<int> corners_of_nodes;
    /// The least time that sound takes to cross a cell.
    float crossing_time = std::numeric_limits<float>::infinity();

    Model(const Mesh& mesh, Material material)
        : masses(mesh.nodes.size()), starts(mesh.nodes.size() + 1),
          corners_of_nodes(mesh.indices.size()) {
        for (int cell = 0; cell < mesh.cell_count(); ++cell) {
            shapes.push_back(rest_shape(mesh, cell, material));
            float sum = 0;
            for (const vec3& gradient : shapes.back().gradients) {
                sum += dot(gradient, gradient);
            }
            crossing_time =
                least(crossing_time, 1 / std::sqrt(2 * sum * (material.lambda + 2 * material.mu)));
        }
        // A counting sort of the corners by their nodes.
        for (const int node : mesh.indices) {
            ++starts[node];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (int corner = 0; corner < mesh.cell_count() * corners; ++corner) {
            const int node = mesh.indices[corner];
            corners_of_nodes[--starts[node]] = corner;
            masses[node] += shapes[corner / corners].volume / corners;
        }
    }
};

} // namespace kernels::solid
