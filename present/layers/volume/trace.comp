// Follows one ray for each pixel. `main` clips it to the box, and to the depth that other layers
// have drawn, so that geometry can lie inside the volume. Each mode then makes a `Hit`:
//
//   ray_march   `gather` blends the values from front to back, by the palette's colours and opacities
//   maximum     `find_maximum` keeps the largest
//   isosurface  `find_surface` stops where they cross the level, and lights that by the gradient
//   slices      `find_slice` reads one voxel of the nearest slice
//
// A ray that comes in through the cut of a clip plane ends there, with the voxel's colour. For an
// isosurface that holds only above the level, so that the body looks solid.
//
// A ray ends at an infinite voxel, and passes through NaN. volume.cpp says when a pixel is mixed
// from several dispatches. Where there is translucent geometry, the volume's light is dimmed by the
// fragments in front of it, and it shadows those behind: see render/fragment_buffer.hpp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "cells.glsl"
#include "pixels.glsl"
#include "../common/translucency.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const float nearly_opaque = 0.998;

struct Hit {
    // With its alpha multiplied in.
    vec4 color;
    // Negative if the ray met nothing.
    float distance;
    // In `ray_march` the most that one place has added to the alpha, and in `maximum` the value's
    // fraction of the range.
    float weight;
    // Of a surface or a slice, in the local frame. Any length will do.
    vec3 normal;
};

const Hit no_hit = Hit(vec4(0), -1, unimportant, vec3(0));

// `normalize` overflows in a box of astronomical size.
vec3 direction_of(vec3 vector) {
    return vector / max(length_of(vector), 1e-37);
}

// The ray's direction in the local frame.
vec3 heading;
// Whether it has come in through the cut, and what it meets there.
bool starts_at_cut;
Hit cap;

vec3 local_normal(vec3 in_voxels) {
    return in_voxels * mat3(parameters.to_voxels);
}

Hit at_infinity(float distance) {
    return Hit(vec4(infinity_color, 1), distance, all_important, heading);
}

// Of the voxel at a place, or of the eight round it. Labels have nothing between them.
vec4 color_in(vec3 place, bool interpolates) {
    interpolates = interpolates && range_flags >> labels_shift == 0;
    vec3 at = in_indices(place);
    vec4 sum = vec4(0);
    for (int corner = 0; corner < (interpolates ? 8 : 1); ++corner) {
        ivec3 steps = ivec3(corner) >> ivec3(0, 1, 2) & 1;
        vec3 weights = interpolates ? mix(1 - fract(at), fract(at), bvec3(steps)) : vec3(1);
        sum += weights.x * weights.y * weights.z * paint_of(scale, interpolates ? index_of(ivec3(floor(at)) + steps) : index_at(place));
    }
    return color_of_blend(sum);
}

// `distance` is that of the ray's start or of its end. This and the next leave the colour to `main`.
Hit on_cut(float distance) {
    return index_at(ray.start + distance * ray.along) < voxels.count ? Hit(vec4(0), distance, all_important, draw.clip_plane.xyz) : no_hit;
}

Hit find_slice() {
    Hit hit = no_hit;
    for (int axis = 0; axis < 3; ++axis) {
        vec3 normal = vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
        float position = dot(parameters.slice_positions, normal);
        float distance = (position - dot(ray.start, normal)) * dot(inverse_along, normal);
        uint there = index_at(ray.start + distance * ray.along);
        if (position >= -1 && distance >= 0 && distance <= ray.end && (hit.distance < 0 || distance < hit.distance) && there < voxels.count) {
            hit = Hit(vec4(0), distance, 0, local_normal(normal));
        }
    }
    return hit;
}

vec3 surface_color_at(vec3 place) {
#ifdef SECOND_FIELD
    return color_in(place, true).rgb;
#else
    return color_at(level_fraction);
#endif
}

