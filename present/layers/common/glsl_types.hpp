// GLSL's type names for C++, so that one header can declare a struct for both languages.
//
// Such a header ends in ".h". What only C++ may see, which is its includes and its namespace,
// stands between `#ifdef __cplusplus` and `#endif`. The rest is structs and `const uint`s.
//
// Shaders lay these structs out by std140, where a vec2 starts at a multiple of 8 bytes, and a
// vec3, a vec4, a matrix or a struct at one of 16. C++ packs the members, so order them such that
// std140 leaves no gap: follow each vec3 with a scalar. A bool has another size in each language,
// so use a uint. tests/present/layers/shared_structs_test.cpp names any member that is misplaced.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>

namespace transom::present::glsl {

using uint = std::uint32_t;
using glm::ivec2, glm::ivec3, glm::ivec4;
using glm::mat4;
using glm::uvec2, glm::uvec3, glm::uvec4;
using glm::vec2, glm::vec3, glm::vec4;

/// A device address as shaders hold it, low word first. Not every device has 64-bit integers.
inline uvec2 split_address(std::uint64_t address) noexcept {
    return {address & 0xffffffffU, address >> 32U};
}

} // namespace transom::present::glsl
