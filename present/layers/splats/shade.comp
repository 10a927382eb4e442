// Gives each splat in view its colour. One whose colour is not finite becomes clear.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "footprints.glsl"
#include "model.glsl"

layout(local_size_x = splat_threads) in;

// The real spherical harmonics, in the order and with the signs that splatting uses.
float[16] harmonics_at(vec3 direction) {
    const float pi = 3.14159265;
    float x = direction.x;
    float y = direction.y;
    float z = direction.z;
    vec3 squares = direction * direction;
    return float[16](sqrt(1 / (4 * pi)),
                     -sqrt(3 / (4 * pi)) * y,
                     sqrt(3 / (4 * pi)) * z,
                     -sqrt(3 / (4 * pi)) * x,
                     sqrt(15 / (4 * pi)) * x * y,
                     -sqrt(15 / (4 * pi)) * y * z,
                     sqrt(5 / (16 * pi)) * (3 * squares.z - 1),
                     -sqrt(15 / (4 * pi)) * x * z,
                     sqrt(15 / (16 * pi)) * (squares.x - squares.y),
                     -sqrt(35 / (32 * pi)) * y * (3 * squares.x - squares.y),
                     sqrt(105 / (4 * pi)) * x * y * z,
                     -sqrt(21 / (32 * pi)) * y * (5 * squares.z - 1),
                     sqrt(7 / (16 * pi)) * z * (5 * squares.z - 3),
                     -sqrt(21 / (32 * pi)) * x * (5 * squares.z - 1),
                     sqrt(105 / (16 * pi)) * z * (squares.x - squares.y),
                     -sqrt(35 / (32 * pi)) * x * (squares.x - 3 * squares.y));
}

// Its last number is 1 if it is finite.
vec4 color_of_harmonics(uint index) {
    vec3 ray = mix((draw.view * vec4(placed(read_position(index)), 1)).xyz, vec3(0, 0, -1), bvec3(is_orthographic()));
    ray = mat3(parameters.to_own) * ray;
    float[16] weights = harmonics_at(ray / max(length_of(ray), 1e-37));
    begin_harmonics();
    vec3 sum = vec3(0.5);
    [[unroll]] for (uint which = 0; which < 16; ++which) {
        if (which < coefficients) {
            sum += weights[which] * read_coefficient(index, which);
        }
    }
    return vec4(sum, all_finite(sum));
}

// Light adds up, so a colour is not cut off at the top of its range.
vec4 plain_color(uint index) {
    ColorScale scale = find_scale();
    Numbers values = values_to_map(read_color(draw.colors, index));
    vec4 fractions = fractions_in(scale, offsets_in(scale.start, values));
    return vec4(color_channels() == 1 ? color_at(fractions.x) : fractions.rgb, tally_of(value_scalar(), values.high) == no_tally);
}

void main() {
    uint index = group_number() * splat_threads + gl_LocalInvocationID.x;
    uint splat = parameters.first + index;
    if (index >= draw.positions.count || read_rectangle(splat).y == 0) {
        return;
    }
    vec4 color = (variant & has_harmonics) != 0 ? color_of_harmonics(index) : plain_color(index);
    TwoWords paint = TwoWords(advance(scratch_address(own_scratch, footprint_records * splat + 1, 4), uvec2(8, 0)));
    paint.bits = mix(uvec2(0), pack_paint(max(color.rgb, 0), opacity_in(footprint_record(splat, 1).w)), bvec2(color.a != 0));
}
