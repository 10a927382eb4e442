// The thin half of the Python package. It takes plain values that the other half has checked.
#pragma once

#include <transom/transom.hpp>

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <unistd.h>

#include <atomic>
#include <memory>
#include <variant>

namespace transom::python {

namespace nb = nanobind;

/// Calls something that takes the GIL. Once the interpreter is ending, that ends a daemon thread by
/// unwinding it, which the library's destructors would turn into an abort. So it sleeps instead.
template <class Take>
auto take_gil(Take take) noexcept {
    try {
        return take();
    } catch (...) {
        while (true) {
            pause();
        }
    }
}

/// Counts what may be at work in a driver: a viewer, or a call that has let go of the GIL.
class Busy {
public:
    Busy() noexcept { ++count; }
    Busy(const Busy&) noexcept : Busy() {}
    Busy& operator=(const Busy&) = delete;
    ~Busy() { --count; }

    static inline std::atomic<int> count = 0;
};

class NoGil : Busy {
public:
    NoGil() = default;
    NoGil(const NoGil&) = delete;
    NoGil& operator=(const NoGil&) = delete;
    ~NoGil() {
        take_gil([this] { PyEval_RestoreThread(thread_); });
    }

private:
    PyThreadState* thread_ = PyEval_SaveThread();
};

using WithoutGil = nb::call_guard<NoGil>;

/// Whether this is a child of a process that had made a bridge. It has none of the bridge's
/// threads.
bool is_forked() noexcept;
void refuse_forked();

/// One of the library's objects, which a forked child may neither use nor destroy.
/// Destroy it with the GIL, or else call `drop` first.
template <class T>
class Own {
public:
    explicit Own(T object) : object_(std::make_unique<T>(std::move(object))) {}
    Own(Own&&) noexcept = default;
    Own& operator=(Own&&) = delete;
    // It may be a bridge's last owner. Freeing a bridge can wait for every stream of the device,
    // and one of those may be running a Python callback.
    ~Own() {
        if (object_) {
            const NoGil no_gil;
            drop();
        }
    }

    void drop() noexcept {
        if (is_forked()) {
            std::ignore = object_.release();
        }
        object_.reset();
    }

    T& operator*() const {
        refuse_forked();
        return *object_;
    }
    T* operator->() const { return &**this; }

private:
    std::conditional_t<std::is_same_v<T, Viewer>, Busy, std::monostate> busy_;
    std::unique_ptr<T> object_;
};

/// A member function of T, as a method of Own<T>.
template <class T, class Result, class... Arguments, bool Nothrow>
auto method(Result (T::*member)(Arguments...) noexcept(Nothrow)) {
    return
        [member](Own<T>& self, Arguments... arguments) { return ((*self).*member)(arguments...); };
}
template <class T, class Result, class... Arguments, bool Nothrow>
auto method(Result (T::*member)(Arguments...) const noexcept(Nothrow)) {
    return
        [member](Own<T>& self, Arguments... arguments) { return ((*self).*member)(arguments...); };
}

/// Sets an option from a dictionary that may lack it. An enumerator comes as its number.
template <class T>
void take(const nb::dict& from, const char* key, T& option) {
    if (!from.contains(key) || from[key].is_none()) {
        return;
    }
    if constexpr (std::is_enum_v<T>) {
        option = static_cast<T>(nb::cast<int>(from[key]));
    } else if (!nb::try_cast(from[key], option)) {
        throw nb::type_error(
            (std::string(key) + " cannot be " + nb::repr(from[key]).c_str()).c_str());
    }
}

template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
void take(const nb::dict& from, const char* key, std::optional<Enum>& option) {
    if (from.contains(key) && !from[key].is_none()) {
        take(from, key, option.emplace());
    }
}

/// A back end's number, and its handle.
using PlainStream = std::pair<int, std::uintptr_t>;
inline Stream stream_from(PlainStream stream) {
    return {static_cast<Backend>(stream.first), reinterpret_cast<void*>(stream.second)};
}

Camera camera_from(const nb::dict& fields);
Value value_from(nb::handle value);

using AnyLayer = std::variant<Image, Surface, Points, Lines, Mesh, Arrows, Volume, Shader>;
AnyLayer layer_from(const std::string& kind, const nb::dict& options);
Shader shader_from(const nb::dict& options);
Coloring coloring_from(const nb::dict& options);

void bind_bridge(nb::module_& module);
void bind_dlpack(nb::module_& module);
void bind_viewer(nb::module_& module);

} // namespace transom::python
