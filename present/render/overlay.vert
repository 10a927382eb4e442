#version 460
#extension GL_GOOGLE_include_directive : require
#include "overlay.glsl"

layout(location = 0) out vec2 texel;
layout(location = 1) out vec4 tint;

void main() {
    Vertex vertex = vertices.at[gl_VertexIndex];
    texel = vec2(vertex.u, vertex.v) * atlas_size;
    tint = unpackUnorm4x8(vertex.color);
    gl_Position = vec4(2 * vec2(vertex.x, vertex.y) / target_size - 1, 0, 1);
}
