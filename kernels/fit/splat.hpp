// The splat function, for any type of number. Calling it with Dual numbers gives its derivatives,
// so none are written by hand.
#pragma once

#include "kernels/fit/small_exp.hpp"

#include <cmath>

namespace kernels::fit {

/// A splat ends this many standard deviations from its centre.
constexpr float reach = 3;

/// In pixels and radians. Pixel (0, 0) has its centre at the origin.
template <class T>
struct Pose {
    T x;
    T y;
    /// Logarithms of the standard deviations along its own axes, which keeps those positive.
    T log_length;
    T log_width;
    T angle;
};

/// A centre, and the matrix from pixels to standard deviations.
template <class T>
struct Ellipse {
    T x;
    T y;
    T ux;
    T uy;
    T vx;
    T vy;
};

/// The part of the function that is the same for every pixel.
template <class T>
KERNEL_FUNCTION Ellipse<T> ellipse_of(const Pose<T>& pose) {
    using std::cos, std::exp, std::sin;
    const T along = exp(-pose.log_length);
    const T across = exp(-pose.log_width);
    const T cosine = cos(pose.angle);
    const T sine = sin(pose.angle);
    return {pose.x, pose.y, along * cosine, along * sine, -across * sine, across * cosine};
}

/// How much of a splat's colour a point gets: a Gaussian, lowered to meet zero at its reach.
template <class T>
KERNEL_FUNCTION T weight(const Ellipse<T>& ellipse, float x, float y) {
    constexpr float rim = 0.011108997f; // exp(-reach * reach / 2)
    const T dx = x - ellipse.x;
    const T dy = y - ellipse.y;
    const T u = ellipse.ux * dx + ellipse.uy * dy;
    const T v = ellipse.vx * dx + ellipse.vy * dy;
    const T squared = u * u + v * v;
    const bool inside = squared < reach * reach;
    // A mask in place of a branch lets the host vectorise the caller's loop.
    const float mask = inside ? 1.0f : 0.0f;
    return (small_exp(squared * (-0.5f * mask)) - rim) * mask;
}

} // namespace kernels::fit
