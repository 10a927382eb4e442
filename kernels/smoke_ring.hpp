// Rays march through a ring of smoke, and Enzyme's reverse mode finds how each pixel depends on the
// ring's parameters. No derivative is written here.
#pragma once

#include "kernels/enzyme.hpp"
#include "kernels/launch.hpp"

#include <cmath>
#include <cstddef>

namespace kernels::smoke {

/// A ring round the origin, inside the cube from -1 to 1.
template <class T>
struct Ring {
    T radius;
    /// The density falls to 1 / e this far from the ring's centre line.
    T thickness;
    /// Radians about the x axis. At zero the ring faces the camera.
    T tilt;
};

/// The density on the centre line: light falls to 1 / e in the inverse of this distance.
constexpr float peak_density = 4;

/// The share of the light that the smoke stops, on the ray through (x, y) along z.
///
/// A step only adds to a sum, so Enzyme can recompute each step as it goes backwards. A step that
/// depended on the one before would need a tape, which Enzyme takes from malloc.
template <class T>
KERNEL_FUNCTION void march(const Ring<T>* parameters, T x, T y, int steps, T* opacity) {
    using std::cos, std::exp, std::sin, std::sqrt;
    // Read once, as each read becomes an atomic addition to the shadow on a GPU.
    const Ring<T> ring = *parameters;
    const T cosine = cos(ring.tilt);
    const T sine = sin(ring.tilt);
    const T step = 2 / static_cast<T>(steps);
    T sum = 0;
    for (int index = 0; index < steps; ++index) {
        const T z = (static_cast<T>(index) + static_cast<T>(0.5)) * step - 1;
        const T across = cosine * y + sine * z;
        const T above = cosine * z - sine * y;
        const T outside = sqrt(x * x + across * across) - ring.radius;
        sum += exp(-(outside * outside + above * above) / (ring.thickness * ring.thickness));
    }
    *opacity = 1 - exp(-peak_density * step * sum);
}

/// Renders the cube's face. Both arrays have `side` rows of `side` elements.
struct Render {
    float* opacities;
    /// Of each pixel, with respect to the ring.
    Ring<float>* gradients;
    int side;
    int steps;
    Ring<float> ring;

    KERNEL_FUNCTION void operator()(int column, int row) const {
        const float x = static_cast<float>(2 * column + 1) / static_cast<float>(side) - 1;
        const float y = static_cast<float>(2 * row + 1) / static_cast<float>(side) - 1;
        const std::size_t pixel = static_cast<std::size_t>(row) * side + column;
        // Enzyme adds to a shadow, and `frame.write` gives unspecified contents.
        gradients[pixel] = {};
        float seed = 1;
        __enzyme_autodiff(reinterpret_cast<void*>(march<float>), enzyme_dup, &ring,
                          &gradients[pixel], enzyme_const, x, enzyme_const, y, enzyme_const, steps,
                          enzyme_dup, &opacities[pixel], &seed);
    }
};

} // namespace kernels::smoke
