// One triangle over the viewport.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "colours.glsl"

layout(location = 0) flat out vec2 range;
// The window's corner in the target, and its size.
layout(location = 1) flat out ivec4 drawn_part;

void main() {
    range = find_range();
    drawn_part = ivec4(ivec2(viewport.xy) + window.xy, window.zw);
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
}
