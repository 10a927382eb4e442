#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/data.glsl"

layout(location = 0) in vec3 where;
layout(location = 1) in vec3 tint;
layout(location = 2) flat in uvec2 ends;
layout(location = 0) out vec4 colour;

void main() {
    float past_an_end = where.x - clamp(where.x, 0, where.z);
    if (past_an_end != 0 && length(vec2(past_an_end, where.y)) > 1) {
        discard;
    }
    colour = picking ? index_as_colour(2 * where.x < where.z ? ends.x : ends.y) : vec4(tint, 1);
}
