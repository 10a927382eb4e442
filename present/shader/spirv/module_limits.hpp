// Size limits for SPIR-V. A small module can expand to a huge one: calls are inlined, types nest,
// and one number sizes an array. The validator, the optimiser or the driver would then run out of
// time, memory or stack. These checks work out the expanded size without expanding anything.
#pragma once

#include "present/render/spirv_words.hpp"

namespace transom::present {

/// Throws, naming the limit, if the module is too large. It may be invalid, but must have passed
/// `check_framing`. Returns how many instructions it has with every call inlined.
double check_limits(const Words& words);

/// The same check with lower limits, for lavapipe. That driver compiles during the first draw,
/// which cannot be interrupted, in a time that grows with the square of the shader's size.
void check_lavapipe_limits(const Words& words);

/// Throws if this is too many members for one struct, counting nested ones.
void check_members(double members);

/// Removes `[[unroll]]` hints, which drivers obey however many iterations a loop has. Drivers still
/// unroll the loops that they judge to be worth it.
void drop_unroll_hints(Words& words);

} // namespace transom::present
