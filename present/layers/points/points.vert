// Two triangles for each point that was not splatted.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "points.glsl"

// From -1 to 1 across a round point, and zero all over a speck.
layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec4 vertex_color;
// The centre's z in the camera's space, and the radius in the world, which is zero for a speck.
layout(location = 2) flat out vec2 ball;

void main() {
    uint index = uint(gl_VertexIndex) / 6;
    uint which = uint(gl_VertexIndex) % 6;
    vec2 side = 2 * vec2(0x32u >> which & 1u, 0x2cu >> which & 1u) - 1;
    Point point;
    vec3 position = read_position(index);
    bool is_drawn = find_point(panel_projector(), position, index, point) && point.radius > parameters.splatted_radius;
    corner = point.radius > speck_radius ? side : vec2(0);
    vertex_color = picking ? index_as_color(index) : vec4(color_of(find_scale(), index), 1);
    ball = vec2((draw.view * vec4(position, 1)).z, point.radius > speck_radius ? point.radius * point.w / draw.focal : 0);
    // A speck covers the pixels that splat.comp gives it, however coarsely the rasteriser rounds.
    vec2 edge = point.centre + side * point.radius;
    edge = point.radius > speck_radius ? edge : ceil(edge - 0.5);
    gl_Position = is_drawn ? vec4(2 * edge / draw.viewport.zw - 1, point.depth, 1)
                           : vec4(2, 2, 2, 1);
}
