// Forward-mode automatic differentiation that nvcc, hipcc and the host compiler all take: call a
// templated function with Dual numbers, and its derivatives come out beside its value.
#pragma once

#include "kernels/backend.hpp"

#include <cmath>

namespace kernels {

/// A value, and its derivatives with respect to N variables. Comparisons look at the value.
template <int N>
struct Dual {
    float value;
    float slopes[N];

    Dual() = default;
    KERNEL_FUNCTION Dual(float constant) : value(constant), slopes{} {}

    /// Variable number `index`, from 0 to N - 1.
    KERNEL_FUNCTION static Dual variable(float value, int index) {
        return with(value, [&](int each) { return each == index ? 1.0f : 0.0f; });
    }

    /// The chain rule, for a function that has this value and this slope at `x`.
    KERNEL_FUNCTION friend Dual chain(const Dual& x, float value, float slope) {
        return with(value, [&](int each) { return slope * x.slopes[each]; });
    }

    KERNEL_FUNCTION friend Dual operator+(const Dual& a, const Dual& b) {
        return with(a.value + b.value, [&](int each) { return a.slopes[each] + b.slopes[each]; });
    }
    KERNEL_FUNCTION friend Dual operator-(const Dual& a, const Dual& b) {
        return with(a.value - b.value, [&](int each) { return a.slopes[each] - b.slopes[each]; });
    }
    KERNEL_FUNCTION friend Dual operator*(const Dual& a, const Dual& b) {
        return with(a.value * b.value,
                    [&](int each) { return a.slopes[each] * b.value + a.value * b.slopes[each]; });
    }
    KERNEL_FUNCTION friend Dual operator/(const Dual& a, const Dual& b) {
        const float ratio = a.value / b.value;
        return with(ratio,
                    [&](int each) { return (a.slopes[each] - ratio * b.slopes[each]) / b.value; });
    }
    KERNEL_FUNCTION friend Dual operator-(const Dual& a) { return chain(a, -a.value, -1); }

    // A float would work as a Dual with zero slopes, but IEEE rules keep the compiler from removing
    // the arithmetic on those zeros. These overloads leave it out.
    KERNEL_FUNCTION friend Dual operator+(const Dual& a, float b) {
        return chain(a, a.value + b, 1);
    }
    KERNEL_FUNCTION friend Dual operator+(float a, const Dual& b) { return b + a; }
    KERNEL_FUNCTION friend Dual operator-(const Dual& a, float b) { return a + -b; }
    KERNEL_FUNCTION friend Dual operator-(float a, const Dual& b) { return -b + a; }
    KERNEL_FUNCTION friend Dual operator*(const Dual& a, float b) {
        return chain(a, a.value * b, b);
    }
    KERNEL_FUNCTION friend Dual operator*(float a, const Dual& b) { return b * a; }

    KERNEL_FUNCTION friend bool operator<(const Dual& a, const Dual& b) {
        return a.value < b.value;
    }
    KERNEL_FUNCTION friend bool operator>(const Dual& a, const Dual& b) { return b < a; }

    KERNEL_FUNCTION friend Dual exp(const Dual& x) {
        const float power = expf(x.value);
        return chain(x, power, power);
    }
    KERNEL_FUNCTION friend Dual log(const Dual& x) { return chain(x, logf(x.value), 1 / x.value); }
    KERNEL_FUNCTION friend Dual sqrt(const Dual& x) {
        const float root = sqrtf(x.value);
        return chain(x, root, 0.5f / root);
    }
    KERNEL_FUNCTION friend Dual sin(const Dual& x) {
        return chain(x, sinf(x.value), cosf(x.value));
    }
    KERNEL_FUNCTION friend Dual cos(const Dual& x) {
        return chain(x, cosf(x.value), -sinf(x.value));
    }

private:
    template <class Slope>
    KERNEL_FUNCTION static Dual with(float value, const Slope& slope) {
        Dual result;
        result.value = value;
        KERNEL_UNROLL
        for (int each = 0; each < N; ++each) {
            result.slopes[each] = slope(each);
        }
        return result;
    }
};

} // namespace kernels
