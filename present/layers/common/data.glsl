// What every built-in shader is given, and how it reads a layer's arrays.
//
// A layer has attributes such as positions, colours and indices, which constants.h lists. Each is a
// run of items with up to four components, of any scalar type, read where the simulation left it.
// Two things describe an attribute. Its `Format` rarely changes, so it is a specialisation
// constant, and the driver removes the code for all other formats. Its `Source` has the addresses
// and the count, which can change with each frame, so it is in the uniform block.
//
// `read` turns an index into an offset (`offset_of`), and fetches each component's bits
// (`read_bits`), or all of them at once (`read_packed`), which numbers.glsl then converts. All of it works on 32-bit words, since not every
// device has narrower or wider types. Memory is read by address, which has no limit like a storage
// buffer's range, or on a CPU driver through texel buffers, for which see texel_views.hpp.
//
// Include the layer's parameters.h first, or define TRANSOM_NO_PARAMETERS.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_samplerless_texture_functions : require

#include "constants.h"
#include "blocks.h"
#include "format.h"
#include "numbers.glsl"

// In a user's coloring the ids start higher, which leaves the low ones to the user.
#ifndef FIRST_CONSTANT
#define FIRST_CONSTANT 0
#endif
layout(constant_id = FIRST_CONSTANT + position_attribute) const uint packed_position_format = 0;
layout(constant_id = FIRST_CONSTANT + color_attribute) const uint packed_color_format = 0;
layout(constant_id = FIRST_CONSTANT + auxiliary_attribute) const uint packed_auxiliary_format = 0;
layout(constant_id = FIRST_CONSTANT + index_attribute) const uint packed_index_format = 0;
layout(constant_id = FIRST_CONSTANT + extra_attribute) const uint packed_extra_format = 0;
layout(constant_id = FIRST_CONSTANT + pose_attribute) const uint packed_pose_format = 0;
layout(constant_id = FIRST_CONSTANT + rotation_attribute) const uint packed_rotation_format = 0;
// How the range of the colormap is found. constants.h has the flags.
layout(constant_id = FIRST_CONSTANT + range_flags_id) const uint range_flags = 0;
// Chooses among a layer's ways of drawing. Its parameters.h has the values.
layout(constant_id = FIRST_CONSTANT + variant_id) const uint variant = 0;
// What the render pass has, and how buffers are read. constants.h has the flags.
layout(constant_id = FIRST_CONSTANT + pass_flags_id) const uint pass_flags = 0;
layout(constant_id = FIRST_CONSTANT + view_flags_id) const uint view_flags = 0;
layout(constant_id = FIRST_CONSTANT + layer_flags_id) const uint layer_flags = 0;

// Nothing writes these, so they fold as constants do. GLSL allows no call in a constant.
Format position_format = unpack_format(packed_position_format, position_attribute);
Format color_format = unpack_format(packed_color_format, color_attribute);
Format auxiliary_format = unpack_format(packed_auxiliary_format, auxiliary_attribute);
Format index_format = unpack_format(packed_index_format, index_attribute);
Format extra_format = unpack_format(packed_extra_format, extra_attribute);

layout(set = 0, binding = 0, std140) uniform Uniforms {
    DrawBlock draw;
#ifndef TRANSOM_NO_PARAMETERS
    Parameters parameters;
#endif
};

layout(buffer_reference, buffer_reference_align = 4) buffer Word {
    uint bits;
};

layout(buffer_reference, buffer_reference_align = 8) buffer TwoWords {
    uvec2 bits;
};

layout(buffer_reference, buffer_reference_align = 4) buffer ThreeWords {
    uint bits[3];
};

layout(buffer_reference, buffer_reference_align = 16) buffer FourWords {
    uvec4 bits;
};

// So many words, up to four, in one load. Two or four must be aligned to their size.
uvec4 load_words(uvec2 address, uint words) {
    return words == 1   ? uvec4(Word(address).bits, 0, 0, 0)
           : words == 2 ? uvec4(TwoWords(address).bits, 0, 0)
           : words == 3 ? uvec4(ThreeWords(address).bits[0], ThreeWords(address).bits[1], ThreeWords(address).bits[2], 0)
                        : FourWords(address).bits;
}

