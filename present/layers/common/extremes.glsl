// Finds the greatest of each of `DataStats::extremes` in a work group. Not every device has 64-bit
// atomics, so the threads agree on the upper word first, and those that have it on the lower one.
#include "measuring.glsl"

// The thread's own, and the group's.
uvec2 extremes[extreme_count];
shared uint group_upper[extreme_count];
shared uint group_lower[extreme_count];

// The type of an extreme's number, or zero if it is not measured.
uint scalar_of_extreme(uint which) {
    return which == least_positive && (range_flags & is_logarithmic) == 0 ? 0
           : which < longest_vector  ? (color_channels() > 0 ? value_scalar() : 0)
           : which < all_box && (layer_flags & has_second_field) != 0 ? second_scalar()
           : which == longest_vector ? ((variant & measures_auxiliary) != 0 ? f64 : 0)
           : which == longest_inside ? ((~variant & (measures_auxiliary | finds_strays)) == 0 ? f64 : 0)
           : (variant & (which < inner_box ? measures_positions : finds_strays)) != 0 ? position_format.scalar : 0;
}

void clear_extremes() {
    [[unroll]] for (uint which = 0; which < extreme_count; ++which) {
        extremes[which] = uvec2(0);
    }
    if (gl_LocalInvocationID.x < extreme_count) {
        group_upper[gl_LocalInvocationID.x] = 0;
        group_lower[gl_LocalInvocationID.x] = 0;
    }
}

void raise_extreme(uint which, bool counts, uvec2 key) {
    uint scalar = scalar_of_extreme(which);
    key = mix(uvec2(0), key, bvec2(counts));
    extremes[which] = !has_64_bits(scalar) ? uvec2(0, max(extremes[which].y, key.y)) : mix(extremes[which], key, bvec2(is_less(scalar, extremes[which], key)));
}

// All threads must call it, with a barrier since `clear_extremes`.
void merge_extremes() {
    [[unroll]] for (uint which = 0; which < extreme_count; ++which) {
        if (scalar_of_extreme(which) != 0) {
            atomicMax(group_upper[which], extremes[which].y);
        }
    }
    barrier();
    [[unroll]] for (uint which = 0; which < extreme_count; ++which) {
        if (has_64_bits(scalar_of_extreme(which)) && extremes[which].y == group_upper[which]) {
            atomicMax(group_lower[which], extremes[which].x);
        }
    }
    barrier();
}

uvec2 group_extreme(uint which) {
    return uvec2(group_lower[which], group_upper[which]);
}
