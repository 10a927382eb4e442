#pragma once

#include "kernels/dual.hpp"

#include <cmath>

namespace kernels::fit {

/// exp(x) for x from -5 to 0, to a few parts in a million. Beyond that it can be anything.
KERNEL_FUNCTION inline float small_exp(float x) {
#if defined(KERNELS_ON_DEVICE)
    return __expf(x);
#else
    // A call to the C library would keep the host's loops from being vectorised.
    const float t = x / 16;
    const float t2 = t * t;
    float power = 1 + (t + t2 * ((0.5f + t * (1.0f / 6)) +
                                 t2 * ((1.0f / 24 + t * (1.0f / 120)) + t2 * (1.0f / 720))));
    power *= power;
    power *= power;
    power *= power;
    return power * power;
#endif
}

KERNEL_FUNCTION inline double small_exp(double x) {
    return std::exp(x);
}

template <int N>
KERNEL_FUNCTION Dual<N> small_exp(const Dual<N>& x) {
    const float power = small_exp(x.value);
    return chain(x, power, power);
}

} // namespace kernels::fit
