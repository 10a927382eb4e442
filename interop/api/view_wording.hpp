#pragma once

#include <transom/array.hpp>

#include <string>

namespace transom::interop {

/// What a view reads of an array of that shape, in the language of base/wording.hpp:
/// "{7} of 3 x f32", or "a float32 array of shape (7, 3)".
TRANSOM_API std::string worded(const View& view, const Shape& whole);

} // namespace transom::interop
