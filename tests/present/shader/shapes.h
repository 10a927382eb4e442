// Every part of <transom/math.h>, for each compiler. `probe` has `probes` results.
#pragma once
#include <transom/math.h>

TRANSOM_MATH_BEGIN(shapes)

const int probes = 16;

TRANSOM_FUNCTION void twist(TRANSOM_INOUT(vec3) p, float angle) {
    p = mat3(cos(angle), sin(angle), 0, -sin(angle), cos(angle), 0, 0, 0, 1) * p;
}

TRANSOM_FUNCTION vec3 probe(int which, vec3 p) {
    vec3 q = vec3(p.z, vec2(p)) * 0.5 + 0.25;
    mat3 m = mat3(p, q, cross(p, q)) * transpose(mat3(q, p, vec3(1))) * mat3(2.0);
    uvec3 hash = (((uvec3(abs(p) * 64.0) * 747796405U ^ 12345U) >> 20U) & 1023U) | 1U;
    switch (which) {
    case 0:
        return sin(p) + cos(q) * tan(q / 2.0);
    case 1:
        return asin(p / 3.0) + acos(q / 2.0) - atan(p) + atan(p, q);
    case 2:
        return sinh(p) + cosh(q) + tanh(p) + radians(p) + degrees(q) / 100.0;
    case 3:
        return exp(p) + log(abs(q) + 1.0) + exp2(q) + log2(p * p + 1.0);
    case 4:
        return sqrt(abs(p)) + inversesqrt(q * q + 1.0) + pow(abs(p) + 0.5, q);
    case 5:
        return floor(p) + 2.0 * ceil(q) + 4.0 * trunc(p) + 8.0 * round(q) + fract(-p);
    case 6:
        return sign(p) * mod(p, 0.75) + mod(q, vec3(0.3, 0.4, -0.5)) + step(0.1, p);
    case 7:
        return min(p, q) + 2.0 * max(p, 0.5) + clamp(q, -0.25, 0.5);
    case 8:
        return mix(p, q, 0.3) + mix(p, q, p) + smoothstep(-1.0, 1.0, p);
    case 9:
        return vec3(dot(p, q), length(p), distance(vec4(p, 1), vec4(2, q)));
    case 10:
        return reflect(p, normalize(q)) + asinh(p) + acosh(p * p + 1.5) + atanh(q / 2.0) +
               length(p.x);
    case 11:
        return (m * 0.5 * p + q * (m + 0.25 * m)) / 64.0;
    case 12:
        twist(p, q.x);
        return p;
    case 13:
        return vec3(hash % 7U) + vec3((ivec3(p * 3.0) << 1) - 1);
    case 14:
        q *= p;
        q[1] += 2.0F;
        q /= 3.0;
        return q;
    default:
        // NOLINTBEGIN(bugprone-*): integers must divide as integers in both languages.
        return vec3(abs(p.x) + max(p.y, 0.0) + abs(-3) / 2, clamp(p.z * 2.0, 0.0, 1.0),
                    smoothstep(0, 2, p.x) + min(which, 3) / 2);
        // NOLINTEND(bugprone-*)
    }
}

TRANSOM_MATH_END