// A coloring has a descriptor set of its own, with no texel buffers.
#ifdef TRANSOM_COLORING
uvec4 fetch(uint view, uint texel) {
    return uvec4(0);
}
#else
layout(set = 0, binding = first_texel_binding + position_attribute) uniform utextureBuffer position_texels;
layout(set = 0, binding = first_texel_binding + color_attribute) uniform utextureBuffer color_texels;
layout(set = 0, binding = first_texel_binding + auxiliary_attribute) uniform utextureBuffer auxiliary_texels;
layout(set = 0, binding = first_texel_binding + index_attribute) uniform utextureBuffer index_texels;
layout(set = 0, binding = first_texel_binding + extra_attribute) uniform utextureBuffer extra_texels;
layout(set = 0, binding = first_texel_binding + palette_view) uniform textureBuffer palette_texels;
layout(set = 0, binding = first_texel_binding + quads_view) uniform utextureBuffer quad_texels;
layout(set = 0, binding = first_texel_binding + first_scratch_view + splats_scratch) uniform utextureBuffer splat_texels;
layout(set = 0, binding = first_texel_binding + first_scratch_view + large_scratch) uniform utextureBuffer large_texels;
layout(set = 0, binding = first_texel_binding + first_scratch_view + own_scratch) uniform utextureBuffer own_texels;
layout(set = 0, binding = first_texel_binding + first_scratch_view + table_scratch) uniform utextureBuffer table_texels;

// `view` must be a plain constant, so that only one of these is compiled.
uvec4 fetch(uint view, uint texel) {
    return view == position_attribute                    ? texelFetch(position_texels, int(texel))
           : view == color_attribute                     ? texelFetch(color_texels, int(texel))
           : view == auxiliary_attribute                 ? texelFetch(auxiliary_texels, int(texel))
           : view == index_attribute                     ? texelFetch(index_texels, int(texel))
           : view == extra_attribute                     ? texelFetch(extra_texels, int(texel))
           : view == first_scratch_view + table_scratch  ? texelFetch(table_texels, int(texel))
           : view == quads_view                          ? texelFetch(quad_texels, int(texel))
           : view == first_scratch_view + splats_scratch ? texelFetch(splat_texels, int(texel))
           : view == first_scratch_view + large_scratch  ? texelFetch(large_texels, int(texel))
                                                         : texelFetch(own_texels, int(texel));
}
#endif

// For an attribute that is read through a texel buffer, an address counts from that buffer's start.
uint word_at(Format format, uvec2 address) {
    return format.has_view ? fetch(format.attribute_index, address.x >> 2).x : Word(address).bits;
}

// Adds to a 64-bit address.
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
uvec2 offset_of(Source source, Format format, uint index) {
    uint axes = format.strided_axes;
    if (axes == 0) {
        return format.has_view ? uvec2(index * source.stride, 0) : advance(uvec2(0), index, source.stride);
    }
    uvec2 offset = uvec2(0);
    uint rest = index + source.skipped;
    for (uint axis = 0; axis < axes; ++axis) {
        uint above = axis + 1 == axes ? 0 : rest / source.extents[axis];
        uint along = rest - above * source.extents[axis];
        offset = advance(offset, along, uint(source.strides[axis]));
        // The product above took a negative stride for a large positive one.
        offset.y -= source.strides[axis] < 0 ? along : 0;
        rest = above;
    }
    return offset;
}

// One component's bits. Above those of a scalar narrower than a word lie its neighbours in memory.
uvec2 read_bits(Source source, Format format, uint index, uint which) {
    if (which >= format.components || (format.zero_components >> which & 1u) != 0) {
        return uvec2(0);
    }
    uvec4 pair = which < 2 ? source.first_two : source.last_two;
    uvec2 at = advance((which & 1u) == 0 ? pair.xy : pair.zw, offset_of(source, format, index));
    uint scalar = format.scalar;
    if (scalar < u32 || scalar == f16 || scalar == bf16) {
        return uvec2(word_at(format, uvec2(at.x & ~3u, at.y)) >> 8 * (at.x & 3u), 0);
    }
    return uvec2(word_at(format, at), has_64_bits(scalar) ? word_at(format, advance(at, uvec2(4, 0))) : 0);
}

