#pragma once

#include "kernels/launch.hpp"

#include <cmath>
#include <cstddef>

namespace kernels {

/// A travelling height field, sin(4u + t) cos(4v + t) / 2. Across the grid u and v go from -1 to 1,
/// u along a row.
struct Wave {
    static constexpr float amplitude = 0.5f;

    /// `size` rows of `size` floats; `size` is at least 2.
    float* height;
    int size;
    float time;

    KERNEL_FUNCTION void operator()(int x, int y) const {
        constexpr float frequency = 4;
        const float spacing = 2 / static_cast<float>(size - 1);
        const float u = static_cast<float>(x) * spacing - 1;
        const float v = static_cast<float>(y) * spacing - 1;
        height[static_cast<std::size_t>(y) * size + x] =
            amplitude * sinf(frequency * u + time) * cosf(frequency * v + time);
    }
};

} // namespace kernels
