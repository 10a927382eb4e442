// How cells are mixed, in a tile or in a pixel. Each gives a term, and the terms are averaged.
//
// With one channel, a term is its fraction of the range, and then 1 in one of three places: for a
// finite value, a NaN or an infinity. So a pixel has the colour of its mean value, which the colour
// bar explains. Colours, a coloring's results, and the colours of a cyclic or categorical map are
// averaged themselves, with their alpha multiplied in.

bool mixes_values() {
#ifdef TRANSOM_COLORING
    return false;
#else
    return color_channels() == 1 && (range_flags & (wraps | has_steps)) == 0;
#endif
}

vec4 toned(vec4 light) {
    if ((variant & has_curve) == 0) {
        return light;
    }
    light = clamp(light * parameters.exposure_factor, 0, 1e9);
    if ((variant & by_reinhard) != 0) {
        light /= 1 + light;
    } else if ((variant & by_aces) != 0) {
        // Krzysztof Narkowicz's fit (CC0).
        light = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    }
    if ((variant & by_srgb) != 0) {
        return mix(1.055 * pow(light, vec4(1 / 2.4)) - 0.055, 12.92 * light, lessThan(light, vec4(0.0031308)));
    }
    return pow(light, vec4(parameters.inverse_gamma));
}

// `uv` is for a coloring.
vec4 color_of_cell(ColorScale scale, Bits cell, vec2 uv) {
    Numbers values = values_to_map(cell);
    vec4 fractions = fractions_in(scale, offsets_in(scale.start, values));
    vec4 usual = color_channels() == 1
        ? vec4(color_at(toned(fractions.xxxx).x), 1)
        : clamp(vec4(toned(fractions).rgb, alpha_of(values)), 0, 1);
    uint tally = tally_of(value_scalar(), values.high);
    usual = with_mark(usual, tally);
#ifdef TRANSOM_COLORING
    vec4 floats = fits_a_float(stored_format.scalar) ? floats_of(stored_format.scalar, cell.lower) : narrowed(split(stored_format.scalar, cell));
    usual = tally == nan_tally ? usual : clamp(transom_recolor(floats, fractions.x, uv, usual), 0, 1);
#endif
    return usual;
}

// The sum of the terms of four values, each with its weight.
vec4 terms_of(ColorScale scale, Numbers values, vec4 weights) {
    vec4 fractions = clamp(toned(fractions_in(scale, offsets_in(scale.start, values))), 0, 1);
    bvec4 are_numbers = value_scalar() < f16 ? bvec4(true) : are_finite(values.high);
    bvec4 are_nans = value_scalar() < f16 ? bvec4(false) : greaterThan(floatBitsToInt(values.high) & 0x7fffffff, ivec4(infinite_bits));
    vec4 finite = mix(vec4(0), weights, are_numbers);
    vec4 nans = mix(vec4(0), weights, are_nans);
    return vec4(1) * mat4(finite * mix(vec4(0), fractions, are_numbers), finite, nans, weights - finite - nans);
}

vec4 term_of(ColorScale scale, Bits cell, vec2 uv) {
    if (mixes_values()) {
        Numbers values = values_of(stored_format, cell);
        Numbers first = Numbers(values.high.xxxx, values.middle.xxxx, values.low.xxxx, values.exponent.xxxx, values.is_short);
        return terms_of(scale, first, vec4(0.25));
    }
    vec4 own = color_of_cell(scale, cell, uv);
    return vec4(own.rgb * own.a, own.a);
}

vec4 color_of_mean(vec4 mean) {
    if (mixes_values()) {
        vec3 sum = mean.y * color_at(mean.x / max(mean.y, 1e-20)) + mean.z * nan_color + mean.w * infinity_color;
        return vec4(sum / max(mean.y + mean.z + mean.w, 1e-20), 1);
    }
    return vec4(mean.rgb / max(mean.a, 1e-6), mean.a);
}

// A tile is its mean term, in two words.
uvec2 packed_term(vec4 mean) {
    return uvec2(packUnorm2x16(mean.xy), packUnorm2x16(mean.zw));
}

vec4 unpacked_term(uvec2 tile) {
    return vec4(ivec4(tile.xxyy >> uvec4(0, 16, 0, 16) & 0xffffu)) * (1.0 / 65535);
}

// With `tiles_have_values` it has four: the parts of its finite values' mean, and then that
// number's exponent above its shares of NaNs and of infinities.
uvec4 packed_values(Split mean, vec2 shares) {
    uvec2 digits = uvec2(shares * 1023 + 0.5);
    return uvec4(floatBitsToUint(mean.parts), uint(mean.exponent) << 20 | digits.y << 10 | digits.x);
}

vec4 unpacked_values(ColorScale scale, uvec4 tile) {
    Numbers mean = numbers_of(Split(uintBitsToFloat(tile.xyz), int(tile.w) >> 20));
    vec2 shares = vec2(ivec2(tile.ww >> uvec2(0, 10) & 1023u)) * (1.0 / 1023);
    float finite = max(1 - shares.x - shares.y, 0);
    return vec4(finite * clamp(fraction_in(scale, offsets_in(scale.start, mean).x), 0, 1), finite, shares);
}
