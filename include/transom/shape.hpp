#pragma once

#include <transom/api.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>

namespace transom {

/// The extents of a row-major array, slowest first: `{height, width}`.
class TRANSOM_API Shape {
public:
    static constexpr std::size_t max_rank = 6;

    Shape() = default;

    /// Takes any mix of integer types. Throws on a negative extent.
    template <
        class... Extents,
        std::enable_if_t<(sizeof...(Extents) > 0) && (std::is_integral_v<Extents> && ...), int> = 0>
    Shape(Extents... extents) {
        static_assert(sizeof...(Extents) <= max_rank, "a shape has at most six extents");
        (append(extents), ...);
    }

    /// Adds a fastest extent. Throws on a negative one, or past `max_rank`.
    template <class Extent, std::enable_if_t<std::is_integral_v<Extent>, int> = 0>
    void append(Extent extent) {
        if constexpr (std::is_signed_v<Extent>) {
            append_signed(extent);
        } else {
            append_unsigned(extent);
        }
    }

    [[nodiscard]] std::size_t rank() const noexcept { return rank_; }

    /// Throws past `rank()`.
    std::size_t operator[](std::size_t axis) const;

    /// The product of the extents: zero at rank zero, and SIZE_MAX if it overflows.
    [[nodiscard]] std::size_t size() const noexcept;

    [[nodiscard]] const std::size_t* begin() const noexcept { return extents_; }
    [[nodiscard]] const std::size_t* end() const noexcept { return extents_ + rank_; }

    bool operator==(const Shape& other) const noexcept;
    bool operator!=(const Shape& other) const noexcept { return !(*this == other); }

private:
    void append_signed(long long extent);
    void append_unsigned(unsigned long long extent);

    std::size_t extents_[max_rank] = {};
    std::size_t rank_ = 0;
};

/// The bytes from one element to the next along each of up to four axes, slowest first.
using Strides = std::array<std::ptrdiff_t, 4>;

/// "{256, 256}".
TRANSOM_API std::string to_string(const Shape& shape);

} // namespace transom
