// What every C function does at the boundary: checks its arguments, and stops exceptions.
//
// A function's body runs inside `guard`, or inside a `store_` function if it has a result. These
// turn an exception into a status and a message for `transom_last_error`. Below, `function` is the
// C function's name and `what` an argument's name; both go into that message.
//
// A struct that may gain members starts with `struct_size`, which the caller sets to its sizeof.
// The caller may have been built against another version, so such a struct is only ever copied as
// bytes: the members that the caller lacks read as zero, and zero means the default.
#pragma once

#include <transom/c/base.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace transom::c {

class InvalidArgument : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

class Interrupted : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Throws InvalidArgument with "`what` `why`".
[[noreturn]] void throw_invalid(const char* what, const std::string& why);
[[noreturn]] void throw_null(const char* what);
[[noreturn]] void throw_bad_constant(const char* what, std::int64_t value, std::size_t count);

/// Call it in a catch block. Makes the exception the thread's last error, and returns its status.
transom_status translate_exception(const char* function) noexcept;

template <class Body>
transom_status guard(const char* function, const Body& body) noexcept {
    try {
        body();
        return TRANSOM_OK;
    } catch (...) {
        return translate_exception(function);
    }
}

template <class T>
T& non_null(T* pointer, const char* what) {
    if (pointer == nullptr) {
        throw_null(what);
    }
    return *pointer;
}

/// Runs a function whose result is a new handle.
template <class Handle, class Make>
transom_status store_handle(const char* function, Handle** result, const Make& make) noexcept {
    return guard(function, [&] {
        non_null(result, "the place for the new handle") = nullptr;
        // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `guard` handles it
        *result = new Handle{make()};
    });
}

/// Runs a function whose result is one value. The result pointer is checked first, so that a call
/// that fails for a null one has no effect, such as consuming a button's click.
template <class T, class Get>
transom_status store_value(const char* function, T* result, const Get& get) noexcept {
    return guard(function, [&] {
        T& place = non_null(result, "the place for the result");
        place = get();
    });
}

std::string required_text(const char* given, const char* what);
std::vector<std::string> required_texts(const char* const* first, std::uint64_t count,
                                        const char* what);
std::string text_or_empty(const char* given);
std::array<float, 3> vec3_from(const float* given, const char* what);

/// Fills the caller's buffer as snprintf does, but never cuts a UTF-8 character in two.
void copy_text(const std::string& text, char* buffer, std::uint64_t capacity,
               std::uint64_t* length);

/// Throws for a null list with a count, or for a count too large to be meant.
void check_list(const void* first, std::uint64_t count, const char* what);

template <class T>
std::vector<T> vector_from(const T* first, std::uint64_t count, const char* what) {
    check_list(first, count, what);
    return {first, first + count};
}

/// The C++ value for a C constant. `table` lists the values in the order of the constants, so that
/// a C++ enumeration can change without changing the C ABI.
template <class T, std::size_t N>
T from_constant(const std::array<T, N>& table, std::int64_t constant, const char* what) {
    if (constant < 0 || static_cast<std::size_t>(constant) >= N) {
        throw_bad_constant(what, constant, N);
    }
    return table[static_cast<std::size_t>(constant)];
}

template <class T, std::size_t N, class Value>
std::int32_t to_constant(const std::array<T, N>& table, Value value) {
    return static_cast<std::int32_t>(std::find(table.begin(), table.end(), value) - table.begin());
}

/// The `struct_size` of the caller's struct. Throws if no version could have that size.
std::size_t checked_size(const void* given, const char* what);
/// Copies the caller's struct to `local`. Throws if it sets a member that this version lacks.
void read_sized(const void* given, void* local, std::size_t size, const char* what);
/// Copies as much of `local` as the caller's struct holds, and zeroes the rest of that struct.
void write_sized(void* given, const void* local, std::size_t size) noexcept;
/// An item of the caller's array of structs, whose stride is their `struct_size`.
const void* sized_item(const void* first, std::size_t index, const char* what);

/// The caller's struct, with zeros for the members that it lacks.
template <class T>
T read_struct(const T* given, const char* what) {
    T local{};
    read_sized(given, &local, sizeof(T), what);
    return local;
}

template <class T>
T read_optional_struct(const T* given, const char* what) {
    return given != nullptr ? read_struct(given, what) : T{};
}

template <class T, class Convert>
auto read_structs(const T* first, std::uint64_t count, const char* what, const Convert& convert) {
    check_list(first, count, what);
    std::vector<decltype(convert(T{}))> all;
    for (std::size_t index = 0; index < count; ++index) {
        // NOLINTNEXTLINE(performance-inefficient-vector-operation): a wrong count may be huge
        all.push_back(
            convert(read_struct(static_cast<const T*>(sized_item(first, index, what)), what)));
    }
    return all;
}

/// Runs a function whose result is a struct that carries its size.
template <class T, class Get>
transom_status store_struct(const char* function, T* result, const Get& get) noexcept {
    return guard(function, [&] {
        checked_size(result, "the result");
        const T local = get();
        write_sized(result, &local, sizeof(T));
    });
}

template <class From, class To, std::size_t N>
std::uint32_t copy_what_fits(const std::vector<From>& from, To (&to)[N]) {
    const std::size_t count = std::min(from.size(), N);
    std::copy_n(from.begin(), count, to);
    return static_cast<std::uint32_t>(count);
}

} // namespace transom::c
