#version 460
#extension GL_GOOGLE_include_directive : require
#include "mesh.glsl"

// In the camera's space.
layout(location = 0) out vec3 seen;
layout(location = 1) out vec3 normal;
// Its alpha is above zero in every triangle that has a corner with no finite position.
layout(location = 2) out vec4 vertex_color;
// Two of the barycentric coordinates.
layout(location = 3) out vec2 weights;
layout(location = 4) flat out uvec3 corners;

void main() {
    uint which = uint(gl_VertexIndex) % 3;
    // An indexed draw shares its vertices, which then know nothing of their triangles.
    corners = (variant & is_indexed) != 0 ? uvec3(gl_VertexIndex) : corners_of(uint(gl_VertexIndex) / 3);
    uint vertex = min(corners[which], draw.positions.count - 1);
    vec3 position = read_position(vertex);
    vertex_color = vec4(color_of(find_scale(), vertex), all_finite(position) && are_live(corners) ? 0 : 1);
    position = all_finite(position) ? position : vec3(0);
    seen = (draw.view * vec4(position, 1)).xyz;
    normal = vec3(0);
    if ((variant & is_smooth) != 0) {
        Normal sum = normal_of(vertex);
        normal = vec3(sum.sums[0], sum.sums[1], sum.sums[2]);
        normal = mat3(draw.view) * normal / max(length(normal), 1);
    }
    weights = vec2(which == 0, which == 1);
    gl_Position = are_live(corners) ? draw.view_projection * vec4(position, 1) : vec4(2, 2, 2, 1);
}
