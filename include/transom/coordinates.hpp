#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

namespace transom {

namespace detail {

/// The nearest normal float, zero or infinity. It raises no overflow or underflow, which a program
/// may trap, and does not depend on whether the thread flushes subnormals.
constexpr float to_float(double number) noexcept {
    using Limits = std::numeric_limits<float>;
    if (number > double{Limits::max()} || number < -double{Limits::max()}) {
        return number > 0 ? Limits::infinity() : -Limits::infinity();
    }
    return number < double{Limits::min()} && number > -double{Limits::min()}
               ? 0
               : static_cast<float>(number);
}

} // namespace detail

/// x, y and z in double precision: `{500000.25, 5400000.5, 0}`, or a `std::array` of doubles or of
/// floats. It is also an array of those numbers as floats, so `[]` reads and writes a float. To
/// keep doubles, assign all three at once, and read them with `doubles`.
class Coordinates : public std::array<float, 3> {
public:
    constexpr Coordinates() noexcept : Coordinates(0, 0, 0) {}
    constexpr Coordinates(double x, double y = 0, double z = 0) noexcept
        : std::array<float, 3>{{detail::to_float(x), detail::to_float(y), detail::to_float(z)}},
          given_{{x, y, z}} {}
    constexpr Coordinates(const std::array<double, 3>& all) noexcept
        : Coordinates(all[0], all[1], all[2]) {}
    // A template, so that a list in braces means doubles.
    template <class Float, class = std::enable_if_t<std::is_same_v<Float, float>>>
    constexpr Coordinates(const std::array<Float, 3>& all) noexcept
        : std::array<float, 3>(all), given_{{double{all[0]}, double{all[1]}, double{all[2]}}} {}
    /// From a type of your own that converts to either array. If to both, the doubles count.
    template <class Vector,
              std::enable_if_t<!std::is_base_of_v<std::array<float, 3>, std::decay_t<Vector>> &&
                                   !std::is_base_of_v<std::array<double, 3>, std::decay_t<Vector>>,
                               int> = 0,
              class Array = std::conditional_t<std::is_convertible_v<Vector, std::array<double, 3>>,
                                               std::array<double, 3>, std::array<float, 3>>,
              std::enable_if_t<std::is_convertible_v<Vector, Array>, int> = 0>
    constexpr Coordinates(Vector&& vector) : Coordinates(as<Array>(std::forward<Vector>(vector))) {}

    /// The numbers as they were given, or for one whose float has been changed since, that float.
    [[nodiscard]] constexpr std::array<double, 3> doubles() const noexcept {
        return {{along(0), along(1), along(2)}};
    }

private:
    template <class Array>
    static constexpr Array as(const Array& converted) noexcept {
        return converted;
    }

    [[nodiscard]] constexpr double along(std::size_t axis) const noexcept {
        const float now = (*this)[axis];
        return detail::to_float(given_[axis]) == now ? given_[axis] : double{now};
    }

    std::array<double, 3> given_;
};

} // namespace transom

// For `auto [x, y, z] = box.min`.
namespace std {
template <>
struct tuple_size<transom::Coordinates> : tuple_size<array<float, 3>> {};
template <size_t Axis>
struct tuple_element<Axis, transom::Coordinates> : tuple_element<Axis, array<float, 3>> {};
} // namespace std
