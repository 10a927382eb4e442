// What every built-in shader is given, and how it reads arrays. Memory is read by address, which
// has no limit like a storage buffer's range.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_samplerless_texture_functions : require

// A coloring's own constants may take the low ids.
#ifndef FIRST_CONSTANT
#define FIRST_CONSTANT 0
#endif
// How each source is stored, as `Feed::format` says.
layout(constant_id = FIRST_CONSTANT + 0) const uint place_format = 0;
layout(constant_id = FIRST_CONSTANT + 1) const uint tint_format = 0;
layout(constant_id = FIRST_CONSTANT + 2) const uint extra_format = 0;
layout(constant_id = FIRST_CONSTANT + 3) const uint index_format = 0;
layout(constant_id = FIRST_CONSTANT + 4) const uint scale_flags = 0;
// Its meaning is the layer's own.
layout(constant_id = FIRST_CONSTANT + 5) const uint variant = 0;
// Each fragment is then its element's index, not its colour.
layout(constant_id = FIRST_CONSTANT + 6) const bool picking = false;
// What is read through a view, beside the sources whose formats say so. See texel_views.hpp.
layout(constant_id = FIRST_CONSTANT + 7) const uint viewed = 0;
const uint scale_is_viewed = 1, scratch_is_viewed = 2;

struct Source {
    // The addresses of the first element's four components.
    uvec4 first_two;
    uvec4 last_two;
    uint stride;
    // The live elements. Nothing is read at or past this.
    uint count;
    // Where the format counts strided axes: how many items to pass over first, and each axis's
    // extent and stride, fastest first.
    uint skipped;
    uvec4 extents;
    ivec4 strides;
};

// `DrawBlock` in block.hpp.
layout(set = 0, binding = 0, std140) uniform Draw {
    // Never read this. Lavapipe 22 mistakes a block's first word for one that decides a branch. If
    // a shader reads that, it compiles the shader anew at every bind, and leaks the result.
    vec4 never_read;
    mat4 view;
    mat4 projection;
    mat4 view_projection;
    mat4 clip_to_world;
    // The panel's top left corner in the target, and its size.
    vec4 viewport;
    // The part of the panel that is drawn: its corner in the panel, and its size.
    ivec4 window;
    Source places;
    Source tints;
    Source extras;
    Source indices;
    vec4 solid_colour;
    // Columns, rows, slabs, and the elements from one row to the next.
    uvec4 grid;
    uvec2 scale_address;
    uvec2 scratch_address;
    vec2 fixed_range;
    // The pixels that a unit covers where w is 1.
    float focal;
    // The pixels that make one of the viewer's own.
    float pixel_scale;
    // Each layer says what these are.
    vec4 own[4];
};

layout(buffer_reference, buffer_reference_align = 4) buffer Word {
    uint bits;
};

#ifndef TRANSOM_COLORING
layout(set = 0, binding = 2) uniform utextureBuffer place_words;
layout(set = 0, binding = 3) uniform utextureBuffer tint_words;
layout(set = 0, binding = 4) uniform utextureBuffer extra_words;
layout(set = 0, binding = 5) uniform utextureBuffer index_words;
layout(set = 0, binding = 6) uniform textureBuffer scale_colours;
layout(set = 0, binding = 7) uniform utextureBuffer scratch_pairs;
#endif

// In a view, an address counts from the buffer's start.
uint word_at(uint format, uvec2 address) {
#ifdef TRANSOM_COLORING
    return Word(address).bits;
#else
    int word = int(address.x >> 2);
    return format >> 16 == 1   ? texelFetch(place_words, word).x
           : format >> 16 == 2 ? texelFetch(tint_words, word).x
           : format >> 16 == 3 ? texelFetch(extra_words, word).x
           : format >> 16 == 4 ? texelFetch(index_words, word).x
                               : Word(address).bits;
#endif
}

// As transom::Scalar.
const uint u8 = 1, i8 = 2, u16 = 3, i16 = 4, u32 = 5, i32 = 6, u64 = 7, i64 = 8, f16 = 9, f32 = 10, f64 = 11, bf16 = 12;

uint scalar_in(uint format) {
    return format & 15u;
}

uint components_in(uint format) {
    return format >> 4 & 7u;
}

bool is_magnitude(uint format) {
    return (format & 128u) != 0;
}

// From the bits, since a compiler may assume that floats are finite.
bool is_nan(float value) {
    return (floatBitsToUint(value) & 0x7fffffffu) > 0x7f800000u;
}

bool is_finite(float value) {
    return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u;
}

bool has_nan(vec4 value) {
    return is_nan(value.x) || is_nan(value.y) || is_nan(value.z) || is_nan(value.w);
}

bool all_finite(vec3 value) {
    return is_finite(value.x) && is_finite(value.y) && is_finite(value.z);
}

uvec2 advance(uvec2 address, uvec2 bytes) {
    uint carry;
    uint low = uaddCarry(address.x, bytes.x, carry);
    return uvec2(low, address.y + bytes.y + carry);
}

uvec2 advance(uvec2 address, uint index, uint stride) {
    uvec2 bytes;
    umulExtended(index, stride, bytes.y, bytes.x);
    return advance(address, bytes);
}

