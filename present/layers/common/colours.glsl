// From values to colours.
#include "data.glsl"

// What measure.comp found, as keys; zero where it found nothing. `Findings` in block.hpp.
layout(buffer_reference, buffer_reference_align = 16) buffer Scale {
    // The largest of the negated tints and of the tints, the NaNs, and the densest pixel's count.
    uint lowest;
    uint highest;
    uint nans;
    uint densest;
    uint negated_corner[3];
    uint corner[3];
    uint longest;
    uint lost;
    uint colours[256];
};

const uint finds_low = 1, finds_high = 2, logarithmic = 4, symmetric = 8;
const vec3 nan_colour = vec3(1, 0, 1);

#ifdef TRANSOM_COLORING
vec4 transom_recolour(vec4 value, float place, vec2 uv, vec4 usual);
#endif

// Keys order as their floats do.
uint key_of(float value) {
    uint bits = floatBitsToUint(value);
    return bits ^ (bits >= 0x80000000u ? 0xffffffffu : 0x80000000u);
}

float value_of(uint key) {
    return uintBitsToFloat(key ^ (key >= 0x80000000u ? 0x80000000u : 0xffffffffu));
}

uint tint_channels() {
    return is_magnitude(tint_format) ? 1 : components_in(tint_format);
}

float full_scale() {
    uint scalar = scalar_in(tint_format);
    return scalar >= f16 ? 1 : scalar == u16 ? 65535 : 255;
}

#ifdef FROM_TEXTURE
layout(set = 0, binding = 1) uniform texture2D texels;

vec4 read_texel(ivec2 at, int level) {
    vec4 texel = mix(vec4(0), texelFetch(texels, at, level), lessThan(uvec4(0, 1, 2, 3), uvec4(components_in(tint_format))));
    return full_scale() == 1 ? texel : round(texel * full_scale());
}

vec4 read_tint(uint index) {
    return read_texel(ivec2(own[3].xy) + ivec2(index % grid.w, index / grid.w), 0);
}
#else
vec4 read_tint(uint index) {
    return read(tints, tint_format, index);
}
#endif

// The values at the two ends of the colormap, or their logarithms. `Builtin::legend` does the same.
vec2 find_range() {
    vec2 range = fixed_range;
    if ((scale_flags & (finds_low | finds_high)) != 0) {
        Scale scale = Scale(scale_address);
        vec2 found = scale.highest == 0 ? vec2((scale_flags & logarithmic) != 0) : vec2(-value_of(scale.lowest), value_of(scale.highest));
        range = mix(range, found, bvec2(scale_flags & finds_low, scale_flags & finds_high));
    }
    if ((scale_flags & symmetric) != 0) {
        return vec2(-1, 1) * max(abs(range.x), abs(range.y));
    }
    return (scale_flags & logarithmic) != 0 ? log2(range) : range;
}

// 0 at the low end and 1 at the high end, unclamped. A range of one value is the middle.
float place_in(vec2 range, float value) {
    if ((scale_flags & logarithmic) != 0) {
        value = value > 0 ? log2(value) : -1000;
    }
    // Halves keep the differences finite.
    precise float span = 0.5 * range.y - 0.5 * range.x;
    precise float above = 0.5 * value - 0.5 * range.x;
    return span > 0 ? above / span : 0.5 + 0.5 * sign(above);
}

// Its alpha is the transfer function's opacity.
vec4 entry_at(float place) {
    int entry = min(int(clamp(place, 0, 1) * 255 + 0.5), 255);
#ifndef TRANSOM_COLORING
    if ((viewed & scale_is_viewed) != 0) {
        return texelFetch(scale_colours, 12 + entry);
    }
#endif
    return unpackUnorm4x8(Scale(scale_address).colours[max(entry, 0)]);
}

vec3 colour_at(float place) {
    return entry_at(place).rgb;
}

vec3 places_in(vec2 range, vec3 value) {
    return vec3(place_in(range, value.r), place_in(range, value.g), place_in(range, value.b));
}

// An element's colour, from the layer's one colour, its scalar or its RGB.
vec3 colour_of(vec2 range, uint index) {
    if (tint_channels() == 0) {
        return solid_colour.rgb;
    }
    vec4 value = read_tint(index);
    vec3 colour = tint_channels() == 1 ? colour_at(place_in(range, scalar_of(tint_format, value)))
                                       : clamp(places_in(range, value.rgb), 0, 1);
    return has_nan(value) ? nan_colour : colour;
}

// The normal is in the camera's space. The light is above the camera's shoulder, and lights both
// sides.
vec3 lit(vec3 colour, vec3 normal) {
    vec3 facing = normal * inversesqrt(max(dot(normal, normal), 1e-20));
    const vec3 light = normalize(vec3(-0.3, 0.6, 1));
    float shine = pow(abs(dot(facing, normalize(light + vec3(0, 0, 1)))), 48);
    return colour * (0.3 + 0.7 * abs(dot(facing, light))) + 0.12 * shine;
}
