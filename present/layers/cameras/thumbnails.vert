// Two triangles for each camera's picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/data.glsl"

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 position;
layout(location = 2) flat out uint camera;

vec4 point_of_frustum(uint which) {
    return uintBitsToFloat(load_words(advance(parameters.points_address, camera * frustum_points + which, 16), 4));
}

void main() {
    camera = uint(gl_VertexIndex) / 6;
    uv = square_corner(uint(gl_VertexIndex) % 6);
    position = placed(point_of_frustum(uint(uv.y == 0 ? 1 + uv.x : 4 - uv.x)).xyz);
    gl_Position = point_of_frustum(0).w == 1 ? draw.view_projection * vec4(position, 1) : nowhere;
}