Hit find_surface() {
    Segment segment = Segment(0, vec4(0), 0);
    float from = 0;
    // The side of the level that the ray is on, or zero where it has no values.
    float side = 0;
    // Two places in the segment with the crossing between them.
    vec2 bracket = vec2(0);
    bool is_found = false;
    bool starts_inside = false;
    while (!is_found && segment.to < ray.end) {
        from = pass_over_bricks(segment.to, 0);
        side = mix(0, side, from == segment.to);
        segment = segment_from(from);
        vec4 places = turns_of(segment.cubic);
        vec4 sides = mix(vec4(-1), vec4(1), greaterThanEqual(values_at(segment.cubic, places), vec4(0)));
        side = mix(side, sides.x, side == 0);
        // Offsets are negated where the level is the low end.
        starts_inside = starts_inside || (from == 0 && is_finite(segment.voxel) && (side > 0) == (level_fraction != 0));
        bvec4 has_crossed = notEqual(sides, vec4(side));
        bracket = mix(mix(mix(places.zw, places.yz, has_crossed.zz), places.xy, has_crossed.yy), vec2(0), has_crossed.xx);
        is_found = from < ray.end && (is_finite(segment.voxel) ? any(has_crossed) : is_infinite(segment.voxel));
        side = mix(0, side, is_finite(segment.voxel));
    }
    for (int halving = 0; halving < 12; ++halving) {
        float middle = (bracket.x + bracket.y) / 2;
        bracket = mix(vec2(bracket.x, middle), vec2(middle, bracket.y), bvec2((values_at(segment.cubic, vec4(middle)).x >= 0) == (side > 0)));
    }
    float distance = mix(from, segment.to, (bracket.x + bracket.y) / 2);
    vec3 slope = gradient_at(ray.start + distance * ray.along);
    vec3 normal = all_finite(slope) && slope != vec3(0) ? local_normal(direction_of(slope)) : heading;
    Hit hit = Hit(vec4(lit(surface_color_at(ray.start + distance * ray.along), mat3(draw.view) * direction_of(normal)), 1), distance, 0, normal);
    starts_at_cut = starts_at_cut && starts_inside;
    return !is_found ? no_hit : is_finite(segment.voxel) ? hit : at_infinity((from + segment.to) / 2);
}

Hit find_maximum(bool meets_geometry) {
    float most = unimportant;
    float distance = -1;
    for (float from = 0; from < ray.end && most < all_important;) {
        from = pass_over_bricks(from, most);
        Segment segment = segment_from(from);
        vec4 places = turns_of(segment.cubic);
        vec4 values = values_at(segment.cubic, places);
        float top = max(max(values.x, values.y), max(values.z, values.w));
        // A place on a face would leave it to rounding which voxel it is in.
        float place = clamp(mix(mix(mix(1, places.z, values.z == top), places.y, values.y == top), 0, values.x == top), 0.01, 0.99);
        top = mix(mix(unimportant, all_important, is_infinite(segment.voxel)), top, is_finite(segment.voxel));
        bool is_greater = from < ray.end && top > most;
        most = mix(most, top, is_greater);
        distance = mix(distance, mix(from, segment.to, place), is_greater);
        from = segment.to;
    }
    float fraction = clamp(fraction_in(scale, most), -1e30, 1e30);
    // Geometry shows through as far as the maximum in front of it is low.
    Hit hit = Hit(vec4(color_at(fraction), 1) * (meets_geometry ? clamp(fraction, 0, 1) : 1), distance, fraction, vec3(0));
    return most == all_important ? at_infinity(distance) : hit;
}

// Goes on to the ray's end. `extinction` is for each unit of its length, and `clearness` the share of
// this stretch's light that gets past the geometry in front of it.
void gather(inout Hit hit, float from, float extinction, float clearness) {
    float detail = parameters.opacity_detail / max(scale.span, 1e-30);
    // Lavapipe ends an invocation's loops after 65,535 turns in all.
    float most_samples = (view_flags & on_cpu) != 0 ? clamp(45000 / (grid.x + grid.y + grid.z) - 4, 1, 32) : 32;
    if (starts_at_cut && from < ray.end) {
        hit = Hit(vec4(cap.color.rgb * clearness, 1), 0, 1, cap.normal);
        starts_at_cut = false;
    }
    while (from < ray.end && hit.color.a < nearly_opaque) {
        from = pass_over_bricks(from, 0);
        Segment segment = segment_from(from);
        bool is_inside = from < ray.end;
        // The faster the values change, the more samples the transfer function needs.
        float change = mix(0, dot(abs(segment.cubic.yzw), vec3(1)), is_finite(segment.voxel));
        float pitch = 1 / clamp(ceil(min(change, 1e8 * scale.span) * detail), 1, most_samples);
        float thickness = mix(0, extinction * (segment.to - from) * pitch, is_finite(segment.voxel));
        bool is_stopped = is_inside && is_infinite(segment.voxel);
        float alpha = hit.color.a;
        for (float place = pitch / 2; place < 1; place += pitch) {
            vec4 entry = palette_entry(mix(0, place_in_palette(values_at(segment.cubic, vec4(place)).x), is_finite(segment.voxel)));
            entry = mix(vec4(entry.rgb, 1 - exp(-entry.a * thickness)), vec4(infinity_color, 1), bvec4(is_stopped));
            hit.color += (1 - hit.color.a) * entry.a * vec4(entry.rgb * clearness, 1);
        }
        hit.distance = mix(hit.distance, (from + segment.to) / 2, hit.color.a - alpha > hit.weight || is_stopped);
        hit.weight = max(hit.weight, mix(hit.color.a - alpha, 1, is_stopped));
        from = segment.to;
    }
}

