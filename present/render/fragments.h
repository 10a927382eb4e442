// The numbers of FragmentBuffer that C++ and GLSL agree on.
#ifdef __cplusplus
#pragma once
#include <cstdint>
namespace transom::present::glsl {
using uint = std::uint32_t;
#endif

// The two passes over the translucent layers.
const uint sorts_fragments = 0, blends_fragments = 1;

// A pixel keeps so many fragments in order. The last of them is mixed with all that lie behind it.
const uint fragment_slots = 8;
// Of `Fragments` in fragments.glsl.
const uint fragments_words = fragment_slots + 5;

#ifdef __cplusplus
} // namespace transom::present::glsl
#endif
