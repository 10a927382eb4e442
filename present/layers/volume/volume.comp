// Draws a volume by following one ray for each pixel of the scissor.
//
// `main` clips the ray to the box, and to the depth that other layers have drawn at that pixel, so
// that geometry can lie inside the volume. What remains is sampled about 1.5 times a voxel, with
// trilinear interpolation, and each mode makes a `Hit` of the samples:
//
//   ray_march   `gather` blends them from front to back, with the palette's colours and opacities
//   maximum     `gather` keeps the largest
//   isosurface  `find_surface` stops where they cross the level, and lights that by the gradient
//   slices      `cut` takes none, and reads one voxel of the nearest slice
//
// A ray ends at an infinite voxel, and passes through NaN.
//
// The hit's colour and depth go into the scratch buffer, which resolve.frag blends into the target.
// Rays are in voxels, whose centres lie at the halves, but distances along them are in the local
// frame. What is interpolated is each value's offset in the colormap's scale.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// A large picture is dispatched in bands of rows, so that no submission runs for too long.
layout(push_constant) uniform Band {
    int first_row;
};

struct Ray {
    vec3 start;
    // One unit of the local frame long.
    vec3 along;
    // The distances between which it is inside the box, and in front of what has been drawn.
    float enters;
    float leaves;
};

struct Hit {
    vec4 color;
    // Negative if the ray met nothing.
    float distance;
};

ColorScale scale;
// What voxels' values are offsets from.
Split base;
// On a logarithmic scale, what is not positive has this offset: just below the scale, and the level.
// A lower one would eat into its neighbours.
float lowest_offset;

uint index_of(ivec3 voxel) {
    uvec3 at = uvec3(clamp(voxel, ivec3(0), ivec3(draw.grid) - 1));
    return (at.z * draw.grid.y + at.y) * draw.grid.x + at.x;
}

// A voxel that is not live reads as NaN, which every mode treats as empty.
float voxel_value(ivec3 voxel) {
    uint index = index_of(voxel);
    float above = offsets_in(base, read_values(index)).x;
    above = (range_flags & is_logarithmic) != 0 && above == offset_of_zero ? lowest_offset : above;
    return index < draw.colors.count ? above : uintBitsToFloat(0x7fc00000u);
}

// `is_infinite` is of the nearest voxel.
float blended_value(vec3 at, out bool is_infinite) {
    ivec3 low = ivec3(floor(at - 0.5));
    vec3 t = at - 0.5 - low;
    // The driver unrolls this once it has folded the format. Eight calls would each be compiled for
    // all formats.
    vec4 near = vec4(0);
    vec4 far = vec4(0);
    for (int corner = 0; corner < 8; ++corner) {
        float value = voxel_value(low + (ivec3(corner) >> ivec3(0, 1, 2) & 1));
        bvec4 is_here = equal(ivec4(corner & 3), ivec4(0, 1, 2, 3));
        near = corner < 4 ? mix(near, vec4(value), is_here) : near;
        far = mix(far, vec4(value), is_here);
    }
    vec4 nearer = mix(near, far, bvec4(t.z >= 0.5));
    vec2 row = mix(nearer.xy, nearer.zw, bvec2(t.y >= 0.5));
    is_infinite = stored_format.scalar >= f16 && (floatBitsToUint(mix(row.x, row.y, t.x >= 0.5)) & ~sign_bit) == infinite_bits;
    vec4 slab = mix(near, far, t.z);
    return mix(mix(slab.x, slab.y, t.x), mix(slab.z, slab.w, t.x), t.y);
}

vec3 unproject(vec2 ndc, float depth) {
    vec4 place = draw.clip_to_local * vec4(ndc, depth, 1);
    return place.xyz / place.w;
}

// `normalize` overflows in a box of astronomical size.
vec3 direction_of(vec3 vector) {
    return vector / max(length_of(vector), 1e-37);
}

Hit cut(Ray ray) {
    Hit hit = Hit(vec4(0), -1);
    for (int axis = 0; axis < 3; ++axis) {
        float distance = (parameters.slice_positions[axis] - ray.start[axis]) / ray.along[axis];
        if (parameters.slice_positions[axis] >= 0 && distance >= ray.enters && distance <= ray.leaves && (hit.distance < 0 || distance < hit.distance)) {
            uint index = index_of(ivec3(ray.start + distance * ray.along));
            hit = index < draw.colors.count ? Hit(vec4(color_of(scale, index), 1), distance) : hit;
        }
    }
    return hit;
}