// Light and opacity from the sums of optical depth, and of colour times that.
vec4 light_of(vec4 sum) {
    return vec4(sum.rgb / max(sum.a, 1e-30), 1) * (1 - exp(-sum.a));
}

// Adds a hit to the pixel's mixture, so that the order of a stretch's dispatches does not matter.
// Returns the pixel's colour so far. `is_chosen` says that the hit's id is now the pixel's.
vec4 mix_in(ivec2 at, Hit hit, float depth, out bool is_chosen) {
    Mixture mixture = mixture_at(at);
    vec4 sum = vec4(0);
    vec4 in_front = vec4(0);
    float most = unimportant;
    if (trace.starts_picture == 0) {
        sum = mixture.sum;
        in_front = vec4(unpackUnorm2x16(mixture.in_front.x), unpackUnorm2x16(mixture.in_front.y));
        most = mixture.weight;
    }
    bool is_hit = hit.distance >= 0;
    vec4 color;
    if (mode == ray_march) {
        if (trace.starts_stretch != 0) {
            in_front += (1 - in_front.a) * light_of(sum);
            sum = vec4(0);
        }
        sum -= trace.share * log(1 - min(hit.color.a, nearly_opaque)) * hit.color / max(hit.color.a, 1e-30);
        hit.weight *= 1 - in_front.a;
        is_chosen = is_hit && hit.weight > most;
        color = in_front + (1 - in_front.a) * light_of(sum);
    } else if (mode == maximum) {
        is_chosen = is_hit && (hit.weight > most || (hit.weight == most && packUnorm4x8(hit.color) > packUnorm4x8(sum)));
        color = sum = mix(sum, hit.color, bvec4(is_chosen));
    } else {
        hit.weight = depth;
        is_chosen = is_hit && depth > most;
        sum += mix(vec4(0), hit.color, bvec4(is_hit));
        color = sum / max(sum.a, 1);
    }
    mixture.sum = sum;
    mixture.in_front = uvec2(packUnorm2x16(in_front.xy), packUnorm2x16(in_front.zw));
    mixture.weight = mix(most, hit.weight, is_chosen);
    return color;
}

vec3 unproject(vec2 ndc, float depth) {
    vec4 place = draw.clip_to_local * vec4(ndc, depth, 1);
    return place.xyz / place.w;
}

// The ray's pixel, and its place in clip space. A fragment's distance on the ray counts from `entry`.
uint pixel;
vec2 ndc;
vec3 entry;
vec3 per_unit;

// Zero past the last.
uint key_in(uint slot) {
    return is_translucent && slot < fragment_slots ? fragments_at(pixel).keys[slot] : 0;
}

float distance_of_key(uint key) {
    return dot(unproject(ndc, depth_of_key(key)) - entry, per_unit);
}

// Of the fragments up to this one.
uint thickness_after(uint before, uint slot, uint key) {
    return slot + 1 == fragment_slots ? fragments_at(pixel).thickness : before + thickness_of_key(key);
}

Shadows shadows() {
    return Shadows(advance(draw.shadows_address, pixel, 4 * fragment_slots));
}

Hit gather_between_fragments(float extinction) {
    Hit hit = Hit(vec4(0), -1, 0, vec3(0));
    float end = max(ray.end, 0);
    float from = 0;
    uint thickness = 0;
    for (uint slot = 0; slot <= (is_translucent ? fragment_slots : 0); ++slot) {
        uint key = key_in(slot);
        ray.end = key != 0 ? clamp(distance_of_key(key), from, end) : end;
        gather(hit, from, extinction, clearness_of(thickness));
        if (key == 0) {
            break;
        }
        shadows().optical_depths[slot] -= trace.share * log(1 - min(hit.color.a, nearly_opaque));
        thickness = thickness_after(thickness, slot, key);
        from = ray.end;
    }
    return hit;
}

// A maximum hides the fragments behind it as it does opaque geometry: as far as it is high.
Hit among_fragments(Hit hit) {
    if (!is_translucent || hit.distance < 0) {
        return hit;
    }
    float height = clamp(hit.weight, 0, 1);
    uint in_front = 0;
    for (uint slot = 0; key_in(slot) != 0; ++slot) {
        if (distance_of_key(key_in(slot)) < hit.distance) {
            in_front = thickness_after(in_front, slot, key_in(slot));
        } else {
            shadows().optical_depths[slot] = max(shadows().optical_depths[slot], -log(1 - min(height, nearly_opaque)));
        }
    }
    hit.color.rgb *= mix(clearness_of(fragments_at(pixel).thickness), clearness_of(in_front), height / max(hit.color.a, 1e-30));
    return hit;
}

