// The host's side of numbers.glsl: doubles as shaders take them, and shaders' keys as doubles.
#pragma once

#include "present/layers/common/blocks.h"

#include <transom/element.hpp>

namespace transom::present {

/// Whether it is an integer type with values that a float cannot hold.
bool is_wide_integer(Scalar scalar) noexcept;

/// Whether shaders can scale numbers of this type by 2^-exponent as they are: `Format::is_plain`.
/// That is for floats at any ordinary scale, and saves a CPU driver a tenth of its time.
bool is_plain(Scalar scalar, int exponent) noexcept;

/// A finite number, taken apart as shaders take apart data of that type, so that the two can be
/// subtracted exactly.
glsl::Split split(Scalar scalar, double number) noexcept;
/// A point, for `relative` with that exponent.
glsl::Origin origin_of(Scalar scalar, glm::dvec3 point, int exponent) noexcept;

/// A key of numbers.glsl.
using Key = std::uint64_t;

inline Key key_from(glm::uvec2 words) noexcept {
    return Key{words.y} << 32U | words.x;
}
long double value_of(Scalar scalar, Key key) noexcept;
/// Values whose keys are less lie below `limit`, and those whose keys are greater above it. A float
/// is compared with the limit as a float, so that 0.1F is not above 0.1.
Key floor_key(Scalar scalar, double limit) noexcept;
Key ceiling_key(Scalar scalar, double limit) noexcept;
/// That of the least value above zero.
Key least_positive_key(Scalar scalar) noexcept;

} // namespace transom::present