// How many bytes an item lies from the first, in 64 bits.
uvec2 offset_of(Source source, uint format, uint index) {
    uint axes = format >> 13 & 7u;
    if (axes == 0) {
        return format >> 16 != 0 ? uvec2(index * source.stride, 0) : advance(uvec2(0), index, source.stride);
    }
    uvec2 offset = uvec2(0);
    uint rest = index + source.skipped;
    for (uint axis = 0; axis < axes; ++axis) {
        uint above = axis + 1 == axes ? 0 : rest / source.extents[axis];
        uint along = rest - above * source.extents[axis];
        offset = advance(offset, along, uint(source.strides[axis]));
        offset.y -= source.strides[axis] < 0 ? along : 0;
        rest = above;
    }
    return offset;
}

// One component's bits. A narrow one has its neighbours above it.
uvec2 read_bits(Source source, uint format, uint index, uint component) {
    if (component >= components_in(format) || (format >> 8 + component & 1u) != 0) {
        return uvec2(0);
    }
    uvec4 pair = component < 2 ? source.first_two : source.last_two;
    uvec2 at = advance((component & 1u) == 0 ? pair.xy : pair.zw, offset_of(source, format, index));
    uint scalar = scalar_in(format);
    if (scalar < u32 || scalar == f16 || scalar == bf16) {
        return uvec2(word_at(format, uvec2(at.x & ~3u, at.y)) >> 8 * (at.x & 3u), 0);
    }
    bool is_wide = scalar == u64 || scalar == i64 || scalar == f64;
    return uvec2(word_at(format, at), is_wide ? word_at(format, advance(at, uvec2(4, 0))) : 0);
}

// Not every device has doubles. What a float cannot hold becomes zero or the largest.
float narrowed(uvec2 bits) {
    uint exponent = bits.y >> 20 & 0x7ffu;
    uint fraction = (bits.y & 0xfffffu) << 3 | bits.x >> 29;
    uint size = exponent == 0x7ff ? 0x7f800000u | fraction | min(bits.x, 1u)
                : exponent < 897  ? 0
                : exponent > 1150 ? 0x7f7fffffu
                : min((exponent - 896 << 23 | fraction) + (bits.x >> 28 & 1u), 0x7f7fffffu);
    return uintBitsToFloat(bits.y & 0x80000000u | size);
}

float to_float(uint scalar, uvec2 bits) {
    return scalar == f32   ? uintBitsToFloat(bits.x)
           : scalar == u8  ? float(bits.x & 0xffu)
           : scalar == i8  ? float(bitfieldExtract(int(bits.x), 0, 8))
           : scalar == u16 ? float(bits.x & 0xffffu)
           : scalar == i16 ? float(bitfieldExtract(int(bits.x), 0, 16))
           : scalar == u32 ? float(bits.x)
           : scalar == i32 ? float(int(bits.x))
           : scalar == f16 ? unpackHalf2x16(bits.x).x
           : scalar == bf16 ? uintBitsToFloat(bits.x << 16)
           : scalar == f64 ? narrowed(bits)
           : scalar == u64 ? float(bits.y) * 4294967296.0 + float(bits.x)
           : float(int(bits.y + (bits.x >> 31))) * 4294967296.0 + float(int(bits.x));
}

// Zero in the components that it lacks. Lanes that only help their neighbours read memory too, so
// the index is kept inside here.
vec4 read(Source source, uint format, uint index) {
    index = min(index, source.count - 1);
    uint scalar = scalar_in(format);
    // Bytes that all lie in one word.
    if ((format & 4096u) != 0) {
        uvec4 bytes = uvec4(read_bits(source, format, index, 0).x) >> uvec4(0, 8, 16, 24) & 0xffu;
        return mix(vec4(0), vec4(bytes), lessThan(uvec4(0, 1, 2, 3), uvec4(components_in(format))));
    }
    return vec4(to_float(scalar, read_bits(source, format, index, 0)),
                to_float(scalar, read_bits(source, format, index, 1)),
                to_float(scalar, read_bits(source, format, index, 2)),
                to_float(scalar, read_bits(source, format, index, 3)));
}

// One of an element's indices. Those that are negative or too wide are past every count.
uint read_index(uint element, uint which) {
    uint scalar = scalar_in(index_format);
    bool is_flat = components_in(index_format) == 1;
    uint per_element = uint(own[3].w);
    uvec2 bits = read_bits(indices, index_format, min(is_flat ? element * per_element + which : element, indices.count - 1), is_flat ? 0 : which);
    bool is_narrow = scalar < u32;
    float narrow = to_float(scalar, bits);
    return is_narrow ? uint(int(narrow)) : bits.y != 0 ? ~0u : bits.x;
}

float length_of(vec4 value) {
    vec4 size = abs(value);
    float largest = max(max(size.x, size.y), max(size.z, size.w));
    // Squaring as they are would overflow, or vanish, long before the length does.
    float whole = largest > 0 && is_finite(largest) ? largest * length(size / largest) : largest;
    return has_nan(value) ? uintBitsToFloat(0x7fc00000u) : whole;
}

float scalar_of(uint format, vec4 value) {
    return is_magnitude(format) ? length_of(value) : value.x;
}

// A vector's fourth component is often something else, such as a mass.
vec3 place_of(uint index) {
    return read(places, place_format, index).xyz;
}

vec4 index_as_colour(uint index) {
    return unpackUnorm4x8(index).bgra;
}