// The distances at which a line enters and leaves a box.
vec2 crossing_of(vec3 start, vec3 along, vec3 low, vec3 high) {
    vec3 heading = mix(along, vec3(1e-10), lessThan(abs(along), vec3(1e-10)));
    vec3 first = min((low - start) / heading, (high - start) / heading);
    vec3 last = max((low - start) / heading, (high - start) / heading);
    return vec2(max(max(first.x, first.y), max(first.z, 0)), min(min(last.x, last.y), last.z));
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, trace.first_row);
    if (any(greaterThanEqual(at, trace.part.zw))) {
        return;
    }
    begin_voxels();
    ivec2 in_target = at + trace.part.xy;
    pixel = pixel_in_target(in_target);
    ndc = 2 * (in_target - draw.viewport.xy + trace.within_pixel) / draw.viewport.zw - 1;
    // In the local frame, as is `span`.
    vec3 start = unproject(ndc, 1);
    vec3 along = direction_of(unproject(ndc, 0.01) - start);
    heading = along;
    vec3 in_voxels = mat3(parameters.to_voxels) * along;
    float voxels_per_unit = length_of(in_voxels);
    in_voxels /= voxels_per_unit;
    vec2 span = crossing_of((parameters.to_voxels * vec4(start, 1)).xyz, in_voxels, vec3(-0.5), grid - 0.5) / voxels_per_unit;
    float rise = dot(draw.clip_plane.xyz, along);
    rise = mix(rise, 1e-20, abs(rise) < 1e-20);
    float to_cut = -dot(draw.clip_plane, vec4(start, 1)) / rise;
    if ((layer_flags & is_clipped) != 0) {
        span = rise < 0 ? vec2(max(span.x, to_cut), span.y) : vec2(span.x, min(span.y, to_cut));
    }
    if ((variant & is_mixed) != 0 && mode == ray_march) {
        vec2 through_all = crossing_of(start, along, trace.box_low, trace.box_high);
        vec2 stretch = through_all.x + (through_all.y - through_all.x) * trace.stretch;
        span = vec2(max(span.x, stretch.x), min(span.y, stretch.y));
    }
    float drawn_depth = 0;
    if ((mode == ray_march || mode == maximum) && draw.depths_address != uvec2(0)) {
        drawn_depth = opaque_depth_at(pixel);
        span.y = drawn_depth > 0 ? min(span.y, length_of(unproject(ndc, drawn_depth) - start)) : span.y;
    }
    start += span.x * along;
    entry = start;
    per_unit = along * voxels_per_unit;
    begin_ray(Ray((parameters.to_voxels * vec4(start, 1)).xyz, in_voxels, span.y > span.x ? min((span.y - span.x) * voxels_per_unit, length(vec3(grid))) : -1));
    cap = no_hit;
    if ((layer_flags & is_clipped) != 0 && ray.end > 0 && (span.x == to_cut || span.y == to_cut)) {
        cap = on_cut(span.x == to_cut ? 0 : ray.end);
    }
    starts_at_cut = cap.distance == 0;
    // Among slices the cut is one more, and shows from behind too.
    if (mode == slices) {
        Hit slice = find_slice();
        cap = starts_at_cut || slice.distance < 0 ? cap : slice;
    }
    if (mode == slices || (layer_flags & is_clipped) != 0) {
        cap.color = mix(vec4(0), color_in(ray.start + cap.distance * ray.along, (variant & has_nodes) != 0), bvec4(cap.distance >= 0));
    }

    Hit hit = mode == slices ? cap : mode == isosurface ? find_surface() : mode == maximum ? find_maximum(drawn_depth > 0) : gather_between_fragments(parameters.extinction / voxels_per_unit);
    if (mode != ray_march && starts_at_cut) {
        hit = cap;
    }
    if (mode == maximum) {
        hit = among_fragments(hit);
    }

    vec3 seen = (draw.view * vec4(start + hit.distance / voxels_per_unit * along, 1)).xyz;
    float depth = depth_at(seen.z);
    bool is_chosen = hit.distance >= 0;
    vec4 color = (variant & is_mixed) != 0 ? mix_in(at, hit, depth, is_chosen) : hit.color;
    Drawn drawn = drawn_at(at);
    drawn.color = packUnorm4x8(color);
    if (is_chosen || trace.starts_picture != 0) {
        float order = mode == maximum && parameters.ids_have_values != 0 ? 0.5 + 0.25 * clamp(hit.weight, 0, 1) + 0.1 * float(hit.weight == all_important) : depth;
        drawn.id = element_id(is_chosen ? index_at(ray.start + hit.distance * ray.along) : no_element, order);
        // Translucent rays have stopped at the geometry, and so lie in front of it.
        drawn.depth = mode == slices || mode == isosurface ? behind_strokes(depth, seen, mat3(draw.view) * direction_of(hit.normal)) : 1;
    }
}
