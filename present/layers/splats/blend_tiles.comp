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
shared uvec2 batch_pairs[threads];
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

// The bit of a pair's key that is set if the splat touches the thread's block.
uint own_block_bit;

// Each thread picks its own splats out of 32, and then takes one after another, so that few threads idle.
void blend_alone(uint first, uint end) {
    uint tile_bits = part.tile_bits;
    uint last = part.first_sorted + end - 1;
    for (uint at = part.first_sorted + first; at <= last && is_open(); at += 32) {
        uint own = 0;
        [[unroll]] for (uint which = 0; which < 32; ++which) {
            own |= mix(1u << which, 0u, (read_record(min(at + which, last)).x & own_block_bit) == 0);
        }
        own = (own | mix(0u, ~0u, (tile_bits & own_block_bit) != 0)) & ~0u >> 31 - min(last - at, 31);
        // The test is at the end, as a CPU driver runs a loop's whole body once more to leave it.
        do {
            if (own != 0) {
                uint splat = read_record(at + findLSB(own)).y;
                add_splat(read_footprint(splat), splat, is_solid ? read_relief(splat) : vec3(0));
            }
            own &= own - 1;
        } while (own != 0);
    }
}

void blend_in_batches(uint first, uint end) {
    uint thread = gl_LocalInvocationID.x;
    for (uint at = first; at < end; at += threads) {
        if (is_open()) {
            open_at = at;
        }
        uvec2 pair = read_record(part.first_sorted + min(at + thread, end - 1));
        batch_pairs[thread] = uvec2(pair.x | part.tile_bits, pair.y);
        for (uint record = 0; record < footprint_records; ++record) {
            batch[footprint_records * thread + record] = footprint_record(pair.y, record);
        }
        barrier();
        if (open_at != at) {
            break;
        }
        uint count = is_open() ? min(threads, end - at) : 0;
        for (uint which = 0; which < count; ++which) {
            uint record = footprint_records * which;
            if ((batch_pairs[which].x & own_block_bit) != 0) {
                add_splat(unpack_footprint(batch[record], batch[record + 1]), batch_pairs[which].y, uintBitsToFloat(batch[record + footprint_records - 1].xyz));
            }
        }
        barrier();
    }
}

void main() {
    // A CPU driver gives each core one run of work groups, so the rows are shuffled, by a prime.
    uvec2 place = uvec2(gl_WorkGroupID.x, gl_WorkGroupID.y * 4099 % part.tiles.y);
    uint tile = place.y * part.tiles.x + place.x;
    uint state = read_tile(tile).x;
    uint first = read_tile(tile).y + part.earlier_rounds * part.round_splats;
    uint end = min(read_tile(tile + 1).y, first + part.round_splats);
    if (first >= end || state == closed_tile) {
        return;
    }
    uint thread = gl_LocalInvocationID.x;
    uvec2 within = side * uvec2(thread % (tile_side / side), thread / (tile_side / side));
    ivec2 in_panel = ivec2(place * tile_side + within);
    own_block_bit = 1u << 16 + within.y / block_side * 4 + within.x / block_side;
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
        word_of_tile(tile, 0).bits = open_at == end ? open_tile : closed_tile;
        if (open_at != end) {
            atomicAdd(closed_tiles().bits, 1);
        }
    }
}
