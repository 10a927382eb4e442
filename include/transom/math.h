// Lets one header of vector maths compile as C++, CUDA, HIP and GLSL:
//
//     #include <transom/math.h>
//     TRANSOM_MATH_BEGIN(shapes)
//     TRANSOM_FUNCTION float ball(vec3 p, float radius) { return length(p) - radius; }
//     TRANSOM_MATH_END
//
// A shader calls `ball`, and a kernel `shapes::ball` with a `transom::math::vec3`. The header can
// use GLSL's vectors, square matrices and common functions, but no swizzle of several components.
#ifndef TRANSOM_MATH_H
#define TRANSOM_MATH_H

#ifdef __cplusplus

#include <transom/math/functions.hpp>

// The functions sit inside transom::math, where its `abs` and `min` hide the C library's.
#define TRANSOM_MATH_BEGIN(name)                                                                   \
    namespace transom::math::name##_functions {}                                                   \
    namespace name {                                                                               \
    using namespace ::transom::math::name##_functions;                                             \
    }                                                                                              \
    namespace transom::math::name##_functions {
#define TRANSOM_MATH_END }
#define TRANSOM_FUNCTION TRANSOM_DETAIL_ANYWHERE inline
#define TRANSOM_INOUT(type) type& // NOLINT(bugprone-macro-parentheses)

#else

#define TRANSOM_MATH_BEGIN(name)
#define TRANSOM_MATH_END
#define TRANSOM_FUNCTION
#define TRANSOM_INOUT(type) inout type

#endif
#endif
