// Reading a 2D field straight from shared memory, and mapping its values to colours.
// Memory is read by address, which has no limit like a storage buffer's range.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_samplerless_texture_functions : require

const uint from_zeros = 0;
const uint from_floats = 1;
const uint from_bytes = 2;
// All of a cell's bytes lie in one word.
const uint from_packed_bytes = 3;

// A coloring's own constants may take the low ids.
#ifndef FIRST_CONSTANT
#define FIRST_CONSTANT 0
#endif
layout(constant_id = FIRST_CONSTANT + 0) const uint source = 0;
layout(constant_id = FIRST_CONSTANT + 1) const uint components = 1;
layout(constant_id = FIRST_CONSTANT + 2) const uint component_step = 4;
layout(constant_id = FIRST_CONSTANT + 3) const uint channels = 1;
layout(constant_id = FIRST_CONSTANT + 4) const uint full_scale = 1;
layout(constant_id = FIRST_CONSTANT + 5) const bool finds_low = false;
layout(constant_id = FIRST_CONSTANT + 6) const bool finds_high = false;
layout(constant_id = FIRST_CONSTANT + 7) const bool is_magnitude = false;

struct Field {
    uvec2 cells;
    uvec2 scale;
    uint columns;
    uint rows;
    uint cell_step;
    uint live_cells;
    float low;
    float high;
    vec2 unused;
};

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Word {
    uint value;
};

layout(buffer_reference, buffer_reference_align = 8) readonly buffer Scale {
    // The largest keys of the negated values and of the values. Zero: there was no finite one.
    uvec2 keys;
    uint colours[256];
};

#ifdef TRANSOM_COLORING
vec4 transom_recolour(vec4 value, float place, vec2 uv, vec4 usual);
#endif

const vec3 nan_colour = vec3(1, 0, 1);

// From the bits, since a compiler may assume that floats are finite.
bool is_nan(float value) {
    return (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u;
}

bool is_finite(float value) {
    return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u;
}

// Keys order as their floats do.
uint key_of(float value) {
    uint bits = floatBitsToUint(value);
    return bits ^ (bits >= 0x80000000u ? 0xffffffffu : 0x80000000u);
}

float value_of(uint key) {
    return uintBitsToFloat(key ^ (key >= 0x80000000u ? 0x80000000u : 0xffffffffu));
}

uvec2 advance(uvec2 address, uvec2 bytes) {
    uint carry;
    uint low = uaddCarry(address.x, bytes.x, carry);
    return uvec2(low, address.y + bytes.y + carry);
}

#ifdef FROM_TEXTURE
layout(set = 0, binding = 0) uniform texture2D texels;

vec4 read_texel(ivec2 at, int level) {
    vec4 texel = texelFetch(texels, at, level);
    return full_scale == 1 ? texel : round(texel * float(full_scale));
}
#endif

float read_component(uvec2 cell, uint component) {
    uvec2 at = advance(cell, uvec2(component * component_step, 0));
    if (source == from_floats) {
        return uintBitsToFloat(Word(at).value);
    }
    return float(Word(uvec2(at.x & ~3u, at.y)).value >> 8 * (at.x & 3u) & 0xffu);
}

// The index must be inside the array: lanes that only help their neighbours read memory too.
vec4 read_cell(Field field, uint index) {
#ifdef FROM_TEXTURE
    return read_texel(ivec2(index % field.columns, index / field.columns), 0);
#else
    if (source == from_zeros) {
        return vec4(0);
    }
    uvec2 offset;
    umulExtended(index, field.cell_step, offset.y, offset.x);
    uvec2 cell = advance(field.cells, offset);
    if (source == from_packed_bytes) {
        uint word = Word(uvec2(cell.x & ~3u, cell.y)).value >> 8 * (cell.x & 3u);
        return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 0xffu);
    }
    vec4 value = vec4(read_component(cell, 0), 0, 0, 0);
    if (components > 1) {
        value.y = read_component(cell, 1);
    }
    if (components > 2) {
        value.z = read_component(cell, 2);
    }
    if (components > 3) {
        value.w = read_component(cell, 3);
    }
    return value;
#endif
}

bool has_nan(vec4 cell) {
    return is_nan(cell.x) || (components > 1 && is_nan(cell.y)) ||
           (components > 2 && is_nan(cell.z)) || (components > 3 && is_nan(cell.w));
}

// A one-channel cell's value.
float scalar_of(vec4 cell) {
    if (!is_magnitude) {
        return cell.x;
    }
    vec4 size = mix(vec4(0), abs(cell), lessThan(uvec4(0, 1, 2, 3), uvec4(components)));
    float largest = max(max(size.x, size.y), max(size.z, size.w));
    // Squaring as they are would overflow, or vanish, long before the length does.
    float whole = largest > 0 && is_finite(largest) ? largest * length(size / largest) : largest;
    return has_nan(cell) ? uintBitsToFloat(0x7fc00000u) : whole;
}

// The values at the two ends of the colormap.
vec2 range_of(Field field) {
    vec2 range = vec2(field.low, field.high);
    if (finds_low || finds_high) {
        uvec2 keys = Scale(field.scale).keys;
        vec2 found = keys.x == 0 ? vec2(0) : vec2(-value_of(keys.x), value_of(keys.y));
        range = mix(range, found, bvec2(finds_low, finds_high));
    }
    return range;
}

// 0 at the low end and 1 at the high end, unclamped. A range of one value is the middle.
float place_in(vec2 range, float value) {
    // Halves keep the differences finite.
    precise float span = 0.5 * range.y - 0.5 * range.x;
    precise float above = 0.5 * value - 0.5 * range.x;
    return span > 0 ? above / span : 0.5 + 0.5 * sign(above);
}

vec3 colour_at(Field field, float place) {
    uint entry = min(uint(clamp(place, 0, 1) * 255 + 0.5), 255u);
    return unpackUnorm4x8(Scale(field.scale).colours[entry]).rgb;
}
