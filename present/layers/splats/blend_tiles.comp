// A work group blends one tile's list from front to back, on top of what earlier parts and rounds have left.
//
// Each thread has a square of pixels, which share the cost of reading a splat. A GPU's threads read a batch of
// splats into shared memory together. A CPU driver's each read them all, as barriers would cost it more.
//
// Among translucent geometry a thread has one pixel. The fragments in front of a splat dim its light, and it
// shadows those behind: see render/fragment_buffer.hpp.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/translucency.glsl"
#include "footprints.glsl"

layout(local_size_x = 64, local_size_x_id = threads_id) in;

const uint threads = gl_WorkGroupSize.x;
const uint side = threads == tile_pixels ? 1 : threads == tile_pixels / 4 ? 2 : 4;
// A pixel with less light left cannot change by a quarter of a level.
const float too_dim = 1.0 / 1024;
const float farthest = 3e38;

shared uvec4 batch[threads * footprint_records];
shared uint batch_splats[threads];
// The last batch at whose start any pixel was open.
shared uint open_at;

// These are as `pixel_at` and `pick_at` have them. All loops over them are unrolled.
vec4 lights[16];
uint picked[16];
float scores[16];
// The depths of what other layers have drawn.
float limits[16];
// The middle of the thread's first pixel.
vec2 corner;

#define FOR_PIXELS(p) [[unroll]] for (uint p = 0; p < 16; ++p) if (p < side * side)

uvec2 step_to(uint pixel) {
    return uvec2(pixel % side, pixel / side);
}

// The opposite of `depth_at`, along the camera's axis.
float distance_at(float depth) {
    float seen = (draw.projection[3][2] - depth * draw.projection[3][3]) / (depth * draw.projection[2][3] - draw.projection[2][2]);
    return mix(farthest, -seen, depth > 0);
}

// The pixel's next translucent fragment, and what lies in front of that.
uint target_pixel;
uint next_slot;
float next_distance;
uint thickness;
float dimming = 1;
float first_clearness;

void look_at_fragment() {
    uint key = next_slot < fragment_slots ? fragments_at(target_pixel).keys[next_slot] : 0;
    next_distance = key != 0 ? distance_at(depth_of_key(key)) : farthest;
}

void pass_fragments(float depth) {
    while (next_distance < depth) {
        Shadows(advance(draw.shadows_address, target_pixel, 4 * fragment_slots)).optical_depths[next_slot] -= log(abs(lights[0].a) / first_clearness);
        Fragments fragments = fragments_at(target_pixel);
        thickness = next_slot + 1 == fragment_slots ? fragments.thickness : thickness + thickness_of_key(fragments.keys[next_slot]);
        dimming = clearness_of(thickness);
        ++next_slot;
        look_at_fragment();
    }
}

void add_splat(Footprint footprint, uint splat, vec3 relief) {
    vec3 color = (variant & shows_depth) != 0 ? vec3(footprint.depth, 1, 0) : footprint.color;
    if (is_translucent && !is_solid) {
        pass_fragments(footprint.depth);
        color *= dimming;
    }
    vec2 start = whitened(footprint.whitening, corner - footprint.centre);
    float reach = reach_of(footprint.opacity);
    FOR_PIXELS(p) {
        vec2 place = start + whitened(footprint.whitening, vec2(step_to(p)));
        float square = dot(place, place);
        float score;
        if (is_solid) {
            score = mix(-farthest, relief.z * sqrt(max(reach - square, 0)) - footprint.depth - dot(relief.xy, place), square < reach);
        } else {
            float alpha = min(footprint.opacity * exp2(-square), greatest_alpha);
            score = mix(0, alpha, alpha >= least_alpha) * lights[p].a;
            bool goes_on = lights[p].a - score > least_clearness;
            goes_on = ((variant & meets_depths) == 0 || footprint.depth < limits[p]) && goes_on;
            score = mix(0, score, goes_on);
            lights[p] = vec4(lights[p].rgb + score * color, mix(-abs(lights[p].a), lights[p].a - score, goes_on));
        }
        if ((variant & picks) != 0) {
            picked[p] = mix(picked[p], splat, score > scores[p]);
            scores[p] = max(scores[p], score);
        }
    }
}

bool is_open() {
    float clearest = 0;
    FOR_PIXELS(p) {
        clearest = max(clearest, lights[p].a);
    }
    return clearest > too_dim;
}

