// Numbers of any scalar type, at their full precision, with only 32-bit arithmetic.
//
// A float has 24 bits and reaches 1e38, so 101325.001 or 1e-100 must not become one. Instead `split`
// takes a number apart, exactly, into three short floats and an exponent. `relative` then scales the
// parts by a power of two and subtracts those of an origin, part by part. All of that is exact, and
// only the sum of the three differences rounds. So the float that comes out has its 24 bits where
// they matter: near the origin, which is the low end of a range, or the camera's target.
//
// To find extremes, `keys_of` turns numbers into integers that order as they do.
//
// Everything works on an item's four components at once. `scalar` always comes from a specialisation
// constant, so the driver keeps one branch, and drops the components that are not used.
// Choices between values are made with `mix`, since a CPU driver pays for every branch.
// numbers.hpp has the host's side.

// As they lie in memory. Above the bits of a scalar narrower than a word lie its neighbours.
struct Bits {
    uvec4 lower;
    uvec4 upper;
};

// Each number is (high + middle + low) * 2^exponent, and its parts have one sign. NaN and the
// infinities are in `high`.
struct Numbers {
    vec4 high;
    vec4 middle;
    vec4 low;
    ivec4 exponent;
    // Whether `high` is the only part. It follows from the type, so the driver folds it.
    bool is_short;
};

const uint sign_bit = 0x80000000u;
const uint infinite_bits = 0x7f800000u;
const Origin at_zero = Origin(vec4(0), vec4(0), vec4(0));

// These test the bits, since a compiler may assume that floats are finite.
bool is_finite(float value) {
    return (floatBitsToUint(value) & infinite_bits) != infinite_bits;
}

bvec4 are_finite(vec4 values) {
    return notEqual(floatBitsToUint(values) & infinite_bits, uvec4(infinite_bits));
}

bool all_finite(vec3 values) {
    return all(are_finite(vec4(values, 0)));
}

// `nan_tally`, `positive_tally` or `negative_tally`, whichever first fits any of the numbers, or
// else `no_tally`.
uint tally_of(uint scalar, vec4 high) {
    uvec4 words = floatBitsToUint(high);
    uvec4 tallies = mix(uvec4(negative_tally), uvec4(positive_tally), equal(words, uvec4(infinite_bits)));
    tallies = mix(tallies, uvec4(nan_tally), greaterThan(ivec4(words & ~sign_bit), ivec4(infinite_bits)));
    tallies = mix(tallies, uvec4(no_tally), are_finite(high));
    return scalar < f16 ? no_tally : min(min(tallies.x, tallies.y), min(tallies.z, tallies.w));
}

bool has_64_bits(uint scalar) {
    return scalar == u64 || scalar == i64 || scalar == f64;
}

bool fits_a_float(uint scalar) {
    return scalar != u32 && scalar != i32 && !has_64_bits(scalar);
}

// For a scalar that `fits_a_float`.
vec4 floats_of(uint scalar, uvec4 words) {
    return scalar == f32    ? uintBitsToFloat(words)
           : scalar == bf16 ? uintBitsToFloat(words << 16)
           : scalar == f16  ? vec4(unpackHalf2x16(words.x).x, unpackHalf2x16(words.y).x, unpackHalf2x16(words.z).x, unpackHalf2x16(words.w).x)
           : scalar == u8   ? vec4(ivec4(words & 0xffu))
           : scalar == u16  ? vec4(ivec4(words & 0xffffu))
                            : vec4(bitfieldExtract(ivec4(words), 0, scalar == i8 ? 8 : 16));
}

vec4 powers_of_two(ivec4 exponents) {
    return intBitsToFloat(exponents + 127 << 23);
}

// `digits` times `unit`, with the signs of the words.
vec4 part_of(uvec4 digits, float unit, uvec4 signed_words) {
    return vec4(ivec4(digits)) * uintBitsToFloat(floatBitsToUint(unit) | signed_words & sign_bit);
}

// This does for floats as long as `relative` scales them by no more than 2^farthest_exponent.
Numbers unsplit(vec4 floats) {
    return Numbers(floats, vec4(0), vec4(0), ivec4(0), true);
}

