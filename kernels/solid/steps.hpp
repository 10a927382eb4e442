// Explicit finite elements for large deformations of a neo-Hookean solid of density 1.
//
// Each cell has one deformation gradient, the mean over its volume. That misses the four
// "hourglass" ways in which its corners can move, so weak springs resist those (Flanagan and
// Belytschko's method). A cell writes the force on each of its corners, and a node then gathers its
// own in a fixed order, so there are no float atomics.
#pragma once

#include "kernels/launch.hpp"
#include "kernels/solid/mesh.hpp"

namespace kernels::solid {

constexpr int hourglass_modes = 4;

/// Lamé's constants.
struct Material {
    float lambda;
    float mu;
};

/// What a cell keeps of its shape at rest.
struct RestShape {
    /// The mean gradient of each corner's shape function.
    vec3 gradients[corners];
    /// Weights of the corners, whose sums are zero after any affine motion.
    float hourglass[hourglass_modes][corners];
    float hourglass_stiffness;
    float volume;
};

/// One thread for each cell.
struct Forces {
    const RestShape* shapes;
    const int* indices;
    const vec3* positions;
    Material material;
    /// One for each corner of each cell.
    vec3* forces;
    float* von_mises;

    KERNEL_FUNCTION void operator()(int cell, int /*y*/) const {
        const RestShape& shape = shapes[cell];
        const int first = cell * corners;
        // The deformation gradient, column by column.
        vec3 f[3] = {};
        vec3 modes[hourglass_modes] = {};
        // Measuring from one corner keeps the rounding small.
        const vec3 origin = positions[indices[first]];
        for (int corner = 1; corner < corners; ++corner) {
            const vec3 place = positions[indices[first + corner]] - origin;
            for (int axis = 0; axis < 3; ++axis) {
                f[axis] += place * shape.gradients[corner][axis];
            }
            for (int mode = 0; mode < hourglass_modes; ++mode) {
                modes[mode] += place * shape.hourglass[mode][corner];
            }
        }

        // The first Piola-Kirchhoff stress, mu F + (lambda log J - mu) F^-T.
        const float j = dot(f[0], cross(f[1], f[2]));
        const float of_cofactor = (material.lambda * logf(j) - material.mu) / j;
        vec3 stress[3];
        for (int axis = 0; axis < 3; ++axis) {
            stress[axis] =
                material.mu * f[axis] + of_cofactor * cross(f[(axis + 1) % 3], f[(axis + 2) % 3]);
        }
        for (int corner = 0; corner < corners; ++corner) {
            vec3 force(0);
            for (int axis = 0; axis < 3; ++axis) {
                force -= stress[axis] * (shape.volume * shape.gradients[corner][axis]);
            }
            for (int mode = 0; mode < hourglass_modes; ++mode) {
                force -= modes[mode] * (shape.hourglass_stiffness * shape.hourglass[mode][corner]);
            }
            forces[first + corner] = force;
        }

        // Cauchy's stress is mu F F^T / J and a pressure, which does not count here.
        const vec3 squares(dot(f[0], f[0]), dot(f[1], f[1]), dot(f[2], f[2]));
        const vec3 normal = squares - vec3(squares.y, squares.z, squares.x);
        const vec3 shear(dot(f[0], f[1]), dot(f[1], f[2]), dot(f[2], f[0]));
        von_mises[cell] = material.mu / j * sqrtf(dot(normal, normal) / 2 + 3 * dot(shear, shear));
    }
};

/// One thread for each node: a leapfrog step above a frictionless floor at y = 0.
struct Move {
    /// Node n is the corners that `corners_of_nodes` lists from `starts[n]` to `starts[n + 1]`.
    const int* starts;
    const int* corners_of_nodes;
    const vec3* forces;
    const float* masses;
    /// They may be the same.
    const vec3* before;
    vec3* after;
    vec3* velocities;
    float step;
    float gravity;
    /// The acceleration of a node for each unit that it is under the floor.
    float floor_stiffness;

    KERNEL_FUNCTION void operator()(int node, int /*y*/) const {
        vec3 force(0);
        for (int at = starts[node]; at < starts[node + 1]; ++at) {
            force += forces[corners_of_nodes[at]];
        }
        vec3 acceleration = force / masses[node];
        acceleration.y += floor_stiffness * most(-before[node].y, 0.0f) - gravity;
        velocities[node] += step * acceleration;
        after[node] = before[node] + step * velocities[node];
    }
};

/// One thread for each node: puts the body at rest in its shape, and moving as a whole.
struct Throw {
    const vec3* rest;
    vec3* positions;
    vec3* velocities;
    vec3 offset;
    vec3 velocity;

    KERNEL_FUNCTION void operator()(int node, int /*y*/) const {
        positions[node] = rest[node] + offset;
        velocities[node] = velocity;
    }
};

} // namespace kernels::solid
