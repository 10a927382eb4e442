// Both the kernel and star.vert include this: <transom/math.h> makes it valid C++ and valid GLSL.
#pragma once
#include <transom/math.h>

TRANSOM_MATH_BEGIN(orbit)

// The speed at which a star circles the centre.
TRANSOM_FUNCTION float circular_speed(float radius) {
    return 0.5f * radius / sqrt(radius * radius + 0.02f);
}

// A star's position on an oval orbit. Larger ovals turn further, which makes the spiral arms.
TRANSOM_FUNCTION vec3 place(float radius, float angle, float height) {
    vec2 oval = radius * vec2(cos(angle), 0.72f * sin(angle));
    float twist = 5.5f * radius;
    vec2 turned = mat2(cos(twist), sin(twist), -sin(twist), cos(twist)) * oval;
    return vec3(turned.x, height, turned.y);
}

TRANSOM_MATH_END
