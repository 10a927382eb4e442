// All-pairs gravity, with G = 1.
#pragma once

#include "kernels/launch.hpp"

#include <transom/math.h>

#include <cmath>

namespace kernels {

struct alignas(16) Body {
    transom::math::vec3 position;
    float mass;
    transom::math::vec3 velocity;
};

/// One leapfrog step: drift for half of it, kick, and drift again. Each thread has one body, and
/// the block passes over all the others a tile at a time.
struct Gravity {
    static constexpr int threads = 128;

    struct Shared {
        alignas(16) float x[threads], y[threads], z[threads], mass[threads];
        double energy[threads];
    };

    const Body* before;
    Body* after;
    /// For each block, its bodies' energy halfway through the step.
    double* energies;
    int count;
    float step;
    /// Must be above zero. It limits the pull between bodies that are closer than this.
    float softening;

    [[nodiscard]] int blocks() const { return groups_for(count, threads); }

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        PerThread<Body, threads> own;
        PerThread<Field, threads> field;
        const int first = block.x * threads;
        block.phase([&](int thread) {
            own[thread] = halfway(first + thread);
            field[thread] = {};
        });
        for (int tile = 0; tile < count; tile += threads) {
            block.phase([&](int thread) {
                const Body other = halfway(tile + thread);
                shared.x[thread] = other.position.x;
                shared.y[thread] = other.position.y;
                shared.z[thread] = other.position.z;
                shared.mass[thread] = other.mass;
            });
            block.phase([&](int thread) {
                add_tile(shared, own[thread].position, first + thread - tile, field[thread]);
            });
        }
        block.phase([&](int thread) {
            Body body = own[thread];
            const transom::math::vec3 middle = body.velocity + field[thread].pull * (step / 2);
            shared.energy[thread] = body.mass * (dot(middle, middle) - field[thread].depth) / 2;
            body.velocity += field[thread].pull * step;
            body.position += body.velocity * (step / 2);
            if (first + thread < count) {
                after[first + thread] = body;
            }
        });
        sum_block(block, shared.energy);
        block.phase([&](int thread) {
            if (thread == 0) {
                energies[block.x] = shared.energy[0];
            }
        });
    }

private:
    struct Field {
        transom::math::vec3 pull;
        /// Minus the potential.
        float depth;
    };

    /// A body after the first half of the drift. An index past the end gives one with no mass.
    [[nodiscard]] KERNEL_FUNCTION Body halfway(int index) const {
        Body body = index < count ? before[index] : Body{};
        body.position += body.velocity * (step / 2);
        return body;
    }

    KERNEL_FUNCTION void add_tile(const Shared& tile, transom::math::vec3 at, int itself,
                                  Field& field) const {
        float x = 0;
        float y = 0;
        float z = 0;
        float depth = 0;
        KERNEL_SUM(x, y, z, depth)
        for (int other = 0; other < threads; ++other) {
            const float dx = tile.x[other] - at.x;
            const float dy = tile.y[other] - at.y;
            const float dz = tile.z[other] - at.z;
            const float squared = dx * dx + dy * dy + dz * dz + softening * softening;
#ifdef KERNELS_ON_DEVICE
            const float nearness = rsqrtf(squared);
#else
            const float nearness = 1 / sqrtf(squared);
#endif
            const float mass = tile.mass[other];
            const float well = (other == itself ? 0 : mass) * nearness;
            const float strength = well * nearness * nearness;
            x += strength * dx;
            y += strength * dy;
            z += strength * dz;
            depth += well;
        }
        field.pull += transom::math::vec3(x, y, z);
        field.depth += depth;
    }
};

} // namespace kernels