Hit find_surface(Ray ray, int steps, float stride) {
    Split level = Split(parameters.level_parts, parameters.level_exponent);
    float level_offset = parameters.has_level != 0 ? offsets_in(scale.start, numbers_of(level)).x : scale.span / 2;
    vec3 paint = color_at(fraction_in(scale, level_offset));
    // Offsets from the low end have no digits left for the surface if that is a fill value such as
    // -1e30. So they are from the level, in a unit that has room for both it and the range.
    if (parameters.has_level != 0 && (range_flags & is_logarithmic) == 0) {
        int exponent = max(scale.start.exponent - farthest_exponent, min(scale.start.exponent, -farthest_exponent));
        exponent = level.parts == vec3(0) ? exponent : min(exponent, level.exponent + farthest_exponent);
        base = with_exponent(level, max(exponent, level.exponent));
        level_offset = 0;
    }
    lowest_offset += min(level_offset, 0);
    float before = 0;
    bool knows_before = false;
    for (int taken = 0; taken <= steps; ++taken) {
        float distance = ray.enters + taken * stride;
        bool is_infinite;
        float value = blended_value(ray.start + distance * ray.along, is_infinite);
        if (is_infinite) {
            return Hit(vec4(infinity_color, 1), distance);
        }
        float above = value - level_offset;
        if (knows_before && is_finite(value) && (above >= 0) != (before >= 0)) {
            distance -= stride * above / (above - before);
            vec3 at = ray.start + distance * ray.along;
            vec3 slope = vec3(0);
            for (int side = 0; side < 6; ++side) {
                vec3 offset = vec3(equal(ivec3(side / 2), ivec3(0, 1, 2))) * ((side & 1) * 2 - 1);
                slope += offset * blended_value(at + offset, is_infinite);
            }
            slope = all_finite(slope) ? direction_of(slope) * parameters.voxels_per_unit : ray.along / parameters.voxels_per_unit;
            return Hit(vec4(lit(paint, mat3(draw.view) * direction_of(slope)), 1), distance);
        }
        before = above;
        knows_before = is_finite(value);
    }
    return Hit(vec4(0), -1);
}

Hit gather(Ray ray, int steps, float stride, bool meets_geometry) {
    Hit hit = Hit(vec4(0), -1);
    float most = variant == maximum ? -1e30 : 0;
    for (int taken = 0; taken < steps && hit.color.a < 0.998; ++taken) {
        float distance = ray.enters + (taken + 0.5) * stride;
        bool is_infinite;
        float value = blended_value(ray.start + distance * ray.along, is_infinite);
        if (is_infinite) {
            return Hit(hit.color + (1 - hit.color.a) * vec4(infinity_color, 1), distance);
        }
        float weight = fraction_in(scale, value);
        if (!is_finite(value)) {
            continue;
        }
        if (variant == ray_march) {
            // A field that is all zero is empty, though a range of one value is the middle.
            vec4 entry = palette_entry(scale.start.parts == vec3(0) && scale.span == 0 && value == 0 ? 0 : weight);
            weight = (1 - hit.color.a) * (1 - exp(-entry.a * parameters.extinction * stride));
            hit.color += weight * vec4(entry.rgb, 1);
        }
        if (weight > most) {
            most = weight;
            hit.distance = distance;
        }
    }
    // Geometry shows through as far as the maximum in front of it is low.
    return variant == maximum ? Hit(vec4(color_at(most), 1) * (meets_geometry ? clamp(most, 0, 1) : 1), hit.distance) : hit;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row);
    if (any(greaterThanEqual(at, draw.scissor.zw))) {
        return;
    }
    scale = find_scale();
    base = scale.start;
    lowest_offset = -0.01 * max(scale.span, 1e-30);
    vec2 ndc = 2 * (at + draw.scissor.xy + 0.5) / draw.viewport.zw - 1;
    vec3 start = unproject(ndc, 0);
    vec3 along = direction_of(unproject(ndc, 0.99) - start);
    Ray ray = Ray((start - parameters.origin) * parameters.voxels_per_unit, along * parameters.voxels_per_unit, 0, 0);
    vec3 heading = mix(along, vec3(1e-10), lessThan(abs(along), vec3(1e-10))) * parameters.voxels_per_unit;
    vec3 low = -ray.start / heading;
    vec3 high = (draw.grid - ray.start) / heading;
    vec3 first = min(low, high);
    vec3 last = max(low, high);
    ray.enters = max(max(first.x, first.y), max(first.z, 0));
    ray.leaves = min(min(last.x, last.y), last.z);
    float depth = 1;
    if (parameters.depths_in_row > 0) {
        ivec2 in_target = at + draw.scissor.xy + ivec2(draw.viewport.xy);
        depth = uintBitsToFloat(Word(advance(parameters.depths_address, in_target.y * parameters.depths_in_row + in_target.x, 4)).bits);
        ray.leaves = depth < 1 ? min(ray.leaves, length_of(unproject(ndc, depth) - start)) : ray.leaves;
    }

    Hit hit = Hit(vec4(0), -1);
    if (ray.leaves > ray.enters) {
        float span = ray.leaves - ray.enters;
        int steps = int(clamp(ceil(1.5 * length(span * ray.along)), 1, 4096));
        hit = variant == slices ? cut(ray) : variant == isosurface ? find_surface(ray, steps, span / steps) : gather(ray, steps, span / steps, depth < 1);
    }
    vec4 clip = draw.view_projection * vec4(start + hit.distance * along, 1);
    uvec2 pixel = advance(draw.scratch_address, at.y * draw.scissor.z + at.x, 8);
    Word(pixel).bits = picking ? index_of(ivec3(ray.start + hit.distance * ray.along)) : packUnorm4x8(hit.color);
    Word(advance(pixel, uvec2(4, 0))).bits = hit.distance < 0 ? ~0u : floatBitsToUint(max(clip.z / clip.w, 0));
}