Numbers split(uint scalar, Bits bits) {
    if (scalar == f64) {
        uvec4 field = bits.upper >> 20 & 0x7ffu;
        uvec4 digits = bits.upper & 0xfffffu;
        uvec4 special = bits.upper & sign_bit | infinite_bits | min(digits | bits.lower, 1u) << 22;
        return Numbers(mix(part_of(digits | min(field, 1u) << 20, exp2(-20.0), bits.upper), uintBitsToFloat(special), equal(field, uvec4(0x7ff))),
                       part_of(bits.lower >> 16, exp2(-36.0), bits.upper),
                       part_of(bits.lower & 0xffffu, exp2(-52.0), bits.upper),
                       ivec4(max(field, 1u)) - 1023, false);
    }
    if (!fits_a_float(scalar)) {
        uvec4 upper = scalar == i32 ? uvec4(ivec4(bits.lower) >> 31) : bits.upper;
        uvec4 negative = scalar == i32 || scalar == i64 ? uvec4(ivec4(upper) >> 31) : uvec4(0);
        uvec4 carry;
        uvec4 lower = uaddCarry(bits.lower ^ negative, negative & 1u, carry);
        upper = (upper ^ negative) + carry;
        return Numbers(part_of(upper >> 10, exp2(42.0), negative),
                       part_of((upper & 0x3ffu) << 11 | lower >> 21, exp2(21.0), negative),
                       part_of(lower & 0x1fffffu, 1.0, negative), ivec4(0), false);
    }
    vec4 whole = floats_of(scalar, bits.lower);
    if (scalar != f32 && scalar != bf16) {
        return unsplit(whole);
    }
    // Arithmetic on the float itself would overflow, or take a subnormal one for zero.
    uvec4 words = floatBitsToUint(whole);
    uvec4 field = words >> 23 & 0xffu;
    return Numbers(mix(whole, part_of(words & 0x7fffffu | min(field, 1u) << 23, exp2(-23.0), words), are_finite(whole)),
                   vec4(0), vec4(0), ivec4(max(field, 1u)) - 127, true);
}

Numbers numbers_of(Split one) {
    return Numbers(one.parts.xxxx, one.parts.yyyy, one.parts.zzzz, ivec4(one.exponent), false);
}

Split first_of(Numbers numbers) {
    return Split(vec3(numbers.high.x, numbers.middle.x, numbers.low.x), numbers.exponent.x);
}

// The same number, with an exponent that is no less than its own.
Split with_exponent(Split number, int exponent) {
    return Split(number.parts * powers_of_two(ivec4(max(number.exponent - exponent, -126))).xxx, exponent);
}

// The numbers over 2^exponent, rounded.
vec4 mantissas_of(Numbers numbers) {
    return numbers.is_short ? numbers.high : numbers.high + (numbers.middle + numbers.low);
}

// number / 2^exponent - origin. What is finite stays finite, as what lies very far off is brought
// nearer, and what is not stays as it is.
vec4 relative(Numbers numbers, Origin origin, int exponent) {
    vec4 unit = powers_of_two(clamp(numbers.exponent - exponent, -126, farthest_exponent));
    precise vec4 difference = numbers.high * unit - origin.high;
    if (numbers.is_short) {
        const float farthest = exp2(farthest_exponent + 2.0);
        difference = clamp(difference - origin.middle - origin.low, -farthest, farthest);
    } else {
        difference = difference + (numbers.middle * unit - origin.middle) + (numbers.low * unit - origin.low);
    }
    return mix(numbers.high, difference, are_finite(numbers.high));
}

// What a float cannot hold becomes zero or the largest float.
vec4 narrowed(Numbers numbers) {
    vec4 scaled = mantissas_of(numbers) * powers_of_two(clamp(numbers.exponent, -127, 127));
    const float largest = 3.4028234e38;
    scaled = mix(clamp(scaled, -largest, largest), sign(numbers.high) * largest, greaterThan(numbers.exponent, ivec4(127)));
    return mix(numbers.high, scaled, are_finite(numbers.high));
}

// The nearest multiples of `unit`, which is a power of two.
vec4 snapped(vec4 values, float unit) {
    return round(values * (1 / unit)) * unit;
}

// Do not take a component of the other's result instead. If such a thing feeds a `precise` variable,
// glslang 12 can loop for ever.
float snapped(float value, float unit) {
    return round(value * (1 / unit)) * unit;
}

