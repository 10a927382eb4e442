// Where a type's bytes lie, so that a shader's view of them can be checked, or written for you.
#pragma once

#include <transom/element.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

/// Makes lookup by argument reach the global namespace. It is never defined.
struct TransomGlobalScope;

namespace transom {

/// A type, or a member of one, in C++ or in a shader. All distances are in bytes.
struct Layout {
    enum class Kind { scalar, vector, matrix, array, structure };

    Kind kind = Kind::structure;
    /// A member's name, which is empty where a module has been stripped, and its place in its
    /// struct.
    std::string name = {};
    std::size_t offset = 0;
    std::size_t size = 0;
    /// Of a scalar, a vector or a matrix. A vector's components are its rows.
    Scalar scalar = Scalar::none;
    std::size_t rows = 1;
    std::size_t columns = 1;
    bool row_major = false;
    /// An array's elements; zero where a shader leaves that open.
    std::size_t length = 0;
    /// From one element of an array, or one column of a matrix (row, if `row_major`), to the next.
    std::size_t stride = 0;
    /// A struct's name, or "bool" for a scalar that is one.
    std::string type_name = {};
    /// A struct's members, or an array's one element. A struct that nobody described has none.
    std::vector<Layout> members = {};
};

/// The type as GLSL spells it: "vec3", "mat4", "Particle[]".
TRANSOM_API std::string to_string(const Layout& layout);

/// GLSL's rules for laying out a block.
enum class Packing { scalar, std430, std140 };

/// The GLSL declaration of a struct and of those in it, padded to lie as it does in C++.
/// `scalar` suits any struct. The others throw, and name the member, where they cannot agree.
TRANSOM_API std::string glsl_declaration(const Layout& layout, Packing packing = Packing::scalar);

template <class T>
Layout layout_of();

/// For a struct that TRANSOM_STRUCT describes.
template <class T>
std::string glsl_declaration(Packing packing = Packing::scalar) {
    return glsl_declaration(layout_of<T>(), packing);
}

namespace detail {

template <class T, class Scope = TransomGlobalScope>
struct Tag {};

template <class T>
using Described = decltype(transom_describe(Tag<T>{}));
template <class T>
using GlmColumn = typename T::col_type;
template <template <class> class Probe, class T>
constexpr bool detects = !std::is_void_v<typename Lookup<Probe, T>::Type>;

template <class T>
struct AsArray {
    using Type = T;
};
template <class T, std::size_t N>
struct AsArray<std::array<T, N>> {
    using Type = T[N];
};

inline Layout numbers(std::size_t size, Scalar scalar, std::size_t rows) {
    Layout layout;
    layout.kind = rows == 1 ? Layout::Kind::scalar : Layout::Kind::vector;
    layout.size = size;
    layout.scalar = scalar;
    layout.rows = rows;
    return layout;
}

inline Layout matrix(std::size_t size, Scalar scalar, std::size_t rows, std::size_t columns,
                     bool row_major) {
    Layout layout = numbers(size, scalar, rows);
    layout.kind = Layout::Kind::matrix;
    layout.columns = columns;
    layout.row_major = row_major;
    layout.stride = size / (row_major ? rows : columns);
    return layout;
}

inline Layout structure(const char* name, std::size_t size) {
    Layout layout;
    layout.type_name = name;
    layout.size = size;
    return layout;
}

template <class T>
void add_member(Layout& to, const char* name, std::size_t offset) {
    to.members.push_back(layout_of<T>());
    to.members.back().name = name;
    to.members.back().offset = offset;
}

struct Order {
    static constexpr bool column_major = false;
    static constexpr bool row_major = true;
};

} // namespace detail

/// Knows scalars, enums, vectors (members x, y, z and w), GLM's matrices, fixed arrays, and what
/// the macros below describe. Of anything else it gives only the size.
template <class T>
Layout layout_of() {
    using Plain = typename detail::AsArray<std::remove_cv_t<T>>::Type;
    if constexpr (detail::detects<detail::Described, Plain>) {
        return transom_describe(detail::Tag<Plain>{});
    } else if constexpr (std::is_array_v<Plain>) {
        Layout layout = detail::structure("", sizeof(T));
        layout.kind = Layout::Kind::array;
        layout.length = std::extent_v<Plain>;
        layout.stride = sizeof(std::remove_extent_t<Plain>);
        detail::add_member<std::remove_extent_t<Plain>>(layout, "", 0);
        return layout;
    } else if constexpr (std::is_same_v<Plain, bool>) {
        Layout layout = detail::numbers(1, Scalar::u8, 1);
        layout.type_name = "bool";
        return layout;
    } else if constexpr (std::is_enum_v<Plain>) {
        return layout_of<std::underlying_type_t<Plain>>();
    } else if constexpr (std::is_pointer_v<Plain>) {
        return layout_of<std::size_t>();
    } else if constexpr (detail::detects<detail::GlmColumn, Plain>) {
        constexpr Element column = element_of<typename Plain::col_type>();
        return detail::matrix(sizeof(T), column.scalar, column.components, sizeof(T) / column.size,
                              false);
    } else if constexpr (constexpr Element element = element_of<Plain>();
                         element.scalar != Scalar::none) {
        return detail::numbers(sizeof(T), element.scalar, element.components);
    } else {
        return detail::structure("", sizeof(T));
    }
}

} // namespace transom

