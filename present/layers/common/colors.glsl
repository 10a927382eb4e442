// From a layer's values to colours.
//
// A value becomes a colour in three steps. `offsets_in` says how far it lies from the start of the
// colormap's scale, which is where it becomes a float: see numbers.glsl. `fractions_in` divides that
// by the scale's span. `color_at` looks the fraction up in the palette: the colormap as a table,
// which the host has uploaded.
//
// summarise.comp has worked out the scale earlier in the same submission, so a picture never waits
// for the host or uses an older frame's range.
//
// RGB values take the first two steps for each channel, and need no palette.
#include "data.glsl"

// DataMeasurer's buffer.
layout(buffer_reference, buffer_reference_align = 16) buffer StatsBuffer {
    uint palette[palette_entries];
    DataStats stats;
};

struct ColorScale {
    // The value at the low end.
    Split start;
    // The offset of the value at the high end.
    float span;
};

const vec3 nan_color = vec3(1, 0, 1);
const vec3 infinity_color = vec3(0, 1, 1);
// On a logarithmic scale, the offset of what is not positive. No double's is lower.
const float offset_of_zero = -1e4;

#ifdef TRANSOM_COLORING
// Calls the user's function. coloring.glsl defines it.
vec4 transom_recolor(vec4 value, float fraction, vec2 uv, vec4 usual);
#endif

uint color_channels() {
    return color_format.is_magnitude ? 1 : color_format.components;
}

// The value of a channel that is fully on.
float full_intensity() {
    uint scalar = color_format.scalar;
    return scalar >= f16 ? 1 : scalar == u16 ? 65535 : 255;
}

#ifdef FROM_TEXTURE
layout(set = 0, binding = 1) uniform texture2D texels;

// A texture's numbers are read as floats.
Format stored_format = Format(f32, color_format.components, color_format.is_magnitude, 0, false, 0, 0, color_format.is_plain, false, color_attribute);

// Sampling divides integers by their full intensity, which this undoes.
Bits read_texel(ivec2 at, int level) {
    vec4 texel = mix(vec4(0), texelFetch(texels, at, level), lessThan(uvec4(0, 1, 2, 3), uvec4(color_format.components)));
    return Bits(floatBitsToUint(full_intensity() == 1 ? texel : round(texel * full_intensity())), uvec4(0));
}

Bits read_color(Source unused, uint index) {
    return read_texel(draw.texture_origin + ivec2(index % draw.row_pitch, index / draw.row_pitch), 0);
}
#else
Format stored_format = color_format;

Bits read_color(Source colors, uint index) {
    return read(colors, color_format, index);
}
#endif

// With `has_quads`: four elements' floats, from an index that is a multiple of four.
uvec4 read_quad(Source colors, uint index) {
    return color_format.has_view ? fetch(quads_view, (colors.first_two.x >> 4) + (index >> 2)) : load_words(advance(colors.first_two.xy, index, 4), 4);
}

// The type of the values that give the colours.
uint value_scalar() {
    return color_format.is_magnitude ? f64 : stored_format.scalar;
}

Numbers read_values(uint index) {
    return values_of(stored_format, read_color(draw.colors, index));
}

ColorScale find_scale() {
    StatsBuffer found = StatsBuffer(draw.stats_address);
    return ColorScale(Split(found.stats.scale_start.parts, found.stats.scale_start.exponent), found.stats.scale_span);
}

// In units of 2 to the exponent of `start`. What is not finite stays as it is.
vec4 differences_from(Split start, Numbers values) {
    return relative(values, Origin(start.parts.xxxx, start.parts.yyyy, start.parts.zzzz), start.exponent);
}

// Those differences, or on a logarithmic scale the logarithms of the ratios.
vec4 offsets_in(Split start, Numbers values) {
    vec4 differences = differences_from(start, values);
    if ((range_flags & is_logarithmic) == 0) {
        return differences;
    }
    float base = mantissas_of(numbers_of(start)).x;
    vec4 mantissas = mantissas_of(values);
    vec4 far = vec4(values.exponent - start.exponent) + log2(max(mantissas, 1e-30)) - log2(base);
    // That would lose a small difference, for which this is the series of 2 atanh.
    vec4 ratio = differences / (2 * base + differences);
    vec4 square = ratio * ratio;
    vec4 near = ratio * (2 / log(2.0)) * (1 + square * (1.0 / 3 + square * (1.0 / 5 + square / 7)));
    vec4 offsets = mix(far, near, lessThan(abs(differences), vec4(0.25 * base)));
    return mix(values.high, mix(vec4(offset_of_zero), offsets, greaterThan(mantissas, vec4(0))), are_finite(values.high));
}

// 0 at the low end and 1 at the high end, unclamped. A range of one value is the middle.
vec4 fractions_in(ColorScale scale, vec4 offsets) {
    return mix(0.5 + 0.5 * sign(offsets), offsets / scale.span, bvec4(scale.span > 0));
}

float fraction_in(ColorScale scale, float offset_in_scale) {
    return fractions_in(scale, vec4(offset_in_scale)).x;
}

