// One triangle over the viewport.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "colours.glsl"

layout(location = 0) flat out vec2 range;

void main() {
    range = find_range();
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
}
