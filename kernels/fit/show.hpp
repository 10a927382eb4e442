#pragma once

#include "kernels/fit/scene.hpp"

namespace kernels::fit {

/// A pixel of the render as a screen shows it, from 0 to 1.
KERNEL_FUNCTION inline Rgb shown(const Rgb& target, const Rgb& residual) {
    return {clamped(target.red + residual.red, 0.0f, 1.0f),
            clamped(target.green + residual.green, 0.0f, 1.0f),
            clamped(target.blue + residual.blue, 0.0f, 1.0f)};
}

/// The mean over the channels.
KERNEL_FUNCTION inline float squared_error(const Rgb& a, const Rgb& b) {
    const Rgb off{a.red - b.red, a.green - b.green, a.blue - b.blue};
    return (off.red * off.red + off.green * off.green + off.blue * off.blue) / 3;
}

/// Writes the render, and each pixel's root-mean-square error.
struct Show {
    const Rgb* target;
    const Rgb* residuals;
    Rgb* render;
    float* error;

    KERNEL_FUNCTION void operator()(int pixel, int /*row*/) const {
        const Rgb color = shown(target[pixel], residuals[pixel]);
        render[pixel] = color;
        error[pixel] = sqrtf(squared_error(color, target[pixel]));
    }
};

} // namespace kernels::fit