// An item of a packed format, which takes one load, or two if it has over four words.
Bits read_packed(Source source, Format format, uint index) {
    uint each = format.packed_words;
    bool is_wide = has_64_bits(format.scalar);
    uvec2 at = advance(source.first_two.xy, offset_of(source, format, index));
    uvec4 first = format.has_view ? fetch(format.attribute_index, at.x) : load_words(at, each);
    bvec4 is_there = lessThan(uvec4(0, 1, 2, 3), uvec4(format.components));
    if (!is_wide) {
        return Bits(mix(uvec4(0), first, is_there), uvec4(0));
    }
    uvec4 second = uvec4(0);
    if (2 * format.components > each) {
        second = format.has_view ? fetch(format.attribute_index, at.x + 1) : load_words(advance(at, uvec2(4 * each, 0)), each);
    }
    uvec4 front = each == 4 ? first : each == 3 ? uvec4(first.xyz, second.x) : uvec4(first.xy, second.xy);
    uvec4 back = each == 4 ? second : second.yzzz;
    return Bits(mix(uvec4(0), uvec4(front.xz, back.xz), is_there), mix(uvec4(0), uvec4(front.yw, back.yw), is_there));
}

// An item, with zero in the components that it lacks. A fragment shader's helper invocations read
// memory too, so the index is clamped here, whatever the caller has checked.
Bits read(Source source, Format format, uint index) {
    index = min(index, source.count - 1);
    if (format.packed_words != 0) {
        return read_packed(source, format, index);
    }
    uvec2 first = read_bits(source, format, index, 0);
    if (format.is_one_word) {
        uvec4 bytes = first.xxxx >> uvec4(0, 8, 16, 24);
        return Bits(mix(uvec4(0), bytes, lessThan(uvec4(0, 1, 2, 3), uvec4(format.components))), uvec4(0));
    }
    uvec2 second = read_bits(source, format, index, 1);
    uvec2 third = read_bits(source, format, index, 2);
    uvec2 fourth = read_bits(source, format, index, 3);
    return Bits(uvec4(first.x, second.x, third.x, fourth.x), uvec4(first.y, second.y, third.y, fourth.y));
}

// A position or a vector. Its fourth component is left out, as it is often something else, such as
// a mass.
Bits read_three(Source source, Format format, uint index) {
    Bits item = read(source, format, index);
    return Bits(uvec4(item.lower.xyz, 0), uvec4(item.upper.xyz, 0));
}

// An element's indices, with zero for those that it lacks. One that is negative, or too wide for 32
// bits, comes out larger than any count.
uvec4 read_indices(Source source, Format format, uint element) {
    Bits item = read(source, format, element);
    return format.scalar < u32 ? uvec4(ivec4(floats_of(format.scalar, item.lower))) : mix(uvec4(~0u), item.lower, equal(item.upper, uvec4(0)));
}

uvec4 read_indices(uint element) {
    return read_indices(draw.indices, index_format, element);
}

// How many of the elements have a colour.
uint count_values() {
    return (layer_flags & has_own_colors) != 0 ? draw.first_position : draw.measuring.elements;
}

// The position that stands for an element, which for a face or a cell is its first corner. It is out of
// range if there is none.
uint vertex_of(uint index) {
    if ((layer_flags & has_own_colors) == 0) {
        return index;
    }
    uint corner = index_format.components > 0 ? read_indices(index).x : mix(3 * index, index + index / max(draw.faces_in_row, 1), draw.faces_in_row > 0);
    return mix(mix(no_element, corner, draw.color_corners > 0), index - draw.first_position, index >= draw.first_position);
}

// The address of a record in a scratch buffer, whose records have so many words each.
uvec2 scratch_address(uint which, uint record, uint words) {
    return advance(draw.scratch[which].xy, record, 4 * words);
}

// A record that an earlier dispatch has written. `words` must be what the buffer was reserved with.
uvec4 read_scratch(uint which, uint record, uint words) {
    return (view_flags & scratch_has_view << which) != 0 ? fetch(first_scratch_view + which, record) : load_words(scratch_address(which, record, words), words);
}

// Squaring the components as they are would overflow, or vanish, long before the length does.
float length_of(vec3 vector) {
    vec3 sizes = abs(vector);
    float largest = max(max(sizes.x, sizes.y), sizes.z);
    return largest > 0 ? largest * length(sizes / largest) : 0;
}

Numbers numbers_in(Format format, Bits item) {
    return format.is_plain ? unsplit(floats_of(format.scalar, item.lower)) : split(format.scalar, item);
}

// What an item stands for: itself, or the length of its vector.
Numbers values_of(Format format, Bits item) {
    return format.is_magnitude ? split(f64, magnitude_of(format.scalar, split(format.scalar, item))) : numbers_in(format, item);
}

// The type of the second field's values.
uint second_scalar() {
    return auxiliary_format.is_magnitude ? f64 : auxiliary_format.scalar;
}

