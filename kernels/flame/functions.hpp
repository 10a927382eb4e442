// Functions that move and colour a point. The non-linear ones are variations from Draves and
// Reckase, "The Fractal Flame Algorithm".
#pragma once

#include "kernels/flame/compose.hpp"

#include <cmath>

namespace kernels::flame {

/// Within 1e-5 for angles of a few turns. Calling sinf would keep the host from vectorising.
KERNEL_FUNCTION inline float sine(float angle) {
#ifdef KERNELS_ON_DEVICE
    return __sinf(angle);
#else
    constexpr float pi = 3.14159265f;
    const float turns = angle / (2 * pi) - 0.25f;
    const float a = pi * (0.5f - 2 * fabsf(turns - rintf(turns)));
    const float aa = a * a;
    return a * (1 + aa * (-1.0f / 6 + aa * (1.0f / 120 + aa * (-1.0f / 5040 + aa / 362880))));
#endif
}

KERNEL_FUNCTION inline float cosine(float angle) {
    return sine(angle + 1.57079633f);
}

KERNEL_FUNCTION inline Point moved(Point point, float x, float y) {
    point.x = x;
    point.y = y;
    return point;
}

KERNEL_FUNCTION inline Point scaled(Point point, float factor) {
    return moved(point, factor * point.x, factor * point.y);
}

/// Never zero, so that one can divide by it.
KERNEL_FUNCTION inline float radius_squared(Point point) {
    return point.x * point.x + point.y * point.y + 1e-12f;
}

/// To (xx x + xy y + x0, yx x + yy y + y0).
struct Affine {
    float xx, xy, x0;
    float yx, yy, y0;

    KERNEL_FUNCTION Point operator()(Point p) const {
        return moved(p, xx * p.x + xy * p.y + x0, yx * p.x + yy * p.y + y0);
    }
};

/// Scales, turns anticlockwise by degrees, and shifts.
inline Affine similarity(float scale, float degrees, float x, float y) {
    const float c = scale * std::cos(degrees * 0.017453293f);
    const float s = scale * std::sin(degrees * 0.017453293f);
    return {c, -s, x, s, c, y};
}

/// Takes the point's colour part of the way to this one.
struct Tint {
    float red, green, blue;
    float share = 0.5f;

    KERNEL_FUNCTION Point operator()(Point p) const {
        p.red += share * (red - p.red);
        p.green += share * (green - p.green);
        p.blue += share * (blue - p.blue);
        return p;
    }
};

struct Linear {
    KERNEL_FUNCTION Point operator()(Point p) const { return p; }
};

struct Sinusoidal {
    KERNEL_FUNCTION Point operator()(Point p) const { return moved(p, sine(p.x), sine(p.y)); }
};

struct Spherical {
    KERNEL_FUNCTION Point operator()(Point p) const { return scaled(p, 1 / radius_squared(p)); }
};

struct Swirl {
    float twist;

    KERNEL_FUNCTION Point operator()(Point p) const {
        const float s = sine(twist * radius_squared(p));
        const float c = cosine(twist * radius_squared(p));
        return moved(p, p.x * c - p.y * s, p.x * s + p.y * c);
    }
};

struct Horseshoe {
    KERNEL_FUNCTION Point operator()(Point p) const {
        return scaled(moved(p, p.x * p.x - p.y * p.y, 2 * p.x * p.y), 1 / sqrtf(radius_squared(p)));
    }
};

struct Bubble {
    KERNEL_FUNCTION Point operator()(Point p) const {
        return scaled(p, 4 / (radius_squared(p) + 4));
    }
};

struct Eyefish {
    KERNEL_FUNCTION Point operator()(Point p) const {
        return scaled(p, 2 / (sqrtf(radius_squared(p)) + 1));
    }
};

/// Either square root of x + iy.
struct Julia {
    KERNEL_FUNCTION Point operator()(Point p) const {
        const float radius = sqrtf(radius_squared(p));
        const float x = sqrtf(fabsf(radius + p.x) / 2);
        const float y = copysignf(sqrtf(fabsf(radius - p.x) / 2), p.y);
        return scaled(moved(p, x, y), p.chance < 0.5f ? -1.0f : 1.0f);
    }
};

} // namespace kernels::flame
