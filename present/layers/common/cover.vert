// One triangle over the viewport, for a fragment shader that shows the scratch buffer.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "data.glsl"

// The scissor's corner in the target, and its size.
layout(location = 0) flat out ivec4 drawn_part;

void main() {
    drawn_part = ivec4(ivec2(draw.viewport.xy) + draw.scissor.xy, draw.scissor.zw);
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
}
