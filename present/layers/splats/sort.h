// The numbers of RadixSort that C++ and GLSL agree on.
#ifdef __cplusplus
#pragma once
#include <cstdint>
namespace transom::present::glsl {
using uint = std::uint32_t;
#endif

// An entry with this key is dropped.
const uint dropped_key = 0xffffffffu;
// The entries in a block, and the values of a digit.
const uint sorted_block = 4096, radix = 256;

#ifdef __cplusplus
} // namespace transom::present::glsl
#endif
