// The extremes of a run of 32-bit floats, in three operations for each. They compare the bits as
// integers, since arithmetic could take a subnormal number for zero, and pass over a NaN.

// Of the bits.
struct FloatRun {
    uint least;
    uint greatest;
    int greatest_signed;
};

const FloatRun empty_run = FloatRun(~0u, 0, int(sign_bit));

// Whether the colours are single floats in an array.
bool has_plain_floats() {
#ifdef FROM_TEXTURE
    return false;
#else
    return color_format.scalar == f32 && color_format.components == 1 && !color_format.is_magnitude;
#endif
}

FloatRun with_floats(FloatRun run, uvec4 words) {
    ivec4 signed_words = ivec4(words);
    return FloatRun(min(run.least, min(min(words.x, words.y), min(words.z, words.w))),
                    max(run.greatest, max(max(words.x, words.y), max(words.z, words.w))),
                    max(run.greatest_signed, max(max(signed_words.x, signed_words.y), max(signed_words.z, signed_words.w))));
}

// False for an empty run too.
bool is_finite_run(FloatRun run) {
    return run.least <= run.greatest && run.greatest < (sign_bit | infinite_bits) && run.greatest_signed < int(infinite_bits);
}

// The bits of its least and its greatest number. Among negative ones, the least has the greatest bits.
Bits ends_of(FloatRun run) {
    return Bits(uvec4(mix(run.least, run.greatest, run.greatest >= sign_bit), mix(run.least, uint(run.greatest_signed), run.greatest_signed >= 0), 0, 0), uvec4(0));
}
