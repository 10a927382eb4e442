// GLSL's common functions for C++, CUDA and HIP. Include <transom/math.h> instead.
#pragma once

#include <transom/math/types.hpp>

#include <cmath>

namespace transom::math {

// Each works on components x, y and z, of floats or else of the arguments' common type.
// NOLINTBEGIN(bugprone-macro-parentheses): `least` is a type.
#define TRANSOM_DETAIL_MAP1(name, least, expression)                                               \
    template <class A, class Result = detail::Common<A, least>>                                    \
    TRANSOM_DETAIL_ANYWHERE Result name(const A& a) {                                              \
        return detail::each<Result>([](auto x) { return expression; }, a);                         \
    }
#define TRANSOM_DETAIL_MAP2(name, least, expression)                                               \
    template <class A, class B, class Result = detail::Common<A, B, least>>                        \
    TRANSOM_DETAIL_ANYWHERE Result name(const A& a, const B& b) {                                  \
        return detail::each<Result>([](auto x, auto y) { return expression; }, a, b);              \
    }
// NOLINTEND(bugprone-macro-parentheses)

TRANSOM_DETAIL_MAP1(radians, float, x * 0.017453292519943295F)
TRANSOM_DETAIL_MAP1(degrees, float, x * 57.29577951308232F)
TRANSOM_DETAIL_MAP1(sin, float, ::sinf(x))
TRANSOM_DETAIL_MAP1(cos, float, ::cosf(x))
TRANSOM_DETAIL_MAP1(tan, float, ::tanf(x))
TRANSOM_DETAIL_MAP1(asin, float, ::asinf(x))
TRANSOM_DETAIL_MAP1(acos, float, ::acosf(x))
TRANSOM_DETAIL_MAP1(atan, float, ::atanf(x))
TRANSOM_DETAIL_MAP1(sinh, float, ::sinhf(x))
TRANSOM_DETAIL_MAP1(cosh, float, ::coshf(x))
TRANSOM_DETAIL_MAP1(tanh, float, ::tanhf(x))
TRANSOM_DETAIL_MAP1(asinh, float, ::asinhf(x))
TRANSOM_DETAIL_MAP1(acosh, float, ::acoshf(x))
TRANSOM_DETAIL_MAP1(atanh, float, ::atanhf(x))
TRANSOM_DETAIL_MAP1(exp, float, ::expf(x))
TRANSOM_DETAIL_MAP1(log, float, ::logf(x))
TRANSOM_DETAIL_MAP1(exp2, float, ::exp2f(x))
TRANSOM_DETAIL_MAP1(log2, float, ::log2f(x))
TRANSOM_DETAIL_MAP1(sqrt, float, ::sqrtf(x))
TRANSOM_DETAIL_MAP1(inversesqrt, float, 1 / ::sqrtf(x))
TRANSOM_DETAIL_MAP1(floor, float, ::floorf(x))
TRANSOM_DETAIL_MAP1(ceil, float, ::ceilf(x))
TRANSOM_DETAIL_MAP1(trunc, float, ::truncf(x))
TRANSOM_DETAIL_MAP1(round, float, ::rintf(x))
TRANSOM_DETAIL_MAP1(fract, float, x - ::floorf(x))
TRANSOM_DETAIL_MAP1(abs, int, x > 0 ? x : 0 - x)
TRANSOM_DETAIL_MAP1(sign, int, static_cast<decltype(x)>(x > 0 ? 1 : x < 0 ? -1 : 0))
TRANSOM_DETAIL_MAP2(atan, float, ::atan2f(x, y))
TRANSOM_DETAIL_MAP2(pow, float, ::powf(x, y))
TRANSOM_DETAIL_MAP2(mod, float, x - (y * ::floorf(x / y)))
TRANSOM_DETAIL_MAP2(step, float, y < x ? 0.0F : 1.0F)
TRANSOM_DETAIL_MAP2(min, int, y < x ? y : x)
TRANSOM_DETAIL_MAP2(max, int, x < y ? y : x)
#undef TRANSOM_DETAIL_MAP1
#undef TRANSOM_DETAIL_MAP2

template <class A, class B, class C, class Result = detail::Common<A, B, C>>
TRANSOM_DETAIL_ANYWHERE Result clamp(const A& x, const B& low, const C& high) {
    return math::min(math::max(x, low), high);
}

template <class A, class B, class C, class Result = detail::Common<detail::Common<A, B, C>, float>>
TRANSOM_DETAIL_ANYWHERE Result mix(const A& a, const B& b, const C& weight) {
    return detail::each<Result>([](float x, float y, float t) { return x * (1 - t) + y * t; }, a, b,
                                weight);
}

template <class A, class B, class C, class Result = detail::Common<detail::Common<A, B, C>, float>>
TRANSOM_DETAIL_ANYWHERE Result smoothstep(const A& low, const B& high, const C& x) {
    const Result t = math::clamp((Result(x) - Result(low)) / (Result(high) - Result(low)), 0, 1);
    return t * t * (3 - 2 * t);
}

template <int N>
TRANSOM_DETAIL_ANYWHERE float dot(const Vector<float, N>& a, const Vector<float, N>& b) {
    float sum = 0;
    for (int index = 0; index < N; ++index) {
        sum += a[index] * b[index];
    }
    return sum;
}

template <int N>
TRANSOM_DETAIL_ANYWHERE float length(const Vector<float, N>& v) {
    return ::sqrtf(dot(v, v));
}

template <int N>
TRANSOM_DETAIL_ANYWHERE float distance(const Vector<float, N>& a, const Vector<float, N>& b) {
    return length(a - b);
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Vector<float, N> normalize(const Vector<float, N>& v) {
    return v / length(v);
}

template <int N>
TRANSOM_DETAIL_ANYWHERE Vector<float, N> reflect(const Vector<float, N>& incident,
                                                 const Vector<float, N>& normal) {
    return incident - 2 * dot(normal, incident) * normal;
}

TRANSOM_DETAIL_ANYWHERE inline float length(float x) {
    return ::fabsf(x);
}

TRANSOM_DETAIL_ANYWHERE inline vec3 cross(const vec3& a, const vec3& b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

} // namespace transom::math
