#include "parameters.h"
#include "../common/colors.glsl"

Numbers read_vector(uint index) {
    return split(auxiliary_format.scalar, read_three(draw.auxiliary, auxiliary_format, index));
}

Split longest_length() {
    return split_of_key(f64, StatsBuffer(draw.stats_address).stats.extremes[draw.measuring.shows_strays != 0 ? longest_inside : longest_vector]);
}

float log2_of(Split length_of_vector) {
    return length_of_vector.exponent + log2(max(mantissas_of(numbers_of(length_of_vector)).x, 1e-30));
}

// Of the vector's length, or far below any double's if it is zero. NaN if it is not finite.
float log2_of(Numbers vector) {
    Numbers size = split(f64, magnitude_of(auxiliary_format.scalar, vector));
    return mix(uintBitsToFloat(0x7fc00000u), mix(log2_of(first_of(size)), offset_of_zero, size.high.x == 0), is_finite(size.high.x));
}

uint scrambled(uint number) {
    number = (number ^ number >> 7) * 0x9e3779b1u;
    number = (number ^ number >> 15) * 0x85ebca6bu;
    return number ^ number >> 13;
}
