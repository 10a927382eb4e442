// The D2Q9 lattice, in its own units: a cell is 1 wide, and a step takes 1.
#pragma once

#include "kernels/backend.hpp"

#include <cstddef>

namespace kernels::fluid {

/// Direction 4 is at rest, and 8 - i is the opposite of i.
constexpr int directions = 9;

KERNEL_FUNCTION constexpr int along_x(int direction) {
    return direction % 3 - 1;
}
KERNEL_FUNCTION constexpr int along_y(int direction) {
    return direction / 3 - 1;
}
KERNEL_FUNCTION constexpr float weight(int direction) {
    return direction == 4 ? 4.0f / 9 : direction % 2 == 1 ? 1.0f / 9 : 1.0f / 36;
}

struct Velocity {
    float x;
    float y;
};

struct Moments {
    /// Three times the pressure.
    float density;
    Velocity velocity;

    KERNEL_FUNCTION void add(int direction, float population) {
        density += population;
        velocity.x += static_cast<float>(along_x(direction)) * population;
        velocity.y += static_cast<float>(along_y(direction)) * population;
    }

    /// In He and Luo's form for incompressible flow.
    [[nodiscard]] KERNEL_FUNCTION float equilibrium(int direction) const {
        const float along = static_cast<float>(along_x(direction)) * velocity.x +
                            static_cast<float>(along_y(direction)) * velocity.y;
        const float squared = velocity.x * velocity.x + velocity.y * velocity.y;
        return weight(direction) * (density + 3 * along + 4.5f * along * along - 1.5f * squared);
    }
};

/// One plane for each direction, so that a warp's accesses are contiguous and its stores aligned. A
/// ring of ghost cells, at -1 and at `width` or `height`, keeps boundaries out of the main kernel.
///
/// It may be only a band of the channel's rows. A ghost row that is not in a wall is then a copy of
/// the next band's nearest row.
struct Lattice {
    float* populations;
    int width;
    int height;
    /// The channel's row that is row 0 here.
    int first_row;
    int channel_height;

    /// The rows that touch the walls, counted from this band's first.
    [[nodiscard]] KERNEL_FUNCTION int top() const { return -first_row; }
    [[nodiscard]] KERNEL_FUNCTION int bottom() const { return channel_height - 1 - first_row; }

    [[nodiscard]] KERNEL_FUNCTION std::ptrdiff_t pitch() const {
        return std::ptrdiff_t{groups_for(width + 1, 32) + 1} * 32;
    }
    [[nodiscard]] KERNEL_FUNCTION std::ptrdiff_t plane() const { return pitch() * (height + 2); }

    [[nodiscard]] KERNEL_FUNCTION float& at(int direction, int x, int y) const {
        return populations[direction * plane() + (y + 1) * pitch() + x + 32];
    }

    [[nodiscard]] KERNEL_FUNCTION Moments moments(int x, int y) const {
        Moments sum = {};
        KERNEL_UNROLL
        for (int direction = 0; direction < directions; ++direction) {
            sum.add(direction, at(direction, x, y));
        }
        return sum;
    }
};

} // namespace kernels::fluid
