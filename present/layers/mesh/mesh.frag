#version 460
#extension GL_GOOGLE_include_directive : require
#include "mesh.glsl"

layout(location = 0) in vec3 seen;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec2 weights;
layout(location = 4) flat in uvec3 corners;
layout(location = 0) out vec4 color;

void main() {
    vec3 all_weights = vec3(weights, 1 - weights.x - weights.y);
    vec3 across = dFdx(all_weights);
    vec3 down = dFdy(all_weights);
    vec3 from_edges = all_weights * inversesqrt(max(across * across + down * down, 1e-20));
    float on_wire = clamp(parameters.wire_half_width + 0.5 - min(from_edges.x, min(from_edges.y, from_edges.z)), 0, 1);
    float unit = 1 / max(length_of(dFdx(seen)), 1e-30);
    vec3 face = normalize(cross(dFdx(seen) * unit, dFdy(seen) * unit));
    if (vertex_color.a > 0 || ((variant & wires_only) != 0 && on_wire < 0.5)) {
        discard;
    }
    // Where the blended normal strays far from the face's, the edge is a crease.
    bool is_rounded = abs(dot(normal, face)) > 0.85 * length(normal);
    vec3 shade = (variant & is_lit) != 0 ? lit(vertex_color.rgb, is_rounded ? normal : face) : vertex_color.rgb;
    color = vec4((variant & wires_over) != 0 ? mix(shade, 0.25 * shade, on_wire) : shade, 1);
    if (picking) {
        float most = max(all_weights.x, max(all_weights.y, all_weights.z));
        color = index_as_color(most == all_weights.x ? corners.x : most == all_weights.y ? corners.y : corners.z);
    }
}
