// Two triangles for each segment, a little longer than it, so that its ends can be round.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/colours.glsl"

// In half widths: along the segment from its start, across it, and its length.
layout(location = 0) out vec3 where;
layout(location = 1) out vec3 tint;
layout(location = 2) flat out uvec2 ends;

// own[0].x: half the width, in pixels. grid.x: the positions of one line.

void main() {
    uint segment = uint(gl_VertexIndex) / 6;
    uint which = uint(gl_VertexIndex) % 6;
    uint end = 0x32u >> which & 1u;
    float side = 2 * float(0x2cu >> which & 1u) - 1;
    ends = components_in(index_format) > 0 ? uvec2(read_index(segment, 0), read_index(segment, 1))
                                           : segment + segment / (grid.x - 1) + uvec2(0, 1);
    vec3 from = place_of(ends.x);
    vec3 to = place_of(ends.y);
    vec4 a = view_projection * vec4(from, 1);
    vec4 b = view_projection * vec4(to, 1);
    bool is_drawn = max(ends.x, ends.y) < places.count && all_finite(from) && all_finite(to) && max(a.z, b.z) > 0;
    // Only what lies beyond the near plane has a place on the screen.
    vec4 on_plane = mix(a, b, a.z / (a.z - b.z));
    a = a.z < 0 ? on_plane : a;
    b = b.z < 0 ? on_plane : b;

    vec2 start = a.xy / a.w * viewport.zw / 2;
    vec2 run = b.xy / b.w * viewport.zw / 2 - start;
    float span = length(run);
    vec2 along = span > 1e-6 ? run / span : vec2(1, 0);
    float reach = max(own[0].x, picking ? 3 * pixel_scale : 0.5);
    where = vec3(end == 0 ? -reach : span + reach, side * reach, span) / reach;
    tint = colour_of(find_range(), ends[end]);
    vec2 pixel = start + reach * (where.x * along + side * vec2(-along.y, along.x));
    gl_Position = is_drawn ? vec4(2 * pixel / viewport.zw, max(end == 0 ? a.z / a.w : b.z / b.w, 0), 1) : vec4(2, 2, 2, 1);
}
