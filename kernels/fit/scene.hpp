// The data that the fit's kernels share. A picture is the sum of each splat's colour times its
// weight, so splats have no order and no opacity.
#pragma once

#include "kernels/dual.hpp"
#include "kernels/fit/splat.hpp"

namespace kernels::fit {

/// Aligned so that a GPU moves it with one instruction.
struct alignas(16) Rgb {
    float red;
    float green;
    float blue;
};

constexpr int pose_size = 5;
constexpr int splat_size = pose_size + 3;

/// A Pose and then a colour, or the loss's derivatives by those.
struct alignas(16) Splat {
    float numbers[splat_size];

    [[nodiscard]] KERNEL_FUNCTION Pose<float> pose() const {
        return {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]};
    }

    /// The pose as the variables of a differentiation.
    [[nodiscard]] KERNEL_FUNCTION Pose<Dual<pose_size>> variables() const {
        const auto at = [&](int index) { return Dual<pose_size>::variable(numbers[index], index); };
        return {at(0), at(1), at(2), at(3), at(4)};
    }

    [[nodiscard]] KERNEL_FUNCTION Rgb color() const { return {numbers[5], numbers[6], numbers[7]}; }

    KERNEL_FUNCTION Splat& operator+=(const Splat& other) {
        KERNEL_UNROLL
        for (int index = 0; index < splat_size; ++index) {
            numbers[index] += other.numbers[index];
        }
        return *this;
    }
};

/// A splat as it is drawn.
struct Footprint {
    Ellipse<float> ellipse;
    /// Its bounding box in pixels, excluding `right` and `bottom`. It may be empty.
    int left;
    int top;
    int right;
    int bottom;
};

constexpr int tile_side = 16;

struct Canvas {
    int width;
    int height;

    [[nodiscard]] KERNEL_FUNCTION int pixels() const { return width * height; }
    [[nodiscard]] KERNEL_FUNCTION int tile_columns() const { return groups_for(width, tile_side); }
    [[nodiscard]] KERNEL_FUNCTION int tile_rows() const { return groups_for(height, tile_side); }
    [[nodiscard]] KERNEL_FUNCTION int tiles() const { return tile_columns() * tile_rows(); }
};

} // namespace kernels::fit
