// Turns a dictionary from Python into one of the library's option structs.
//
// Each struct has one table: a function that pairs each key with a member, a line for each.
//
//     Lines lines_from(OptionReader& read) {
//         Lines lines;
//         read("width", lines.width);
//         return lines;
//     }
//
// `parse<lines_from>(dictionary)` runs the table, and throws for a key that the table did not read.
// A key that is missing or None leaves the member's default. tests/bindings/python/test_options.py
// reads the tables as text, and compares them with the C++ structs and the Python signatures.
#pragma once

#include "handle.hpp"

#include <transom/layers.hpp>

#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

namespace transom::python {

// Each `load` sets a member from a Python value, and returns false for a value of the wrong type.
bool load(nb::handle value, View& view);
bool load(nb::handle value, AnyArray& array);
bool load(nb::handle value, Paint& paint);
bool load(nb::handle value, Colors& colors);
bool load(nb::handle value, Length& length);
bool load(nb::handle value, Count& count);
bool load(nb::handle value, Coordinates& coordinates);
bool load(nb::handle value, Box& box);
bool load(nb::handle value, Region& region);
bool load(nb::handle value, Plane& plane);
bool load(nb::handle value, Contours& contours);
bool load(nb::handle value, Transform& transform);

template <std::size_t Count>
bool load(nb::handle value, double (&member)[Count]) {
    std::array<double, Count> numbers = {};
    const bool is_valid = nb::try_cast(value, numbers);
    std::ranges::copy(numbers, member);
    return is_valid;
}

template <class T>
bool load(nb::handle value, T& member) {
    if constexpr (std::is_enum_v<T>) {
        // Python sends the position of the enumerator's name in its list in _enums.py.
        int number = 0;
        const bool is_number = nb::try_cast(value, number);
        member = static_cast<T>(number);
        return is_number;
    } else {
        return nb::try_cast(value, member);
    }
}

template <class T>
bool load(nb::handle value, std::optional<T>& member) {
    return load(value, member.emplace());
}

/// Reads one dictionary, and remembers which keys were asked for. It needs the GIL.
class OptionReader {
public:
    explicit OptionReader(nb::handle options) : options_(nb::cast<nb::dict>(options)) {}

    /// Throws a TypeError that names the key if the value does not suit the member.
    template <class T>
    void operator()(const char* key, T& member) {
        if (const nb::object value = find(key); !value.is_none() && !load(value, member)) {
            throw_wrong_type(key, value);
        }
    }

    /// Sets the member to `convert(value)`.
    template <class T, class Convert>
    void operator()(const char* key, T& member, Convert convert) {
        if (const nb::object value = find(key); !value.is_none()) {
            member = convert(value);
        }
    }

    /// Appends `convert(item)` for each item of a list.
    template <class T, class Convert>
    void list(const char* key, std::vector<T>& member, Convert convert) {
        if (const nb::object items = find(key); !items.is_none()) {
            for (const nb::handle item : items) {
                member.push_back(convert(item));
            }
        }
    }

    /// Throws a TypeError that names the first key that nothing has asked for.
    void throw_if_unknown_key() const;

private:
    /// None if the key is missing.
    nb::object find(const char* key);
    [[nodiscard]] bool is_known(std::string_view key) const;
    [[noreturn]] static void throw_wrong_type(const char* key, nb::handle value);

    nb::dict options_;
    std::vector<std::string_view> known_keys_;
};

template <auto table>
auto parse(nb::handle options) {
    OptionReader read(options);
    auto result = table(read);
    read.throw_if_unknown_key();
    return result;
}

} // namespace transom::python
