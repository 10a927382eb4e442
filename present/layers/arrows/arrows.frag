#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/translucency.glsl"

layout(location = 0) flat in vec4 vertex_color;
layout(location = 1) flat in uvec2 vertex_id;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

void main() {
    vec4 own = vertex_color;
    if (!place_fragment(true, gl_FragCoord.xy, gl_FragCoord.z, own)) {
        discard;
    }
    color = own;
    id = vertex_id;
}
