// The kernels of a lattice Boltzmann channel: inflow on the left, walls above and below.
#pragma once

#include "kernels/fluid/lattice.hpp"
#include "kernels/launch.hpp"

#include <cmath>

namespace kernels::fluid {

/// A disc. Cell (x, y) has its middle at (x + 0.5, y + 0.5).
struct Obstacle {
    float x;
    float y;
    float radius;
    Velocity velocity;

    /// How much of a cell it covers, from 0 to 1.
    [[nodiscard]] KERNEL_FUNCTION float cover(int column, int row) const {
        const float dx = static_cast<float>(column) + 0.5f - x;
        const float dy = static_cast<float>(row) + 0.5f - y;
        return clamped(radius - sqrtf(dx * dx + dy * dy), 0.0f, 1.0f);
    }
};

struct Start {
    Lattice lattice;
    float inflow;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        KERNEL_UNROLL
        for (int direction = 0; direction < directions; ++direction) {
            lattice.at(direction, x, y) = Moments{1, {inflow, 0}}.equilibrium(direction);
        }
    }
};

/// Fills the ghost cells with what the next step pulls from them. Launch it as one row of
/// `cells()`.
struct Boundaries {
    Lattice lattice;
    float inflow;

    [[nodiscard]] int cells() const { return 2 * (lattice.width + 2 + lattice.height); }

    KERNEL_FUNCTION void operator()(int cell, int /*row*/) const {
        const int width = lattice.width;
        const int height = lattice.height;
        const bool is_ghost_row = cell < 2 * (width + 2);
        const int x = is_ghost_row ? cell % (width + 2) - 1 : cell % 2 == 0 ? -1 : width;
        const int y = !is_ghost_row ? cell / 2 - (width + 2) : cell < width + 2 ? -1 : height;
        const bool is_wall = y < lattice.top() || y > lattice.bottom();
        if (!is_wall && x >= 0 && x < width) {
            return; // The next band has sent this cell.
        }
        for (int direction = 0; direction < directions; ++direction) {
            const int to_x = x + along_x(direction);
            const int to_y = y + along_y(direction);
            if (to_x < 0 || to_x >= width || to_y < 0 || to_y >= height) {
                continue;
            }
            if (x == width && !is_wall) {
                // The outlet repeats the last column, at the pressure outside.
                const float excess = lattice.moments(x - 1, y).density - 1;
                lattice.at(direction, x, y) =
                    lattice.at(direction, x - 1, y) - weight(direction) * excess;
            } else {
                // Walls bounce populations back, and the inlet adds its momentum as it does so.
                lattice.at(direction, x, y) = lattice.at(8 - direction, to_x, to_y) +
                                              (x < 0 ? 6 * weight(direction) * inflow : 0);
            }
        }
    }
};

/// Streams and collides. Of the departure from equilibrium only the stress is kept (Latt and
/// Chopard's regularisation), which stays stable at high Reynolds numbers.
struct Collide {
    Lattice before;
    Lattice after;
    float viscosity;
    Obstacle obstacle;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        Moments moments = {};
        Stress stress = {};
        KERNEL_UNROLL
        for (int direction = 0; direction < directions; ++direction) {
            const int cx = along_x(direction);
            const int cy = along_y(direction);
            const float population = before.at(direction, x - cx, y - cy);
            moments.add(direction, population);
            stress.xx += static_cast<float>(cx * cx) * population;
            stress.xy += static_cast<float>(cx * cy) * population;
            stress.yy += static_cast<float>(cy * cy) * population;
        }
        Velocity& flow = moments.velocity;
        stress.xx -= moments.density / 3 + flow.x * flow.x;
        stress.xy -= flow.x * flow.y;
        stress.yy -= moments.density / 3 + flow.y * flow.y;

        const float solid = obstacle.cover(x, before.first_row + y);
        flow.x += solid * (obstacle.velocity.x - flow.x);
        flow.y += solid * (obstacle.velocity.y - flow.y);
        const float kept = (1 - solid) * (1 - relaxation_rate(stress, x));
        KERNEL_UNROLL
        for (int direction = 0; direction < directions; ++direction) {
            const auto cx = static_cast<float>(along_x(direction));
            const auto cy = static_cast<float>(along_y(direction));
            const float share = (cx * cx - 1.0f / 3) * stress.xx + 2 * cx * cy * stress.xy +
                                (cy * cy - 1.0f / 3) * stress.yy;
            after.at(direction, x, y) =
                moments.equilibrium(direction) + kept * 4.5f * weight(direction) * share;
        }
    }

private:
    struct Stress {
        float xx;
        float xy;
        float yy;
    };

    /// Smagorinsky's model adds viscosity where the shear is too fine for the grid. Viscosity also
    /// rises in the last tenth of the channel, so that vortices do not reflect from the outlet.
    [[nodiscard]] KERNEL_FUNCTION float relaxation_rate(const Stress& stress, int x) const {
        const float outlet =
            most(10 * static_cast<float>(x) / static_cast<float>(before.width) - 9, 0.0f);
        const float time = 0.5f + 3 * most(viscosity, 0.1f * outlet * outlet);
        constexpr float smagorinsky = 0.14f;
        const float shear =
            sqrtf(2 * (stress.xx * stress.xx + 2 * stress.xy * stress.xy + stress.yy * stress.yy));
        return 2 / (time + sqrtf(time * time + 18 * smagorinsky * smagorinsky * shear));
    }
};

/// Writes each cell's velocity and its curl. Five cells need each velocity, so a block computes it
/// once, into shared memory.
struct Observe {
    static constexpr int columns = 32;
    static constexpr int rows = 8;
    static constexpr int threads = columns * rows;

    struct Shared {
        Velocity velocity[rows + 2][columns + 2];
    };

    Lattice lattice;
    /// Multiplies the curl.
    float scale;
    float* vorticity;
    Velocity* velocity;

    KERNEL_FUNCTION void operator()(Block<threads> block, Shared& shared) const {
        block.phase([&](int thread) {
            const int last_row = least(lattice.bottom(), lattice.height);
            for (int cell = thread; cell < (rows + 2) * (columns + 2); cell += threads) {
                const int column = cell % (columns + 2);
                const int row = cell / (columns + 2);
                const int x = clamped(block.x * columns + column - 1, 0, lattice.width - 1);
                const int y = clamped(block.y * rows + row - 1, lattice.top(), last_row);
                shared.velocity[row][column] = lattice.moments(x, y).velocity;
            }
        });
        block.phase([&](int thread) {
            const int column = thread % columns + 1;
            const int row = thread / columns + 1;
            const int x = block.x * columns + column - 1;
            const int y = block.y * rows + row - 1;
            if (x >= lattice.width || y >= lattice.height) {
                return;
            }
            // At an edge of the channel the difference is one-sided.
            const float per_x = x == 0 || x == lattice.width - 1 ? scale : scale / 2;
            const float per_y = y == lattice.top() || y == lattice.bottom() ? scale : scale / 2;
            const auto& near = shared.velocity;
            const std::ptrdiff_t cell = std::ptrdiff_t{y} * lattice.width + x;
            velocity[cell] = near[row][column];
            vorticity[cell] = per_x * (near[row][column + 1].y - near[row][column - 1].y) -
                              per_y * (near[row + 1][column].x - near[row - 1][column].x);
        });
    }
};

} // namespace kernels::fluid
