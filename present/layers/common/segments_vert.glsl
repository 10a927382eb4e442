// Two triangles for each segment, a little longer than it, so that its ends can be round.
// The layer's `Parameters` have a `half_width` in pixels.
#include "colors.glsl"

// In half widths: along the segment from its start, across it, and its length.
layout(location = 0) out vec3 where;
layout(location = 1) out vec4 vertex_color;
layout(location = 2) flat out uvec2 elements;
// For a translucent segment that goes on from the one before: where that starts, in the same
// coordinates, and then 1.
layout(location = 3) flat out vec3 before;

// The layer defines these. A vertex's element is what has its colour, and is hovered.
uvec2 ends_of(uint segment);
uint count_vertices();
vec3 position_of(uint vertex);
uint element_of(uint vertex);

// How far a point in clip space lies inside each side of a guard band round the panel. Beyond that,
// a float could not place a pixel.
vec4 inside_band(vec4 clip) {
    return 256 * clip.w + vec4(clip.xy, -clip.xy);
}

// The share of a segment, from its other end on, that is left when this end is cut off at the near
// plane and the guard band. Negative if nothing is.
float share_kept(vec4 end, vec4 other) {
    vec4 at_end = inside_band(end);
    vec4 at_other = inside_band(other);
    vec4 shares = mix(vec4(1), at_other / (at_other - at_end), lessThan(at_end, vec4(0)));
    return min(min(min(shares.x, shares.y), min(shares.z, shares.w)), mix(1.0, (other.w - other.z) / ((other.w - other.z) - (end.w - end.z)), end.z > end.w));
}

void main() {
    uint segment = uint(gl_VertexIndex) / 6;
    uint which = uint(gl_VertexIndex) % 6;
    uint end = uint(square_corner(which).x);
    float side = 2 * square_corner(which).y - 1;
    uvec2 ends = ends_of(segment);
    elements = uvec2(element_of(ends.x), element_of(ends.y));
    vec3 from = placed(position_of(ends.x));
    vec3 to = placed(position_of(ends.y));
    vec4 a = draw.view_projection * vec4(from, 1);
    vec4 b = draw.view_projection * vec4(to, 1);
    bool is_drawn = max(ends.x, ends.y) < count_vertices() && all_finite(from) && all_finite(to);
    vec2 kept = vec2(share_kept(a, b), share_kept(b, a));
    if ((layer_flags & is_clipped) != 0) {
        vec2 past = vec2(dot(draw.clip_plane, vec4(from, 1)), dot(draw.clip_plane, vec4(to, 1)));
        kept = mix(kept, min(kept, past.yx / (past.yx - past)), greaterThan(past, vec2(0)));
        is_drawn = is_drawn && min(past.x, past.y) <= 0;
    }
    is_drawn = is_drawn && min(kept.x, kept.y) >= 0 && kept.x + kept.y >= 1;
    // Each cut starts from the other end, as its own may be very far away.
    precise vec4 cut_a = b + (a - b) * kept.x;
    precise vec4 cut_b = a + (b - a) * kept.y;
    a = mix(a, cut_a, bvec4(kept.x < 1));
    b = mix(b, cut_b, bvec4(kept.y < 1));

    vec2 start = a.xy / a.w * draw.viewport.zw / 2;
    vec2 run = b.xy / b.w * draw.viewport.zw / 2 - start;
    float span = length(run);
    vec2 along = span > 1e-6 ? run / span : vec2(1, 0);
    float reach = max(parameters.half_width, 0.5);
    where = vec3(end == 0 ? -reach : span + reach, side * reach, span) / reach;
    before = vec3(0);
    if ((pass_flags & pass_is_translucent) != 0) {
        uvec2 earlier = ends_of(max(segment, 1) - 1);
        vec3 position = placed(position_of(earlier.x));
        vec4 clip = draw.view_projection * vec4(position, 1);
        vec2 back = (clip.xy / clip.w * draw.viewport.zw / 2 - start) / reach;
        bool is_joined = segment > 0 && earlier.y == ends.x && earlier.x < count_vertices() && all_finite(position) && clip.z <= clip.w && kept.x >= 1;
        before = is_joined ? vec3(dot(back, along), dot(back, vec2(-along.y, along.x)), 1) : before;
    }
    ColorScale scale = find_scale();
    vertex_color = color_of(scale, elements[end]);
    if (kept[end] < 1) {
        vertex_color = mix(color_of(scale, elements[1 - end]), vertex_color, kept[end]);
    }
    vec2 pixel = start + reach * (where.x * along + side * vec2(-along.y, along.x));
    float depth = end == 0 ? a.z / a.w : b.z / b.w;
    // It stands out from a surface that it lies on by its own width.
    gl_Position = is_drawn ? vec4(2 * pixel / draw.viewport.zw, depth < 0 ? depth : nearer_by(depth, 2 * reach), 1) : nowhere;
}
