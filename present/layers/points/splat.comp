// Splats the points of up to a few pixels in radius. See splatter.hpp.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#include "points.glsl"

const uint vertices_of_large = 6;
#include "../common/splatting.glsl"

Projector projector;
Source colors;
float least_alpha = 1;

void begin_splatting() {
    projector = panel_projector();
    colors = draw.colors;
}

void end_splatting() {
    note_alpha(least_alpha);
}

ivec2 corner_in_target() {
    return splatted_part().xy;
}

bool splat(uint index) {
    Point point;
    bool is_drawn = find_point(projector, index, point);
    ivec4 pixels = pixels_in(point.box) - drawn_part.xyxy;
    vec4 paint = is_translucent || color_channels() == 4 ? color_of_point(colors, index) : vec4(1);
    least_alpha = min(least_alpha, mix(1, paint.a, is_drawn));
    if ((variant & is_wide) == 0) {
        is_drawn = is_drawn && all(lessThan(uvec2(pixels.xy), uvec2(drawn_part.zw)));
        claim(is_drawn, pixels.xy, pixels.xy);
        put(is_drawn, pixels.xy, index, point.depth);
        if (is_deposited) {
            deposit(is_drawn, pixels.xy + corner_in_target(), point.depth, paint);
        }
        return false;
    }
    // At the smallest radius, rounding must not leave a point with no pixel.
    pixels.zw = max(pixels.xy, pixels.zw);
    ivec2 first = max(pixels.xy, ivec2(0));
    ivec2 last = min(pixels.zw, drawn_part.zw - 1);
    is_drawn = is_drawn && all(lessThanEqual(first, last));
    bool is_small = (variant & lists_large) == 0 || all(lessThanEqual(last - first, ivec2(2 * largest_splat_radius)));
    claim(is_drawn && is_small, first, last);
    ivec2 at = first;
    for (bool has_more = is_drawn && is_small; has_more;) {
        float depth;
        vec3 normal;
        bool is_covered = covers(projector, point, at + drawn_part.xy + 0.5, depth, normal);
        put(is_covered, at, index, depth);
        if (is_deposited) {
            deposit(is_covered, at + corner_in_target(), depth, shaded(point, paint, normal));
        }
        at = mix(at + ivec2(1, 0), ivec2(first.x, at.y + 1), bvec2(at.x == last.x));
        has_more = at.y <= last.y;
    }
    return is_drawn && !is_small;
}
