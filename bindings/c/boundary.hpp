// What every C function does at the boundary: checks its arguments, and stops exceptions.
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
[[noreturn]] void refuse(const char* what, const std::string& why);
[[noreturn]] void refuse_null(const char* what);
[[noreturn]] void refuse_constant(const char* what, std::int32_t value, std::size_t count);

/// Makes the exception being handled the thread's last error.
transom_status report(const char* function) noexcept;

template <class Body>
transom_status guard(const char* function, const Body& body) noexcept {
    try {
        body();
        return TRANSOM_OK;
    } catch (...) {
        return report(function);
    }
}

template <class T>
T& need(T* pointer, const char* what) {
    if (pointer == nullptr) {
        refuse_null(what);
    }
    return *pointer;
}

/// Runs a function whose result is a new handle.
template <class Handle, class Make>
transom_status create(const char* function, Handle** result, const Make& make) noexcept {
    return guard(function, [&] {
        need(result, "the place for the new handle") = nullptr;
        // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `guard` handles it
        *result = new Handle{make()};
    });
}

/// Runs a function whose result is one value. The place is checked first, so that nothing is done
/// or consumed in vain.
template <class T, class Get>
transom_status answer(const char* function, T* result, const Get& get) noexcept {
    return guard(function, [&] {
        T& place = need(result, "the place for the result");
        place = get();
    });
}

std::string text(const char* given, const char* what);
std::string text_or_empty(const char* given);
std::array<float, 3> three(const float* given, const char* what);

/// As snprintf does, but it cuts between characters.
void give_text(const std::string& text, char* buffer, std::uint64_t capacity,
               std::uint64_t* length);

void check_list(const void* first, std::uint64_t count, const char* what);

template <class T>
std::vector<T> list(const T* first, std::uint64_t count, const char* what) {
    check_list(first, count, what);
    return {first, first + count};
}

/// A table has the C++ values in the order of the C constants, so that either may change alone.
template <class T, std::size_t N>
T choose(const std::array<T, N>& table, std::int32_t constant, const char* what) {
    if (constant < 0 || static_cast<std::size_t>(constant) >= N) {
        refuse_constant(what, constant, N);
    }
    return table[static_cast<std::size_t>(constant)];
}

template <class T, std::size_t N, class Value>
std::int32_t constant_of(const std::array<T, N>& table, Value value) {
    return static_cast<std::int32_t>(std::find(table.begin(), table.end(), value) - table.begin());
}

// The caller's struct may be shorter or longer than ours, so it is only ever touched as bytes.
std::size_t checked_size(const void* given, const char* what);
void read_sized(const void* given, void* ours, std::size_t size, const char* what);
void write_sized(void* given, const void* ours, std::size_t size) noexcept;
const void* sized_item(const void* first, std::size_t index, const char* what);

/// The caller's struct, with zeros for the members that it lacks.
template <class T>
T read(const T* given, const char* what) {
    T ours{};
    read_sized(given, &ours, sizeof(T), what);
    return ours;
}

template <class T>
T read_or_default(const T* given, const char* what) {
    return given != nullptr ? read(given, what) : T{};
}

template <class T, class Convert>
auto read_each(const T* first, std::uint64_t count, const char* what, const Convert& convert) {
    check_list(first, count, what);
    std::vector<decltype(convert(T{}))> all;
    for (std::size_t index = 0; index < count; ++index) {
        // NOLINTNEXTLINE(performance-inefficient-vector-operation): the count is yet unproven
        all.push_back(convert(read(static_cast<const T*>(sized_item(first, index, what)), what)));
    }
    return all;
}

/// Runs a function whose result is a struct that carries its size.
template <class T, class Get>
transom_status fill(const char* function, T* result, const Get& get) noexcept {
    return guard(function, [&] {
        checked_size(result, "the result");
        const T ours = get();
        write_sized(result, &ours, sizeof(T));
    });
}

} // namespace transom::c
