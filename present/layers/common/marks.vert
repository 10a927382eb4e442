// Marks the elements that measure.comp has listed, on top of their layer, so that they show however
// small or hidden they are.
//
// A NaN or an infinity gets the pixel that covers its middle, and a voxel also its cube. A stray gets
// an arrowhead at the panel's edge, which points to it.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "colors.glsl"
#include "grid.glsl"

layout(location = 0) flat out vec4 vertex_color;
layout(location = 1) flat out uvec2 vertex_id;

const vec3 stray_color = vec3(1, 0.55, 0);

// A cell of a surface that has no height lies as high as a neighbour, or else halfway up.
float height_near(uvec2 cell) {
    ColorScale scale = find_scale();
    float height = 0.5;
    for (int side = 0; side < 4; ++side) {
        uvec2 at = min(cell + uvec2(ivec2(side < 2, side >= 2) * (side % 2 * 2 - 1)), draw.grid.xy - 1);
        float above = offsets_in(scale.start, read_values(at.y * draw.grid.x + at.x)).x;
        height = is_finite(above) && distance(vec2(at), vec2(cell)) < 2 ? clamp(fraction_in(scale, above), -4, 5) : height;
    }
    return height;
}

// A mark keeps to its own pixel in every sample, so that antialiasing does not fade it.
vec4 unshifted(vec4 clip) {
    return vec4(clip.xy - draw.jitter * clip.w, clip.zw);
}

// A point of an element, in clip space, or zero if it has none. `within` runs from 0 to 1 across a cell.
vec4 place_of(uint index, vec3 within) {
    if (position_format.components > 0) {
        uint vertex = vertex_of(index);
        vec3 position = placed(read_far_position(vertex));
        return vertex < draw.positions.count && all_finite(position) && !is_cut_away(draw.clip_plane, position) ? draw.view_projection * vec4(position, 1) : vec4(0);
    }
    uint pitch = max(draw.row_pitch, draw.grid.x);
    uvec3 cell = uvec3(index % pitch, index / pitch % draw.grid.y, index / pitch / draw.grid.y);
    within.z = variant == marks_heights ? height_near(cell.xy) : within.z;
    // A mark for a voxel that is in no slice would seem to be in one.
    bool is_shown = variant != marks_sliced_voxels || any(equal(ivec3(cell), draw.slices.xyz));
    vec3 low;
    vec3 high;
    knots_from(2 * ivec3(cell), low, high);
    // A mark in the middle is on the value's centre, which for a node need not be halfway.
    vec3 place = mix(mix(low, high, within), knots_at(2 * ivec3(cell) + 1), equal(within, vec3(0.5)));
    uint columns = max(draw.picture_columns, 1);
    place.xy += vec2(cell.z % columns, cell.z / columns) * draw.picture_pitch;
    vec4 middle = draw.clip_to_local * draw.grid_to_clip * vec4((low.xy + high.xy) / 2, variant == marks_heights ? place.z : (low.z + high.z) / 2, 1);
    return is_shown && !is_cut_away(draw.clip_plane, middle.xyz / middle.w) ? draw.grid_to_clip * vec4(place, 1) : vec4(0);
}

vec4 at_pixel(vec2 pixel) {
    return vec4(2 * pixel / draw.viewport.zw - 1, 1, 1);
}

vec4 mark_value(uint index, uint which) {
    vec2 corner = square_corner(which % 6);
    if (which >= 6) {
        uint face = which / 6 - 1;
        vec3 within = vec3(face % 2, corner);
        vec4 clip = place_of(index, face < 2 ? within.xyz : face < 4 ? within.zxy : within.yzx);
        vertex_id = element_id(index, clip.z / clip.w);
        return vec4(clip.xy, max(clip.z, clip.w), clip.w);
    }
    vec4 clip = unshifted(place_of(index, vec3(0.5)));
    vertex_id = element_id(index, clip.z / clip.w);
    bool is_seen = clip.w > 0 && clip.z <= clip.w && max(abs(clip.x), abs(clip.y)) <= clip.w;
    return is_seen ? at_pixel(floor((clip.xy / clip.w + 1) * draw.viewport.zw / 2) + corner) : nowhere;
}

// The first triangle is a dark outline for the second.
vec4 mark_stray(uint index, uint which) {
    vec4 clip = unshifted(place_of(index, vec3(0)));
    float aside = max(abs(clip.x), abs(clip.y));
    // One that is straight ahead may lie beyond an orthographic far plane, and is marked where it would be.
    bool is_ahead = clip.w > 0 && aside <= clip.w;
    if (draw.measuring.shows_strays == 0 || clip == vec4(0) || (is_ahead && clip.z >= 0 && clip.z < clip.w)) {
        return nowhere;
    }
    vec2 tip = (is_ahead ? clip.xy / clip.w : aside > 0 ? clip.xy / aside : vec2(0, 1)) * draw.viewport.zw / 2;
    vec2 outwards = dot(tip, tip) > 1 ? normalize(tip) : vec2(0, 1);
    // Back from the tip, and aside.
    vec3 shape = which < 3 ? vec3(0, 16, 10) : vec3(2.5, 14.5, 7.5);
    vec2 corner = (which % 3 == 0 ? vec2(shape.x, 0) : shape.yz * vec2(1, which % 3 == 1 ? 1 : -1)) * draw.pixel_scale;
    vertex_id = element_id(index, 0);
    vertex_color = vec4(which < 3 ? vec3(0) : stray_color, 1);
    return at_pixel(draw.viewport.zw / 2 + tip - corner.x * outwards + corner.y * vec2(-outwards.y, outwards.x)) + vec4(draw.jitter, 0, 0);
}

void main() {
    begin_grid();
    StatsBuffer found = StatsBuffer(draw.stats_address);
    uint mark = uint(gl_VertexIndex) / draw.measuring.vertices_per_mark;
    uint which = uint(gl_VertexIndex) % draw.measuring.vertices_per_mark;
    // NaNs come last, and so lie on top.
    uint strays = found.stats.marked[stray_list];
    uint infinities = found.stats.marked[infinity_list];
    uint list = mark < strays ? stray_list : mark < strays + infinities ? infinity_list : nan_list;
    uint place = mark - (list == stray_list ? 0 : list == infinity_list ? strays : strays + infinities);
    uint index = Word(advance(draw.measuring.lists[list].xy, place, 4)).bits;
    vertex_color = vec4(list == nan_list ? nan_color : infinity_color, 1);
    gl_Position = position_format.components > 0 && list == stray_list ? mark_stray(index, which) : mark_value(index, which);
}
