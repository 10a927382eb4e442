// Two triangles over all that has been splatted.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "../common/data.glsl"
#include "../common/splats.glsl"

void main() {
    gl_Position = cover_corner(gl_VertexIndex);
}
