// Gives each instance the three rows of a matrix that leads to the local frame, or NaN if it is left out.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/rings.glsl"
#include "instances.h"

layout(local_size_x = normal_threads) in;

// It asks for the instances to be measured only if the box round the mesh just has been.
layout(push_constant) uniform Pushed {
    Request request;
};

layout(buffer_reference, buffer_reference_align = 16) buffer InstanceStatsBuffer {
    InstanceStats stats;
};

Format pose_format = unpack_format(packed_pose_format, pose_attribute);
Format rotation_format = unpack_format(packed_rotation_format, rotation_attribute);

shared uint group_boxes[12];

Numbers read_row(uint instance, uint row) {
    Source source = draw.poses;
    int bytes = parameters.row_step * int(row);
    uvec2 shift = uvec2(bytes, bytes >> 31);
    source.first_two = uvec4(advance(source.first_two.xy, shift), advance(source.first_two.zw, shift));
    source.last_two = uvec4(advance(source.last_two.xy, shift), advance(source.last_two.zw, shift));
    return split(pose_format.scalar, read(source, pose_format, instance));
}

// False if it is no affine map.
bool read_pose(uint instance, out mat3 axes, out Numbers shift) {
    vec4 last = narrowed(split(rotation_format.scalar, read(draw.rotations, rotation_format, instance)));
    if (parameters.pose_rows == 0) {
        shift = read_row(instance, 0);
        vec4 turn = rotation_format.components == 0 ? vec4(0, 0, 0, 1) : parameters.has_w_first != 0 ? last.yzwx : last;
        float largest = max(max(abs(turn.x), abs(turn.y)), max(abs(turn.z), abs(turn.w)));
        turn = normalize(turn / max(largest, 1e-37));
        mat3 crossing = mat3(0, turn.z, -turn.y, -turn.z, 0, turn.x, turn.y, -turn.x, 0);
        axes = mat3(1) + 2 * turn.w * crossing + 2 * crossing * crossing;
        return largest > 0 && all(are_finite(last)) && all_finite(shift.high.xyz);
    }
    // The translation is the last column, which keeps all its digits.
    Numbers column = Numbers(vec4(0), vec4(0), vec4(0), ivec4(0), false);
    mat3 rows = mat3(0);
    for (uint row = 0; row < 3; ++row) {
        Numbers numbers = read_row(instance, row);
        rows = mat3(rows[1], rows[2], narrowed(numbers).xyz);
        column = Numbers(vec4(column.high.yz, numbers.high.w, 0), vec4(column.middle.yz, numbers.middle.w, 0), vec4(column.low.yz, numbers.low.w, 0),
                         ivec4(column.exponent.yz, numbers.exponent.w, 0), false);
    }
    axes = transpose(rows);
    shift = column;
    bool is_affine = parameters.pose_rows == 3 || (all(are_finite(last)) && distance(last, vec4(0, 0, 0, 1)) < 1e-4);
    return is_affine && all_finite(rows[0]) && all_finite(rows[1]) && all_finite(rows[2]) && all_finite(shift.high.xyz);
}

vec3 measured_corner(StatsBuffer found, uint first, uint inverted) {
    vec3 corner = vec3(0);
    for (uint axis = 0; axis < 3; ++axis) {
        Split number = split_of_key(position_format.scalar, found.stats.extremes[first + axis] ^ inverted);
        corner = vec3(corner.yz, relative(numbers_of(number), at_zero, draw.unit_exponent).x);
    }
    return corner;
}

void measure(uint instance, mat3 axes, vec3 shift) {
    InstanceStatsBuffer found = InstanceStatsBuffer(request.stats_address);
    vec3 low = measured_corner(StatsBuffer(draw.stats_address), all_box, ~0u);
    vec3 high = measured_corner(StatsBuffer(draw.stats_address), all_box + 3, 0);
    vec3 middle = axes * ((low + high) / 2) + shift;
    vec3 reach = mat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * ((high - low) / 2);
    if (!all_finite(middle + reach)) {
        return;
    }
    if (instance % request.sample_step == 0) {
        found.stats.samples[instance / request.sample_step] = vec4(middle, 1);
    }
    bool is_inside = false;
    if (request.fence.w != 0) {
        uint ring = ring_of((middle - request.fence.xyz) * request.fence.w);
        atomicAdd(found.stats.rings[ring], 1);
        is_inside = ring <= request.fence_ring;
        if (!is_inside) {
            atomicAdd(found.stats.strays, 1);
            atomicMax(found.stats.first_stray, ~instance);
        }
    }
    uvec4 least = ~keys_of(f32, Bits(floatBitsToUint(vec4(middle - reach, 0)), uvec4(0))).upper;
    uvec4 greatest = keys_of(f32, Bits(floatBitsToUint(vec4(middle + reach, 0)), uvec4(0))).upper;
    for (uint box = 0; box < (is_inside ? 12 : 6); box += 6) {
        for (uint axis = 0; axis < 3; ++axis, least = least.yzxw, greatest = greatest.yzxw) {
            atomicMax(group_boxes[box + axis], least.x);
            atomicMax(group_boxes[box + 3 + axis], greatest.x);
        }
    }
}

void main() {
    uint thread = gl_LocalInvocationID.x;
    uint instance = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * normal_threads + thread;
    bool measures = request.sample_step != 0;
    if (thread < 12) {
        group_boxes[thread] = 0;
    }
    barrier();
    if (instance < parameters.instances) {
        mat3 axes;
        Numbers shift;
        bool is_sound = read_pose(instance, axes, shift);
        vec4 local = relative(shift, draw.local_origin, draw.unit_exponent);
        mat4 rows = transpose(draw.placement * mat4(vec4(axes[0], 0), vec4(axes[1], 0), vec4(axes[2], 0), vec4(local.xyz, 1)));
        FourWords(scratch_address(table_scratch, 3 * instance, 4)).bits = mix(uvec4(0x7fc00000u), floatBitsToUint(rows[0]), bvec4(is_sound));
        FourWords(scratch_address(table_scratch, 3 * instance + 1, 4)).bits = floatBitsToUint(rows[1]);
        FourWords(scratch_address(table_scratch, 3 * instance + 2, 4)).bits = floatBitsToUint(rows[2]);
        if (measures && is_sound) {
            vec4 from_anchor = relative(shift, request.anchor, draw.unit_exponent);
            measure(instance, axes, from_anchor.xyz);
        } else if (measures && pose_format.zero_components == 0) {
            StatsBuffer found = StatsBuffer(draw.stats_address);
            atomicAdd(found.stats.instances_left_out[0], 1);
            atomicMax(found.stats.instances_left_out[1], ~instance);
        }
    }
    barrier();
    if (measures && thread < 12) {
        atomicMax(InstanceStatsBuffer(request.stats_address).stats.boxes[thread], group_boxes[thread]);
    }
}
