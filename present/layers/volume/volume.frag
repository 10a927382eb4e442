#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "parameters.h"
#include "../common/data.glsl"
#include "pixels.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

void main() {
    Drawn drawn = drawn_at(clamp(ivec2(gl_FragCoord.xy) - trace.part.xy, ivec2(0), trace.part.zw - 1));
    id = drawn.id;
    if (drawn.id.x == no_element) {
        discard;
    }
    color = color_of_bytes(drawn.color);
    gl_FragDepth = drawn.depth;
}