// How much longer a vector is than `guess`, to about 2^-40. The vector is `coarse + fine`. `coarse`
// and `guess` are multiples of 2^-19 below 4, so that their halves have exact products and sums.
float length_error(vec4 coarse, vec4 fine, float guess) {
    vec4 upper = snapped(coarse, exp2(-9.0));
    vec4 lower = coarse - upper;
    float upper_guess = snapped(guess, exp2(-9.0));
    float lower_guess = guess - upper_guess;
    precise float residual = (dot(upper, upper) - upper_guess * upper_guess) + 2 * (dot(upper, lower) - upper_guess * lower_guess) +
                             (dot(lower, lower) - lower_guess * lower_guess + dot(fine, 2 * coarse + fine));
    return residual / (2 * max(guess, 1));
}

// A vector's length, as a double in the first component. It has about 12 digits, or 7 if the
// vector's components fit a float.
Bits magnitude_of(uint scalar, Numbers vector) {
    ivec4 sizes = vector.exponent + (floatBitsToInt(abs(mantissas_of(vector))) >> 23) - 127;
    int exponent = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
    vec4 unit = powers_of_two(clamp(vector.exponent - exponent, -126, 126));
    precise vec4 scaled = mantissas_of(vector) * unit;
    precise float size = sqrt(dot(scaled, scaled));
    uint word = floatBitsToUint(size);
    uint extra_digits = 0;
    if (!fits_a_float(scalar)) {
        vec4 coarse = snapped(scaled, exp2(-19.0));
        precise vec4 fine = (vector.high * unit - coarse) + vector.middle * unit + vector.low * unit;
        float guess = snapped(size, exp2(-19.0));
        float error = length_error(coarse, fine, guess);
        // The float just below the length, and then the rest as a share of its last digit.
        precise float nearest = guess + error;
        word = floatBitsToUint(nearest) - (nearest - guess > error ? 1 : 0);
        precise float rest = error - (uintBitsToFloat(word) - guess);
        extra_digits = uint(clamp(rest / max(uintBitsToFloat(word & infinite_bits), 0.5) * exp2(52.0), 0, exp2(29.0) - 32));
    }
    int field = int(word >> 23) - 127 + exponent + 1023;
    uint tally = tally_of(scalar, vector.high);
    uvec2 double_bits = uvec2(word << 29 | extra_digits, uint(field) << 20 | word >> 3 & 0xfffffu);
    double_bits = mix(double_bits, uvec2(~0u, 0x7fefffffu), bvec2(field > 0x7fe));
    double_bits = mix(double_bits, uvec2(0), bvec2(min(field, int(word)) < 1));
    double_bits = mix(double_bits, uvec2(0, 0x7ff00000u | uint(tally == nan_tally) << 19), bvec2(tally != no_tally));
    return Bits(uvec4(double_bits.x, 0, 0, 0), uvec4(double_bits.y, 0, 0, 0));
}

// Unsigned integers of 64 bits that order as the numbers do. The lower word is zero unless the
// scalar `has_64_bits`.
Bits keys_of(uint scalar, Bits bits) {
    if (scalar == f64) {
        uvec4 negative = uvec4(ivec4(bits.upper) >> 31);
        return Bits(bits.lower ^ negative, bits.upper ^ (negative | sign_bit));
    }
    if (fits_a_float(scalar)) {
        uvec4 words = floatBitsToUint(floats_of(scalar, bits.lower));
        return Bits(uvec4(0), words ^ (uvec4(ivec4(words) >> 31) | sign_bit));
    }
    uint bias = scalar == i32 || scalar == i64 ? sign_bit : 0;
    return has_64_bits(scalar) ? Bits(bits.lower, bits.upper ^ bias) : Bits(uvec4(0), bits.lower ^ bias);
}

uvec2 key_at(Bits keys, uint which) {
    return uvec2(keys.lower[which], keys.upper[which]);
}

bool is_less(uint scalar, uvec2 key, uvec2 other) {
    return has_64_bits(scalar) ? mix(key.y < other.y, key.x < other.x, key.y == other.y) : key.y < other.y;
}

bool is_positive(uint scalar, uvec2 key) {
    return is_less(scalar, uvec2(0, scalar == u32 || scalar == u64 ? 0 : sign_bit), key);
}

// The number that a key stands for.
Split split_of_key(uint scalar, uvec2 key) {
    bool is_float = scalar == f64 || fits_a_float(scalar);
    key ^= is_float && key.y < sign_bit ? uvec2(~0u) : uvec2(0, scalar == u32 || scalar == u64 ? 0 : sign_bit);
    key = has_64_bits(scalar) ? key : uvec2(key.y, 0);
    return first_of(split(fits_a_float(scalar) ? f32 : scalar, Bits(key.xxxx, key.yyyy)));
}
