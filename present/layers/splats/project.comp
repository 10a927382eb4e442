// Gives each splat its footprint, its rectangle of tiles, and an entry to be sorted by depth.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/data.glsl"
#include "footprints.glsl"
#include "model.glsl"

layout(local_size_x = splat_threads) in;

// As in gsplat: the variance in pixels that is added along each axis, and how far outside the picture, as a
// share of its size, the perspective stops stretching a splat.
const float blur = 0.3;
const float guard_band = 0.15;
// In pixels. A splat's fourth power must fit a float.
const float widest = 1e8;

void main() {
    uint index = group_number() * splat_threads + gl_LocalInvocationID.x;
    if (index >= draw.positions.count) {
        return;
    }
    vec3 mean = read_position(index);
    vec3 seen = (draw.view * vec4(placed(mean), 1)).xyz;
    Shape shape = read_shape(index);
    float depth = -seen.z;
    if (index >> parameters.sample_shift << parameters.sample_shift == index) {
        Word(advance(parameters.samples_address, index >> parameters.sample_shift, 4)).bits = shape.doubts;
    }

    vec2 half_panel = draw.viewport.zw / 2;
    vec4 clip = draw.projection * vec4(seen, 1);
    vec2 centre = (clip.xy / clip.w + 1) * half_panel;
    vec2 zoom = half_panel * vec2(draw.projection[0][0], draw.projection[1][1]) / clip.w;
    vec2 aside = clamp(centre, -guard_band * draw.viewport.zw, (1 + guard_band) * draw.viewport.zw) - (1 - draw.projection[2].xy) * half_panel;
    aside = mix(aside / clip.w, vec2(0), bvec2(is_orthographic()));

    // The columns are the splat's axes in the camera's space, and the three rows lead from a unit ball to the
    // panel's x and y, and to the depth.
    mat3 crossing = mat3(0, shape.turn.z, -shape.turn.y, -shape.turn.z, 0, shape.turn.x, shape.turn.y, -shape.turn.x, 0);
    mat3 axes = mat3(1) + 2 * shape.turn.w * crossing + 2 * crossing * crossing;
    axes = mat3(draw.view) * ((layer_flags & is_transformed) != 0 ? mat3(draw.placement) * axes : axes);
    vec3 sizes = min(shape.sizes, widest / abs(zoom.y));
    vec3 across = vec3(zoom.x, 0, aside.x) * axes * sizes;
    vec3 down = vec3(0, zoom.y, aside.y) * axes * sizes;
    vec3 away = vec3(0, 0, -1) * axes * sizes;

    vec2 variances = vec2(dot(across, across), dot(down, down)) + blur;
    vec3 area = cross(across, down);
    float determinant = dot(area, area) + blur * (variances.x + variances.y - blur);
    float first = sqrt(variances.y / determinant);
    vec3 whitening = vec3(first, -first * (dot(across, down) / variances.y), inversesqrt(variances.y));
    float opacity = shape.opacity * draw.solid_color.a * ((variant & is_compensated) != 0 && !is_solid ? sqrt(dot(area, area) / determinant) : 1);

    // From deviations to the unit in which the alpha halves.
    const float unit = sqrt(one_deviation_squared);
    float reach = reach_of(opacity);
    vec2 extent = sqrt(max(reach, 0) * variances) / unit;
    vec2 low = max(floor((centre - extent) / tile_side), 0);
    vec2 high = min(floor((centre + extent) / tile_side) + 1, ceil(draw.viewport.zw / tile_side));
    bool is_drawn = shape.tally == no_tally && all_finite(mean) && depth > parameters.nearest && reach > 0 && all_finite(whitening) &&
                    all(are_finite(vec4(centre, extent))) && all(lessThan(low, high)) && !is_cut_away(draw.clip_plane, placed(mean));

    uint splat = parameters.first + index;
    uvec4 tiles = uvec4(ivec4(mix(vec4(0), vec4(low, high - low), bvec4(is_drawn))));
    record_at(parameters.first_rectangle + splat).bits = tiles.xz | tiles.yw << 16;
    record_at(splat).bits = uvec2(mix(dropped_key, floatBitsToUint(depth), is_drawn), splat);
    if (!is_drawn) {
        return;
    }
    FourWords(scratch_address(own_scratch, footprint_records * splat, 4)).bits = floatBitsToUint(vec4(centre, unit * whitening.xy));
    FourWords(scratch_address(own_scratch, footprint_records * splat + 1, 4)).bits = uvec4(floatBitsToUint(vec2(unit * whitening.z, depth)), pack_paint(vec3(0), opacity));
    if (is_solid) {
        vec2 slope = vec2(dot(away, whitening.x * across + whitening.y * down), dot(away, whitening.z * down));
        float thickness = sqrt(max(dot(away, away) - dot(slope, slope), 0));
        FourWords(scratch_address(own_scratch, footprint_records * splat + 2, 4)).bits = floatBitsToUint(vec4(slope, thickness, 0) / unit);
    }
}