/// `TRANSOM_STRUCT(Particle, position, velocity, mass)` describes a struct with up to 64 members.
/// Write it after the struct, in the struct's namespace or the global one.
#define TRANSOM_STRUCT(type, ...)                                                                  \
    [[maybe_unused]] inline ::transom::Layout transom_describe(::transom::detail::Tag<type>) {     \
        using TransomSelf = type;                                                                  \
        auto transom_layout = ::transom::detail::structure(#type, sizeof(type));                   \
        TRANSOM_DETAIL_SCAN64(TRANSOM_DETAIL_EACH(__VA_ARGS__, transom_end, ~))                    \
        return transom_layout;                                                                     \
    }

/// `TRANSOM_MATRIX(Mat34, float, 3, 4, row_major)` describes a matrix type of your own: its scalar,
/// rows, columns, and `row_major` or `column_major`.
#define TRANSOM_MATRIX(type, scalar, rows, columns, order)                                         \
    [[maybe_unused]] inline ::transom::Layout transom_describe(::transom::detail::Tag<type>) {     \
        static_assert(sizeof(type) >= sizeof(scalar) * (rows) * (columns), "it is too small");     \
        return ::transom::detail::matrix(sizeof(type), ::transom::detail::scalar_of<scalar>(),     \
                                         rows, columns, ::transom::detail::Order::order);          \
    }

// EACH handles one name and leaves a call for the rest, which the next scan of the text expands.
#define TRANSOM_DETAIL_EACH(member, next, ...)                                                     \
    ::transom::detail::add_member<decltype(TransomSelf::member)>(transom_layout, #member,          \
                                                                 offsetof(TransomSelf, member));   \
    TRANSOM_DETAIL_PICK(TRANSOM_DETAIL_AT_##next, TRANSOM_DETAIL_MORE, ~)                          \
    TRANSOM_DETAIL_DROP()()(next, __VA_ARGS__)
#define TRANSOM_DETAIL_AT_transom_end ~, TRANSOM_DETAIL_STOP
#define TRANSOM_DETAIL_PICK(...) TRANSOM_DETAIL_SECOND(__VA_ARGS__)
#define TRANSOM_DETAIL_SECOND(first, second, ...) second
#define TRANSOM_DETAIL_MORE() TRANSOM_DETAIL_EACH
#define TRANSOM_DETAIL_STOP() TRANSOM_DETAIL_DROP
#define TRANSOM_DETAIL_DROP(...)
#define TRANSOM_DETAIL_SCAN(...) __VA_ARGS__
#define TRANSOM_DETAIL_SCAN4(...)                                                                  \
    TRANSOM_DETAIL_SCAN(TRANSOM_DETAIL_SCAN(TRANSOM_DETAIL_SCAN(TRANSOM_DETAIL_SCAN(__VA_ARGS__))))
#define TRANSOM_DETAIL_SCAN16(...)                                                                 \
    TRANSOM_DETAIL_SCAN4(                                                                          \
        TRANSOM_DETAIL_SCAN4(TRANSOM_DETAIL_SCAN4(TRANSOM_DETAIL_SCAN4(__VA_ARGS__))))
#define TRANSOM_DETAIL_SCAN64(...)                                                                 \
    TRANSOM_DETAIL_SCAN16(                                                                         \
        TRANSOM_DETAIL_SCAN16(TRANSOM_DETAIL_SCAN16(TRANSOM_DETAIL_SCAN16(__VA_ARGS__))))