// The value at a fraction of the scale, as a float.
float value_at(ColorScale scale, float fraction) {
    Numbers value = numbers_of(scale.start);
    float above = fraction * scale.span;
    if ((range_flags & is_logarithmic) != 0) {
        return narrowed(Numbers(mantissas_of(value) * exp2(fract(above)), vec4(0), vec4(0), value.exponent + int(floor(above)), true)).x;
    }
    return narrowed(Numbers(mantissas_of(value) + above, vec4(0), vec4(0), value.exponent, true)).x;
}

// Entry n runs from n to n + 1. Its alpha is a volume's opacity.
vec4 palette_entry_at(float place) {
    int entry = int(clamp(place, 0, 255)) & 255;
#ifndef TRANSOM_COLORING
    if ((view_flags & palette_has_view) != 0) {
        return texelFetch(palette_texels, entry);
    }
#endif
    return color_of_bytes(StatsBuffer(draw.stats_address).palette[entry]);
}

// The middle of a range lies just between two entries, and rounding must not toss it from one to the other.
const float place_of_low_end = 0.5 + 1.0 / 4096;

vec4 palette_entry(float fraction) {
    return palette_entry_at(fraction * 255 + place_of_low_end);
}

vec3 color_at(float fraction) {
    return palette_entry((range_flags & wraps) != 0 ? fract(fraction) : fraction).rgb;
}

// An element's values as the colormap takes them. A label counts by its remainder.
Numbers values_to_map(Bits item) {
    const uint labels = range_flags >> labels_shift;
    if (labels == 0) {
        return values_of(stored_format, item);
    }
    uint scalar = stored_format.scalar;
    const uint count = max(labels, 1);
    uint lower = fits_a_float(scalar) ? uint(int(floats_of(scalar, item.lower).x)) : item.lower.x;
    uint upper = has_64_bits(scalar) ? item.upper.x : scalar == u32 ? 0 : uint(int(lower) >> 31);
    const uint of_a_word = (0xffffffffu % count + 1) % count;
    uint of_sign = scalar != u64 && int(upper) < 0 ? count - of_a_word * of_a_word % count : 0;
    return unsplit(vec4((lower % count + upper % count * of_a_word + of_sign) % count));
}

float alpha_of(Numbers values) {
    return color_channels() == 4 ? clamp(narrowed(values).a / full_intensity(), 0, 1) : 1;
}

// The colour of an element whose `tally_of` is this.
vec4 with_mark(vec4 usual, uint tally) {
    return mix(vec4(mix(infinity_color, nan_color, bvec3(tally == nan_tally)), 1), usual, bvec4(tally == no_tally));
}

vec4 color_of_values(ColorScale scale, Numbers values) {
    vec4 fractions = fractions_in(scale, offsets_in(scale.start, values));
    vec3 usual = color_channels() == 1 ? color_at(fractions.x) : clamp(fractions.rgb, 0, 1);
    return with_mark(vec4(usual, alpha_of(values)), tally_of(value_scalar(), values.high));
}

// An element's colour and its own alpha, from the layer's one colour, its scalar or its channels.
vec4 color_of(ColorScale scale, uint index) {
    return color_channels() == 0 ? vec4(draw.solid_color.rgb, 1) : color_of_values(scale, values_to_map(read_color(draw.colors, index)));
}

// Whether an element's paint is its value. Between two elements that is what has to be interpolated, or
// the colours there would be none of the colormap's. Labels have nothing between them, and angles wrap.
bool paints_values() {
    return color_channels() == 1 && range_flags >> labels_shift == 0 && ((range_flags & wraps) == 0 || (layer_flags & has_contours) != 0);
}

// Its fraction of the range, and then 1 in one of three places: for a finite value, a NaN or an infinity.
vec4 paint_of_value(ColorScale scale, Numbers values) {
    float above = offsets_in(scale.start, values).x;
    float fraction = mix(clamp(fraction_in(scale, above), -1e6, 1e6), -0.01, (range_flags & is_logarithmic) != 0 && above == offset_of_zero);
    uint tally = tally_of(value_scalar(), values.high);
    return vec4(mix(0, fraction, tally == no_tally), tally == no_tally, tally == nan_tally, tally != no_tally && tally != nan_tally);
}

// Paints can be interpolated, and then `color_of_blend` takes them.
vec4 paint_of(ColorScale scale, uint index) {
    if (color_channels() == 0) {
        return vec4(draw.solid_color.rgb, 1);
    }
    Numbers values = values_to_map(read_color(draw.colors, index));
    return paints_values() ? paint_of_value(scale, values) : color_of_values(scale, values);
}

vec4 color_of_blend(vec4 paint) {
    if (!paints_values()) {
        return paint;
    }
    return vec4(paint.y * color_at(paint.x / max(paint.y, 1e-20)) + paint.z * nan_color + paint.w * infinity_color, 1);
}

// The normal is in the camera's space. The light is above the camera's shoulder, and lights both
// sides.
vec3 lit(vec3 color, vec3 normal) {
    vec3 facing = normal * inversesqrt(max(dot(normal, normal), 1e-20));
    const vec3 light = normalize(vec3(-0.3, 0.6, 1));
    // The 48th power, which `pow` would take a logarithm for.
    float shine = dot(facing, normalize(light + vec3(0, 0, 1)));
    shine *= shine * shine;
    shine *= shine;
    shine *= shine;
    shine *= shine;
    shine *= shine;
    return color * (0.3 + 0.7 * abs(dot(facing, light))) + 0.12 * shine;
}
