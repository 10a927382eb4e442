// Two triangles for each point that is not splatted.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "points.glsl"
#include "../common/splats.glsl"

// The `Point`, without its box.
layout(location = 0) flat out vec4 on_screen;
layout(location = 1) flat out vec4 ball;
layout(location = 2) flat out vec4 paint;
layout(location = 3) flat out uint index;

void main() {
    index = uint(gl_VertexIndex) / 6;
    if ((variant & is_splatted) != 0) {
        index = large_primitive(gl_InstanceIndex - 1, index);
    }
    Projector projector = panel_projector();
    Point point;
    bool is_drawn = find_point(projector, index, point);
    on_screen = vec4(point.centre, point.radius, point.depth);
    ball = point.ball;
    paint = color_of_point(draw.colors, index);
    // Whole pixels, so that it covers what splat.comp would, however coarsely the rasteriser rounds.
    ivec4 pixels = pixels_in(point.box);
    vec2 edge = mix(vec2(pixels.xy), vec2(max(pixels.xy, pixels.zw) + 1), square_corner(uint(gl_VertexIndex) % 6));
    // No part of it is nearer than this, which lets hidden points skip the fragment shader.
    float front = depth_at(min(ball.z + ball.w, mix(-draw.projection[3][2], 0, projector.is_flat)));
    gl_Position = is_drawn ? vec4(2 * min(edge / draw.viewport.zw, 1) - 1, clamp((variant & as_spheres) != 0 ? front : point.depth, 0, 1), 1) : nowhere;
}