// In the local frame, once it has been `placed`.
vec3 read_position(Source positions, Origin origin, int exponent, uint index) {
    return relative(numbers_in(position_format, read_three(positions, position_format, index)), origin, exponent).xyz;
}

vec3 read_position(uint index) {
    return read_position(draw.positions, draw.local_origin, draw.unit_exponent, index);
}

// The order is fixed, so that all shaders put a vertex in the very same place.
vec3 moved_by(mat4x3 placement, vec3 position) {
    precise vec3 moved = placement[0] * position.x + placement[1] * position.y + placement[2] * position.z + placement[3];
    return moved;
}

vec3 placed(vec3 position) {
    return (layer_flags & is_transformed) != 0 ? moved_by(mat4x3(draw.placement), position) : position;
}

bool is_cut_away(vec4 plane, vec3 position) {
    return (layer_flags & is_clipped) != 0 && dot(plane, vec4(position, 1)) > 0;
}

// `read_position` brings each coordinate of a very distant point nearer by itself. This keeps the
// point's direction, for what leads there.
vec3 read_far_position(uint index) {
    Numbers given = numbers_in(position_format, read_three(draw.positions, position_format, index));
    vec3 position = relative(given, draw.local_origin, draw.unit_exponent).xyz;
    const float farthest = exp2(float(farthest_exponent));
    bvec3 is_far = greaterThan(abs(position), vec3(sqrt(farthest)));
    ivec3 exponents = mix(ivec3(-2000), given.exponent.xyz, is_far);
    exponents = max(exponents - max(max(exponents.x, exponents.y), exponents.z) - 2, -126);
    vec3 direction = mix(vec3(0), mantissas_of(given).xyz * powers_of_two(exponents.xyzz).xyz, is_far);
    vec3 sizes = abs(direction);
    bool is_moved = any(greaterThan(abs(position), vec3(farthest / 2))) && all_finite(position);
    return mix(position, direction * (farthest / max(max(sizes.x, sizes.y), sizes.z)), bvec3(is_moved));
}

// The auxiliary attribute as a length in the local frame. One above zero stays so, however small.
float read_length(uint index) {
    Numbers given = values_of(auxiliary_format, read(draw.auxiliary, auxiliary_format, index));
    float size = relative(given, at_zero, draw.unit_exponent).x;
    return mix(size, sign(mantissas_of(given).x) * 1e-30, size == 0);
}

// `unpackUnorm4x8` divides, which is slow on a CPU.
vec4 color_of_bytes(uint word) {
    return vec4(ivec4(word.xxxx >> uvec4(0, 8, 16, 24) & 0xffu)) * (1.0 / 255);
}

// A position that no triangle is drawn at.
const vec4 nowhere = vec4(2, 2, 2, 1);

// Of two triangles that make a square from 0 to 1.
vec2 square_corner(uint which) {
    return vec2(0x32u >> which & 1u, 0x2cu >> which & 1u);
}

// The image of ids holds this for an element that is seen at this depth.
uvec2 element_id(uint index, float depth, uint layer_bits) {
    return uvec2(index, layer_bits | floatBitsToUint(clamp(depth, 0, 1)) + 128 >> 8 & (1u << id_depth_bits) - 1);
}

uvec2 element_id(uint index, float depth) {
    return element_id(index, depth, draw.layer_bits);
}

bool is_orthographic() {
    return draw.projection[2][3] == 0;
}

// The depth of a point whose z in the camera's space is this.
float depth_at(float z_seen) {
    return (draw.projection[2][2] * z_seen + draw.projection[3][2]) / (draw.projection[2][3] * z_seen + draw.projection[3][3]);
}

// The depth after moving towards the camera by the width of so many pixels.
float nearer_by(float depth, float pixels) {
    return clamp(depth + pixels / draw.focal * (draw.projection[2][2] - draw.projection[2][3] * depth), 0, 1);
}

// A line is flat on the screen, so half of it would sink into a slanted surface that it lies on.
// Such a surface takes this depth in place of its own, which is that of a pixel and a half away.
// `seen` and `normal` are in the camera's space.
float behind_strokes(float depth, vec3 seen, vec3 normal) {
    if ((pass_flags & pass_has_strokes) == 0) {
        return depth;
    }
    vec3 ray = mix(seen / max(-seen.z, 1e-30), vec3(0, 0, -1), bvec3(is_orthographic()));
    float slope = length(normal.xy) / max(abs(dot(normal, ray)), 1e-30);
    return nearer_by(depth, -1.5 * draw.pixel_scale * min(slope, 16));
}
