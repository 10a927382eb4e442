// Whether two declarations are passed alike, though one of them names no vendor type.
#pragma once

#include <cstddef>
#include <type_traits>

namespace passing {

/// Specialised for each of our structs: `Type` is the vendor's.
template <class Ours>
struct Theirs {
    using Type = void;
};

template <class T>
constexpr bool is_number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class Ours, class Vendor>
constexpr bool alike() {
    if constexpr (std::is_same_v<Ours, Vendor>) {
        return true;
    } else if constexpr (std::is_same_v<Ours, void*>) {
        // An opaque handle.
        return std::is_pointer_v<Vendor> && std::is_class_v<std::remove_pointer_t<Vendor>>;
    } else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Vendor>) {
        return alike<std::remove_cv_t<std::remove_pointer_t<Ours>>,
                     std::remove_cv_t<std::remove_pointer_t<Vendor>>>();
    } else if constexpr (is_number<Ours> && is_number<Vendor>) {
        return sizeof(Ours) == sizeof(Vendor);
    } else {
        return std::is_same_v<typename Theirs<Ours>::Type, Vendor>;
    }
}

template <class Result, class... Ours, class VendorResult, class... Vendor>
constexpr bool same_signature(Result (*)(Ours...), VendorResult (*)(Vendor...)) {
    if constexpr (sizeof...(Ours) == sizeof...(Vendor)) {
        return alike<Result, VendorResult>() && (alike<Ours, Vendor>() && ...);
    }
    return false;
}

} // namespace passing

#define PAIR_STRUCTS(Ours, Vendor)                                                                 \
    template <>                                                                                    \
    struct passing::Theirs<Ours> {                                                                 \
        using Type = Vendor;                                                                       \
    }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EXPECT_SAME_MEMBER(Ours, ours, Vendor, theirs)                                             \
    EXPECT_EQ(offsetof(Ours, ours), offsetof(Vendor, theirs));                                     \
    EXPECT_EQ(sizeof(Ours{}.ours), sizeof(Vendor{}.theirs))
// NOLINTEND(bugprone-macro-parentheses)

/// For unevaluated use, so that no vendor library is linked.
#define SIGNATURES_MATCH(name) passing::same_signature(decltype(Api::name){}, decltype(&::name){})
