#include "present/layers/common/numbers.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

constexpr Key sign_of_key = Key{1} << 63U;

bool has_64_bits(Scalar scalar) {
    return scalar == Scalar::u64 || scalar == Scalar::i64 || scalar == Scalar::f64;
}

/// A key of 32 bits is in the upper word.
unsigned key_shift(Scalar scalar) {
    return has_64_bits(scalar) ? 0 : 32;
}

Key bias_of(Scalar integer) {
    return integer == Scalar::i32 || integer == Scalar::i64 ? sign_of_key : 0;
}

/// For an integer type, the number must be whole. Past the type's ends it is the end's key.
Key key_of(Scalar scalar, double number) {
    if (!is_wide_integer(scalar)) {
        const auto single = static_cast<float>(std::clamp<double>(number, -FLT_MAX, FLT_MAX));
        const Key bits = scalar == Scalar::f64 ? std::bit_cast<Key>(number)
                                               : Key{std::bit_cast<std::uint32_t>(single)} << 32U;
        return std::signbit(number) ? ~bits : bits | sign_of_key;
    }
    const double values = has_64_bits(scalar) ? 0x1p64 : 0x1p32;
    const double least = bias_of(scalar) != 0 ? -values / 2 : 0;
    if (number < least || number >= least + values) {
        return number < least ? 0 : ~Key{0};
    }
    const Key bits =
        number < 0 ? static_cast<Key>(static_cast<std::int64_t>(number)) : static_cast<Key>(number);
    return bits << key_shift(scalar) ^ bias_of(scalar);
}

/// The three parts of a number whose first two are multiples of these units.
glm::vec3 parts_of(double number, double high_unit, double middle_unit) {
    const double lower = std::fmod(number, high_unit);
    const double low = std::fmod(lower, middle_unit);
    return {number - lower, lower - low, low};
}

} // namespace

bool is_wide_integer(Scalar scalar) noexcept {
    return scalar >= Scalar::u32 && scalar <= Scalar::i64;
}

bool is_plain(Scalar scalar, int exponent) noexcept {
    return (scalar == Scalar::f32 || scalar == Scalar::bf16) &&
           std::abs(exponent) <= glsl::farthest_exponent;
}

glsl::Split split(Scalar scalar, double number) noexcept {
    if (is_wide_integer(scalar) && std::abs(number) >= 1 && std::abs(number) < 0x1p64) {
        return {parts_of(number, 0x1p42, 0x1p21), 0};
    }
    const int exponent = std::ilogb(std::max(std::abs(number), DBL_MIN));
    return {parts_of(std::ldexp(number, -exponent), 0x1p-20, 0x1p-36), exponent};
}

glsl::Origin origin_of(Scalar scalar, glm::dvec3 point, int exponent) noexcept {
    glsl::Origin origin = {};
    for (int axis = 0; axis < 3; ++axis) {
        const glsl::Split number = split(scalar, point[axis]);
        const float unit =
            std::ldexp(1.0F, std::clamp(number.exponent - exponent, -126, glsl::farthest_exponent));
        origin.high[axis] = number.parts.x * unit;
        origin.middle[axis] = number.parts.y * unit;
        origin.low[axis] = number.parts.z * unit;
    }
    return origin;
}

long double value_of(Scalar scalar, Key key) noexcept {
    if (is_wide_integer(scalar) && bias_of(scalar) != 0) {
        return static_cast<std::int64_t>(key ^ sign_of_key) >> key_shift(scalar);
    }
    if (is_wide_integer(scalar)) {
        return key >> key_shift(scalar);
    }
    const Key bits = key >= sign_of_key ? key ^ sign_of_key : ~key;
    return scalar == Scalar::f64 ? std::bit_cast<double>(bits)
                                 : std::bit_cast<float>(static_cast<std::uint32_t>(bits >> 32U));
}

// A float's zero has two keys, and the lower is that of -0.
Key floor_key(Scalar scalar, double limit) noexcept {
    return key_of(scalar, is_wide_integer(scalar) ? std::ceil(limit) : limit == 0 ? -0.0 : limit);
}

Key ceiling_key(Scalar scalar, double limit) noexcept {
    return key_of(scalar, is_wide_integer(scalar) ? std::floor(limit) : limit == 0 ? 0.0 : limit);
}

Key least_positive_key(Scalar scalar) noexcept {
    return key_of(scalar, 0) + (Key{1} << key_shift(scalar));
}

} // namespace transom::present
