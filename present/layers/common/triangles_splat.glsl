// Rasterises small triangles, by the rules of the device's own rasteriser: corners are rounded to
// subpixels, and a pixel whose centre lies on an edge belongs to the triangle below or right of it.
const uint vertices_of_large = 3;
#include "splatting.glsl"

// A triangle is small if the box round it has no more pixels along a side, and in all.
const float longest_small_side = 32;
const float largest_small_box = 128;

mat4 to_clip;
vec4 clip_plane;
vec2 half_panel;
float subpixels;
float wire_reach;

void begin_splatting() {
    begin_faces();
    clip_plane = draw.clip_plane;
    to_clip = draw.view_projection;
    subpixels = draw.splatting.subpixels;
    half_panel = draw.viewport.zw / 2 * subpixels;
    wire_reach = wire_half_width() * subpixels;
}

void end_splatting() {}

bool splat(uint triangle) {
    Face face = face_of(triangle);
    // A component for each corner.
    vec3 xs = vec3(0);
    vec3 ys = vec3(0);
    vec3 depths = vec3(0);
    // How far each lies past the clip plane, over its w, which is linear on the screen.
    vec3 excesses = vec3(0);
    bool is_known = true;
    bool leaves_depths = false;
    // Whether all corners lie left of, above, right of and below the panel, and before the near plane.
    bvec4 are_outside = bvec4(true);
    bool are_too_near = true;
    for (uint which = 0; which < 3; ++which) {
        vec3 position;
        bool has_place = find_place(face, which, position);
        position = placed(face, position);
        vec4 clip = clip_of(to_clip, position);
        excesses = vec3(excesses.yz, dot(clip_plane, vec4(position, 1)) / abs(clip.w));
        vec2 steps = in_subpixels(clip, half_panel);
        xs = vec3(xs.yz, steps.x);
        ys = vec3(ys.yz, steps.y);
        depths = vec3(depths.yz, clip.z * (1 / clip.w));
        is_known = is_known && has_place;
        leaves_depths = leaves_depths || clip.z > clip.w || clip.z < 0;
        are_too_near = are_too_near && clip.z > clip.w;
        are_outside = mix(bvec4(false), greaterThan(vec4(-clip.xy, clip.xy), clip.wwww), are_outside);
    }
    vec2 least = vec2(min(min(xs.x, xs.y), xs.z), min(min(ys.x, ys.y), ys.z)) / subpixels;
    vec2 greatest = vec2(max(max(xs.x, xs.y), xs.z), max(max(ys.x, ys.y), ys.z)) / subpixels;
    vec2 sides = greatest - least;
    bool may_be_cut = (layer_flags & is_clipped) != 0 && (face.traits & is_cap) == 0;
    bool is_seen = is_known && !(may_be_cut && all(greaterThan(excesses, vec3(0)))) && !are_too_near && !any(are_outside);
    bool is_small = !leaves_depths && max(sides.x, sides.y) <= longest_small_side && sides.x * sides.y <= largest_small_box;

    ivec2 first = max(ivec2(ceil(least - 0.5)) - drawn_part.xy, ivec2(0));
    ivec2 last = min(ivec2(floor(greatest - 0.5)) - drawn_part.xy, drawn_part.zw - 1);
    // From the first pixel's centre, so that products have room.
    int pitch = int(subpixels);
    ivec2 centre = (first + drawn_part.xy) * pitch + pitch / 2;
    ivec3 across = ivec3(xs) - centre.x;
    ivec3 down = ivec3(ys) - centre.y;
    // A corner's weight is twice the area between the pixel and the opposite edge.
    ivec3 weights = across.yzx * down.zxy - across.zxy * down.yzx;
    int area = weights.x + weights.y + weights.z;
    int facing = area >> 31 | 1;
    ivec3 per_column = (down.yzx - down.zxy) * facing;
    ivec3 per_row = (across.zxy - across.yzx) * facing;
    weights *= facing;
    ivec3 least_weights = ivec3(lessThanEqual(per_column * 65536 + per_row, ivec3(0)));
    vec3 wire_weights = wire_reach * sqrt(vec3(per_column * per_column + per_row * per_row));
    wire_weights = mix(wire_weights, vec3(-1), bvec3(face.traits & uvec3(1, 2, 4)));
    per_column *= pitch;
    per_row *= pitch;
    vec2 rises = (depths.yz - depths.x) / float(area * facing);

    bool is_drawn = is_seen && is_small && area != 0 && all(lessThanEqual(first, last));
    claim(is_drawn, first, last);
    ivec2 at = first;
    ivec3 row_weights = weights;
    for (bool has_more = is_drawn; has_more;) {
        bool is_covered = all(greaterThanEqual(weights, least_weights));
        if ((variant & wires_only) != 0) {
            is_covered = is_covered && any(lessThanEqual(vec3(weights), wire_weights));
        }
        is_covered = is_covered && !(may_be_cut && dot(excesses, vec3(weights)) > 0);
        put(is_covered, at, triangle, depths.x + dot(rises, vec2(weights.yz)));
        bool ends_row = at.x == last.x;
        row_weights += mix(ivec3(0), per_row, bvec3(ends_row));
        weights = mix(weights + per_column, row_weights, bvec3(ends_row));
        at = mix(at + ivec2(1, 0), ivec2(first.x, at.y + 1), bvec2(ends_row));
        has_more = at.y <= last.y;
    }
    return is_seen && !is_small;
}
