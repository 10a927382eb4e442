// Follows one ray for each pixel of the window, as far as what has been drawn there, and leaves the
// result for resolve.frag. Rays are in voxels, whose centres lie at the halves.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/colours.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

// Much work is dispatched in bands.
layout(push_constant) uniform Band {
    int first_row;
};

// own[0]: the box's low corner, and the extinction at an opacity of 1, for each unit of the world.
// own[1]: voxels for each unit, and the isosurface's value, or NaN for the middle of the range.
// own[2].xyz: the slices, in voxels; negative for none.
// own[3], as bits: the address of the depths that are drawn, if any, and their row's length.
const uint ray_march = 0, maximum = 1, isosurface = 2, slices = 3;

struct Ray {
    vec3 start;
    // One unit of the world long.
    vec3 along;
    float enters;
    float leaves;
};

struct Hit {
    vec4 colour;
    // Negative for none.
    float distance;
};

vec2 range;

uint index_of(ivec3 voxel) {
    uvec3 at = uvec3(clamp(voxel, ivec3(0), ivec3(grid.xyz) - 1));
    return (at.z * grid.y + at.y) * grid.x + at.x;
}

// Past the count there is nothing, as where there is a NaN.
float voxel_value(ivec3 voxel) {
    uint index = index_of(voxel);
    return index < tints.count ? scalar_of(tint_format, read_tint(index)) : uintBitsToFloat(0x7fc00000u);
}

float blended_value(vec3 at) {
    ivec3 low = ivec3(floor(at - 0.5));
    vec3 t = at - 0.5 - low;
    vec4 near = vec4(voxel_value(low), voxel_value(low + ivec3(1, 0, 0)), voxel_value(low + ivec3(0, 1, 0)), voxel_value(low + ivec3(1, 1, 0)));
    vec4 far = vec4(voxel_value(low + ivec3(0, 0, 1)), voxel_value(low + ivec3(1, 0, 1)), voxel_value(low + ivec3(0, 1, 1)), voxel_value(low + 1));
    vec4 slab = mix(near, far, t.z);
    return mix(mix(slab.x, slab.y, t.x), mix(slab.z, slab.w, t.x), t.y);
}

vec3 unproject(vec2 ndc, float depth) {
    vec4 world = clip_to_world * vec4(ndc, depth, 1);
    return world.xyz / world.w;
}

// `normalize` overflows in a box of astronomical size.
vec3 direction_of(vec3 vector) {
    return vector / max(length_of(vec4(vector, 0)), 1e-37);
}

Hit cut(Ray ray) {
    Hit hit = Hit(vec4(0), -1);
    for (int axis = 0; axis < 3; ++axis) {
        float distance = (own[2][axis] - ray.start[axis]) / ray.along[axis];
        if (own[2][axis] >= 0 && distance >= ray.enters && distance <= ray.leaves && (hit.distance < 0 || distance < hit.distance)) {
            uint index = index_of(ivec3(ray.start + distance * ray.along));
            hit = index < tints.count ? Hit(vec4(colour_of(range, index), 1), distance) : hit;
        }
    }
    return hit;
}

Hit find_surface(Ray ray, int steps, float stride) {
    float level = is_nan(own[1].w) ? 0.5 : place_in(range, own[1].w);
    float before = 0;
    bool knows_before = false;
    for (int taken = 0; taken <= steps; ++taken) {
        float distance = ray.enters + taken * stride;
        float value = blended_value(ray.start + distance * ray.along);
        float above = place_in(range, value) - level;
        if (knows_before && is_finite(value) && (above >= 0) != (before >= 0)) {
            distance -= stride * above / (above - before);
            vec3 at = ray.start + distance * ray.along;
            vec3 slope = vec3(0);
            for (int side = 0; side < 6; ++side) {
                vec3 offset = vec3(equal(ivec3(side / 2), ivec3(0, 1, 2))) * ((side & 1) * 2 - 1);
                slope += offset * place_in(range, blended_value(at + offset));
            }
            slope = all_finite(slope) ? slope * own[1].xyz : ray.along / own[1].xyz;
            return Hit(vec4(lit(colour_at(level), mat3(view) * direction_of(slope)), 1), distance);
        }
        before = above;
        knows_before = is_finite(value);
    }
    return Hit(vec4(0), -1);
}

Hit gather(Ray ray, int steps, float stride, bool meets_geometry) {
    Hit hit = Hit(vec4(0), -1);
    float most = variant == maximum ? -1e30 : 0;
    for (int taken = 0; taken < steps && hit.colour.a < 0.998; ++taken) {
        float distance = ray.enters + (taken + 0.5) * stride;
        float value = blended_value(ray.start + distance * ray.along);
        float weight = place_in(range, value);
        if (!is_finite(value)) {
            continue;
        }
        if (variant == ray_march) {
            // A field that is all zero is empty, though a range of one value is the middle.
            vec4 entry = entry_at(range == vec2(0) && value == 0 ? 0 : weight);
            weight = (1 - hit.colour.a) * (1 - exp(-entry.a * own[0].w * stride));
            hit.colour += weight * vec4(entry.rgb, 1);
        }
        if (weight > most) {
            most = weight;
            hit.distance = distance;
        }
    }
    // Geometry shows through as far as the maximum in front of it is low.
    return variant == maximum ? Hit(vec4(colour_at(most), 1) * (meets_geometry ? clamp(most, 0, 1) : 1), hit.distance) : hit;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, first_row);
    if (any(greaterThanEqual(at, window.zw))) {
        return;
    }
    range = find_range();
    vec2 ndc = 2 * (at + window.xy + 0.5) / viewport.zw - 1;
    vec3 start = unproject(ndc, 0);
    vec3 along = direction_of(unproject(ndc, 0.99) - start);
    Ray ray = Ray((start - own[0].xyz) * own[1].xyz, along * own[1].xyz, 0, 0);
    vec3 heading = mix(along, vec3(1e-10), lessThan(abs(along), vec3(1e-10))) * own[1].xyz;
    vec3 low = -ray.start / heading;
    vec3 high = (grid.xyz - ray.start) / heading;
    vec3 first = min(low, high);
    vec3 last = max(low, high);
    ray.enters = max(max(first.x, first.y), max(first.z, 0));
    ray.leaves = min(min(last.x, last.y), last.z);
    uvec3 depths = floatBitsToUint(own[3].xyz);
    float depth = 1;
    if (depths.z > 0) {
        ivec2 in_target = at + window.xy + ivec2(viewport.xy);
        depth = uintBitsToFloat(Word(advance(depths.xy, in_target.y * depths.z + in_target.x, 4)).bits);
        ray.leaves = depth < 1 ? min(ray.leaves, length_of(vec4(unproject(ndc, depth) - start, 0))) : ray.leaves;
    }

    Hit hit = Hit(vec4(0), -1);
    if (ray.leaves > ray.enters) {
        float span = ray.leaves - ray.enters;
        int steps = int(clamp(ceil(1.5 * length(span * ray.along)), 1, 4096));
        hit = variant == slices ? cut(ray) : variant == isosurface ? find_surface(ray, steps, span / steps) : gather(ray, steps, span / steps, depth < 1);
    }
    vec4 clip = view_projection * vec4(start + hit.distance * along, 1);
    uvec2 pixel = advance(scratch_address, at.y * window.z + at.x, 8);
    Word(pixel).bits = picking ? index_of(ivec3(ray.start + hit.distance * ray.along)) : packUnorm4x8(hit.colour);
    Word(advance(pixel, uvec2(4, 0))).bits = hit.distance < 0 ? ~0u : floatBitsToUint(max(clip.z / clip.w, 0));
}
