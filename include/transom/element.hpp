// What the library knows of an element type.
#pragma once

#include <transom/api.hpp>

#include <array>
#include <cstddef>
#include <type_traits>
#include <utility>

struct __half;        // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)
struct __nv_bfloat16; // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace transom {

/// `none` stands for a struct, which layers read through `Array::member`.
enum class Scalar { none, u8, i8, u16, i16, u32, i32, u64, i64, f16, f32, f64, bf16 };

/// "u8", "f32" and so on; "struct" for `none`.
TRANSOM_API const char* to_string(Scalar scalar) noexcept;

struct Element {
    /// In bytes, padding included.
    std::size_t size = 0;
    Scalar scalar = Scalar::none;
    /// How many scalars lie side by side at the element's start: 3 for a float3.
    std::size_t components = 0;
};

namespace detail {

template <class T>
constexpr Scalar scalar_of() {
    if constexpr (std::is_same_v<T, float>) {
        return Scalar::f32;
    } else if constexpr (std::is_same_v<T, double>) {
        return Scalar::f64;
    } else if constexpr (std::is_same_v<T, __half>) {
        return Scalar::f16;
    } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
        return Scalar::bf16;
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        constexpr Scalar kinds[4][2] = {{Scalar::u8, Scalar::i8},
                                        {Scalar::u16, Scalar::i16},
                                        {Scalar::u32, Scalar::i32},
                                        {Scalar::u64, Scalar::i64}};
        return kinds[sizeof(T) == 8 ? 3 : sizeof(T) / 2][std::is_signed_v<T> ? 1 : 0];
    } else {
        return Scalar::none;
    }
}

// Vector types are recognised by their members, so that no vendor header is needed.
template <class T>
using MemberX = decltype(T::x);
template <class T>
using MemberY = decltype(T::y);
template <class T>
using MemberZ = decltype(T::z);
template <class T>
using MemberW = decltype(T::w);

template <template <class> class Member, class T, class = void>
struct Lookup {
    using Type = void;
};
template <template <class> class Member, class T>
struct Lookup<Member, T, std::void_t<Member<T>>> {
    using Type = Member<T>;
};

/// Complex numbers, as in the standard library, libcu++ and Thrust, are vectors of two.
template <class T>
using ComplexPart = std::enable_if_t<
    std::is_convertible_v<decltype(std::declval<const T&>().imag()), typename T::value_type>,
    typename T::value_type>;
/// Eigen's vectors of a fixed size. A map or an expression is not its own `PlainObject`.
template <class T>
using EigenScalar =
    std::enable_if_t<(T::IsVectorAtCompileTime != 0) && (T::SizeAtCompileTime > 0) &&
                         std::is_same_v<T, typename T::PlainObject>,
                     typename T::Scalar>;

template <class T>
struct Describe {
    using X = typename Lookup<MemberX, T>::Type;
    using Part = typename Lookup<ComplexPart, T>::Type;
    using Coefficient = typename Lookup<EigenScalar, T>::Type;
    template <template <class> class Member>
    static constexpr bool has = std::is_same_v<typename Lookup<Member, T>::Type, X>;

    static constexpr Element element() {
        if constexpr (scalar_of<T>() != Scalar::none) {
            return {sizeof(T), scalar_of<T>(), 1};
        } else if constexpr (std::is_arithmetic_v<Part>) {
            if (scalar_of<Part>() != Scalar::none && sizeof(T) == 2 * sizeof(Part)) {
                return {sizeof(T), scalar_of<Part>(), 2};
            }
        } else if constexpr (std::is_arithmetic_v<Coefficient>) {
            constexpr auto n = static_cast<std::size_t>(T::SizeAtCompileTime);
            if (scalar_of<Coefficient>() != Scalar::none && n <= 4 &&
                sizeof(T) == n * sizeof(Coefficient)) {
                return {sizeof(T), scalar_of<Coefficient>(), n};
            }
        } else if constexpr (std::is_arithmetic_v<X> || std::is_same_v<X, __half> ||
                             std::is_same_v<X, __nv_bfloat16>) {
            constexpr std::size_t n = !has<MemberY> ? 1 : !has<MemberZ> ? 2 : !has<MemberW> ? 3 : 4;
            // A struct with more in it than x, y, z and w is no vector; an aligned float3 is.
            // NOLINTNEXTLINE(misc-redundant-expression): not for every T
            constexpr bool padded = n == 3 && sizeof(T) == 4 * sizeof(X) && alignof(T) == sizeof(T);
            if (sizeof(T) == n * sizeof(X) || padded) {
                return {sizeof(T), scalar_of<X>(), n};
            }
        }
        return {sizeof(T), Scalar::none, 0};
    }
};

template <class T, std::size_t N>
struct Describe<T[N]> {
    static constexpr Element element() {
        constexpr Scalar scalar =
            Describe<T>::element().components == 1 ? Describe<T>::element().scalar : Scalar::none;
        return {sizeof(T) * N, scalar, scalar == Scalar::none ? 0 : N};
    }
};

template <class T, std::size_t N>
struct Describe<std::array<T, N>> : Describe<T[N]> {};

} // namespace detail

/// Describes a scalar, a vector or a struct. A vector has members x, y, z and w, or is a fixed
/// array, one of Eigen's vectors of up to four, or a complex number.
template <class T>
constexpr Element element_of() {
    return detail::Describe<std::remove_cv_t<T>>::element();
}

} // namespace transom
