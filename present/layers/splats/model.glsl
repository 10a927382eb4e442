// Reads the user's splats. Their means are the positions, and plain colours the colours. The rest travel in
// the places of attributes that the layer lacks: see `bind_model` in splats.cpp.

Format scale_format = unpack_format(packed_pose_format, pose_attribute);
Format opacity_format = unpack_format(packed_rotation_format, rotation_attribute);

const uint degree = variant >> degree_shift & 3;
const uint coefficients = (degree + 1) * (degree + 1);

vec4 floats_in(Source source, Format format, uint index) {
    Bits item = read(source, format, index);
    return fits_a_float(format.scalar) ? floats_of(format.scalar, item.lower) : narrowed(split(format.scalar, item));
}

uint tally_of(vec4 numbers) {
    return tally_of(f32, numbers);
}

struct Shape {
    // Of length 1, with w last.
    vec4 turn;
    // In the unit that positions are read in.
    vec3 sizes;
    float opacity;
    // Of all that, once it has been through its activation. A quaternion of zero is a NaN.
    uint tally;
    // The `looks_like` flags.
    uint doubts;
};

Shape read_shape(uint index) {
    Shape shape;
    shape.doubts = 0;
    vec4 turn = floats_in(draw.auxiliary, auxiliary_format, index).yzwx;
    float largest = max(max(abs(turn.x), abs(turn.y)), max(abs(turn.z), abs(turn.w)));
    shape.turn = normalize(turn / max(largest, 1e-37));
    shape.tally = mix(tally_of(turn), nan_tally, all(are_finite(turn)) && largest == 0);

    if ((variant & has_log_scales) != 0) {
        vec3 logarithms = floats_in(draw.poses, scale_format, index).xyz;
        shape.sizes = exp2(clamp(logarithms / log(2.0) - draw.unit_exponent, -120, 60));
        // The logarithm of zero is a size like any other.
        bvec3 is_zero = equal(floatBitsToUint(logarithms), uvec3(infinite_bits | sign_bit));
        shape.tally = min(shape.tally, tally_of(vec4(mix(logarithms, vec3(0), is_zero), 0)));
    } else {
        Numbers sizes = split(scale_format.scalar, read(draw.poses, scale_format, index));
        shape.sizes = relative(sizes, at_zero, draw.unit_exponent).xyz;
        shape.doubts = mix(0u, looks_like_logarithms, all(lessThan(shape.sizes, vec3(0))));
        shape.sizes = abs(shape.sizes);
        shape.tally = min(shape.tally, tally_of(sizes.high));
    }

    float opacity = floats_in(draw.rotations, opacity_format, index).x;
    uint tally = tally_of(vec4(opacity));
    shape.opacity = (variant & has_logits) != 0 ? 1 / (1 + exp(-clamp(opacity, -80, 80))) : clamp(opacity, 0, 1);
    shape.tally = min(shape.tally, mix(tally, no_tally, (variant & has_logits) != 0 && tally != nan_tally));
    shape.doubts |= mix(0u, looks_like_a_logit, (variant & has_logits) == 0 && abs(opacity - 0.5) > 0.501 && tally == no_tally);
    return shape;
}

// Copies, as a CPU driver would read the uniform block again for each coefficient.
Source first_harmonics;
Source other_harmonics;

void begin_harmonics() {
    first_harmonics = draw.extra;
    other_harmonics = draw.indices;
}

vec3 read_coefficient(uint index, uint which) {
    if ((variant & has_rest) == 0) {
        return floats_in(first_harmonics, extra_format, index * coefficients + which).xyz;
    }
    return which == 0 ? floats_in(first_harmonics, extra_format, index).xyz : floats_in(other_harmonics, index_format, index * (coefficients - 1) + which - 1).xyz;
}