uint splat_in_list(uint at, uint first_sorted) {
    return read_scratch(table_scratch, first_sorted + at, 2).y;
}

void blend_alone(uint first, uint end) {
    uint first_sorted = part.first_sorted;
    for (uint at = first; at < end && is_open(); ++at) {
        uint splat = splat_in_list(at, first_sorted);
        add_splat(read_footprint(splat), splat, is_solid ? read_relief(splat) : vec3(0));
    }
}

void blend_in_batches(uint first, uint end) {
    uint thread = gl_LocalInvocationID.x;
    for (uint at = first; at < end; at += threads) {
        if (is_open()) {
            open_at = at;
        }
        uint splat = splat_in_list(min(at + thread, end - 1), part.first_sorted);
        batch_splats[thread] = splat;
        for (uint record = 0; record < footprint_records; ++record) {
            batch[footprint_records * thread + record] = footprint_record(splat, record);
        }
        barrier();
        if (open_at != at) {
            break;
        }
        uint count = is_open() ? min(threads, end - at) : 0;
        for (uint which = 0; which < count; ++which) {
            uint record = footprint_records * which;
            add_splat(unpack_footprint(batch[record], batch[record + 1]), batch_splats[which], uintBitsToFloat(batch[record + footprint_records - 1].xyz));
        }
        barrier();
    }
}

void main() {
    uint tile = gl_WorkGroupID.y * part.tiles.x + gl_WorkGroupID.x;
    Tiles tiles = Tiles(part.tiles_address);
    uint state = tiles.at[tile].x;
    uint first = tiles.at[tile].y + part.earlier_rounds * part.round_splats;
    uint end = min(tiles.at[tile + 1].y, first + part.round_splats);
    if (first >= end || state == closed_tile) {
        return;
    }
    uint thread = gl_LocalInvocationID.x;
    uvec2 within = side * uvec2(thread % (tile_side / side), thread / (tile_side / side));
    ivec2 in_panel = ivec2(gl_WorkGroupID.xy * tile_side + within);
    // Only ellipsoids have edges to smooth.
    corner = vec2(in_panel) + 0.5 - (is_solid ? draw.jitter * draw.viewport.zw / 2 : vec2(0));
    ivec2 room = ivec2(draw.viewport.zw) - in_panel;
    ivec2 in_target = in_panel + ivec2(draw.viewport.xy);
    FOR_PIXELS(p) {
        lights[p] = vec4(0, 0, 0, all(lessThan(ivec2(step_to(p)), room)) ? 1 : -1);
        picked[p] = no_element;
        scores[p] = is_solid ? -farthest : 0;
        if (state == open_tile && !is_solid) {
            lights[p] = uintBitsToFloat(pixel_at(tile, within + step_to(p)).bits);
        }
        if (state == open_tile && (variant & picks) != 0) {
            uvec2 pick = pick_at(tile, within + step_to(p)).bits;
            picked[p] = pick.x;
            scores[p] = uintBitsToFloat(pick.y);
        }
        if ((variant & meets_depths) != 0) {
            limits[p] = distance_at(opaque_depth_at(pixel_in_target(in_target + ivec2(step_to(p)))));
        }
    }
    if (is_translucent && !is_solid) {
        target_pixel = pixel_in_target(in_target);
        next_slot = lights[0].a > 0 ? 0 : fragment_slots;
        thickness = 0;
        first_clearness = abs(lights[0].a);
        look_at_fragment();
    }
    if (thread == 0) {
        open_at = no_element;
    }
    barrier();

    if ((view_flags & on_cpu) != 0) {
        blend_alone(first, end);
    } else {
        blend_in_batches(first, end);
    }

    if (is_translucent && !is_solid) {
        pass_fragments(farthest);
    }
    FOR_PIXELS(p) {
        if (!is_solid) {
            pixel_at(tile, within + step_to(p)).bits = floatBitsToUint(lights[p]);
        }
        if ((variant & picks) != 0) {
            pick_at(tile, within + step_to(p)).bits = uvec2(picked[p], floatBitsToUint(scores[p]));
        }
    }
    barrier();
    if (is_open()) {
        open_at = end;
    }
    barrier();
    if (thread == 0) {
        tiles.at[tile].x = open_at == end ? open_tile : closed_tile;
    }
}
