// One square for each star, facing the camera. Edit and save while the example runs.
#version 460
#include <transom/view.glsl>
#include <transom/structs.glsl> // Declares struct Star, generated from the C++ struct.
#include "orbit.h"

layout(scalar) readonly buffer Stars {
    Star stars[];
};

// Each member becomes a parameter, which the program can set and the viewer shows as a widget.
uniform Look {
    float size;
    float glow;
    vec3 inner_color;
    vec3 outer_color;
};

layout(location = 0) out vec2 corner;
layout(location = 1) out vec3 light;

void main() {
    Star star = stars[gl_InstanceIndex];
    corner = 2 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1;
    // The kernel uses this function too. The slow stars near the centre get the inner colour.
    float outwards = pow(circular_speed(length(star.position)) / circular_speed(1.2), 4);
    light = glow * star.brightness * mix(inner_color, outer_color, outwards);
    vec4 seen = transom.view * vec4(star.position, 1);
    gl_Position = transom.projection * (seen + vec4(size * corner, 0, 0));
}
