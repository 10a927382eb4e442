// Turns values into bytes for the other ranks, and back. Those run the same library on the same
// kind of machine, so plain values go as they lie. A struct with other members, or one whose bytes
// are compared and so must have no padding, has an overload of `fields` that ties its members.
#pragma once

#include <transom/coordinates.hpp>
#include <transom/error.hpp>

#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace transom::present {

/// The first parameter of `fields`, through which overloads for the public types are found.
struct Archived {};

namespace archive {

template <class T, template <class...> class Kind>
constexpr bool is_a = false;
template <template <class...> class Kind, class... Parts>
constexpr bool is_a<Kind<Parts...>, Kind> = true;

template <class T>
concept HasFields = requires(T& value) { fields(Archived{}, value); };
template <class T>
concept Growing = is_a<T, std::vector> || is_a<T, std::basic_string>;
template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

/// `copy` takes a plain value, and either writes or reads it. Writing changes
/// nothing.
template <class Copy, class T>
void walk(Copy& copy, T& value) {
    const auto walk_all = [&](auto&... members) { (walk(copy, members), ...); };
    if constexpr (HasFields<T>) {
        std::apply(walk_all, fields(Archived{}, value));
    } else if constexpr (std::is_same_v<T, Coordinates>) {
        std::array<double, 3> doubles = value.doubles();
        walk(copy, doubles);
        value = doubles;
    } else if constexpr (is_a<T, std::optional>) {
        bool is_set = value.has_value();
        walk(copy, is_set);
        if (is_set) {
            walk(copy, value ? *value : value.emplace(typename T::value_type()));
        }
    } else if constexpr (Growing<T>) {
        std::size_t size = value.size();
        walk(copy, size);
        value.resize(size);
        for (auto& item : value) {
            walk(copy, item);
        }
    } else if constexpr (TupleLike<T>) {
        std::apply(walk_all, value);
    } else {
        static_assert(std::is_trivially_copyable_v<T>, "give it an overload of `fields`");
        copy(value);
    }
}

} // namespace archive

/// Equal values give equal bytes only if `IsCompared` is set.
template <bool IsCompared = false, class T>
std::string to_bytes(T value) {
    std::string bytes;
    auto append = [&]<class Plain>(const Plain& plain) {
        static_assert(!IsCompared || std::is_floating_point_v<Plain> ||
                          std::has_unique_object_representations_v<Plain>,
                      "it may have padding; give it an overload of `fields`");
        bytes.append(reinterpret_cast<const char*>(&plain), sizeof plain);
    };
    archive::walk(append, value);
    return bytes;
}

template <class T>
T from_bytes(std::string_view bytes) {
    auto take = [&](auto& plain) {
        if (sizeof plain > bytes.size()) {
            throw Error("another rank's message is cut short; run the same release on all");
        }
        std::memcpy(static_cast<void*>(&plain), bytes.data(), sizeof plain);
        bytes.remove_prefix(sizeof plain);
    };
    T value = {};
    archive::walk(take, value);
    return value;
}

} // namespace transom::present
