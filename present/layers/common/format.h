// How an attribute's numbers are stored. Shared by C++ and GLSL: see glsl_types.hpp.
//
// A format reaches a shader packed into one specialisation constant. The driver therefore folds
// every test of a field, and a pipeline keeps only the code that reads its own arrays.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl {
#endif

// The values of transom::Scalar.
const uint u8 = 1, i8 = 2, u16 = 3, i16 = 4, u32 = 5, i32 = 6, u64 = 7, i64 = 8;
const uint f16 = 9, f32 = 10, f64 = 11, bf16 = 12;

struct Format {
    uint scalar;
    // Of each item, up to 4. Zero if the layer lacks this attribute.
    uint components;
    // Whether an item stands for the length of its vector.
    bool is_magnitude;
    // A bit for each component that has no memory behind it, and so reads as zero.
    uint zero_components;
    // Whether an item's components are bytes of one aligned word, which is then read once.
    bool is_one_word;
    // If an item's words lie side by side, how many of them one load can take: 2, 3 or 4. Otherwise
    // zero.
    uint packed_words;
    // How many axes have a stride of their own. Zero if the items are evenly spaced.
    uint strided_axes;
    // Whether its floats are drawn at so ordinary a scale that they need not be taken apart.
    bool is_plain;
    // Whether it is read through its attribute's texel buffer, and not by address.
    bool has_view;
    // Which attribute it is of. Shaders know that, so it is not packed.
    uint attribute_index;
};

// Where each field starts in the packed word. The scalar has the lowest four bits.
const uint components_bit = 4;
const uint is_magnitude_bit = 7;
const uint zero_components_bit = 8;
const uint is_one_word_bit = 12;
const uint strided_axes_bit = 13;
const uint is_plain_bit = 16;
const uint packed_words_bit = 17;
const uint has_view_bit = 20;

#ifndef __cplusplus
Format unpack_format(uint word, uint attribute_index) {
    return Format(word & 15u, word >> components_bit & 7u, (word & 1u << is_magnitude_bit) != 0,
                  word >> zero_components_bit & 15u, (word & 1u << is_one_word_bit) != 0,
                  word >> packed_words_bit & 7u, word >> strided_axes_bit & 7u,
                  (word & 1u << is_plain_bit) != 0, (word & 1u << has_view_bit) != 0,
                  attribute_index);
}
#endif

#ifdef __cplusplus
constexpr uint pack_format(const Format& format) noexcept {
    return format.scalar | format.components << components_bit |
           uint{format.is_magnitude} << is_magnitude_bit |
           format.zero_components << zero_components_bit |
           uint{format.is_one_word} << is_one_word_bit | format.packed_words << packed_words_bit |
           format.strided_axes << strided_axes_bit | uint{format.is_plain} << is_plain_bit |
           uint{format.has_view} << has_view_bit;
}

} // namespace transom::present::glsl
#endif
