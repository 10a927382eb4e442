// How Python owns the library's objects, and calls them without holding the GIL.
//
// Three things can happen to a Python process that the library cannot see, and each is handled
// here: another thread needs the GIL while a call waits (`GilRelease`), the interpreter ends while
// a daemon thread is inside a call (`acquire_gil`, `DriverUse`), and the process forks (`Handle`).
#pragma once

#include <transom/viewer.hpp>

#include <nanobind/nanobind.h>

#include <unistd.h>

#include <atomic>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace transom::python {

namespace nb = nanobind;

/// Runs `acquire`, which takes the GIL. While the interpreter is ending, Python stops a daemon
/// thread that asks for the GIL by unwinding its stack, and unwinding through the library's
/// destructors would abort the process. So such a thread sleeps here until the process ends.
template <class Acquire>
auto acquire_gil(Acquire acquire) noexcept {
    try {
        return acquire();
    } catch (...) {
        while (true) {
            pause();
        }
    }
}

/// Counts the things that may be inside a driver: viewers, and calls that have released the GIL.
/// If any is left when the process exits, `guard_exit` skips the drivers' exit handlers.
class DriverUse {
public:
    DriverUse() noexcept { ++count_; }
    DriverUse(const DriverUse&) noexcept : DriverUse() {}
    DriverUse& operator=(const DriverUse&) = delete;
    ~DriverUse() { --count_; }

    static bool any() noexcept { return count_ > 0; }

private:
    // NOLINTNEXTLINE(readability-identifier-naming): a private member, though static
    static inline std::atomic<int> count_ = 0;
};

/// Releases the GIL for as long as it lives.
class GilRelease : DriverUse {
public:
    GilRelease() = default;
    GilRelease(const GilRelease&) = delete;
    GilRelease& operator=(const GilRelease&) = delete;
    ~GilRelease() {
        acquire_gil([this] { PyEval_RestoreThread(thread_); });
    }

private:
    PyThreadState* thread_ = PyEval_SaveThread();
};

using WithoutGil = nb::call_guard<GilRelease>;

/// Whether this process was forked from one that had made a bridge. Such a child has copies of the
/// library's objects, but none of their threads.
bool is_forked() noexcept;
void throw_if_forked();

/// Owns one of the library's objects for Python. In a forked child, using the object throws, and
/// the object is leaked, since its destructor would wait for threads that do not exist there.
/// Destroy a handle with the GIL held, or else call `reset` first.
template <class T>
class Handle {
public:
    explicit Handle(T object) : object_(std::make_unique<T>(std::move(object))) {}
    Handle(Handle&&) noexcept = default;
    Handle& operator=(Handle&&) = delete;
    // The object may be a bridge's last owner. Freeing a bridge can wait for every stream of the
    // device, and a stream may be running a Python callback, which needs the GIL.
    ~Handle() {
        if (object_) {
            const GilRelease released;
            reset();
        }
    }

    void reset() noexcept {
        if (is_forked()) {
            std::ignore = object_.release();
        }
        object_.reset();
    }

    T& operator*() const {
        throw_if_forked();
        return *object_;
    }
    T* operator->() const { return &**this; }

private:
    std::conditional_t<std::is_same_v<T, Viewer>, DriverUse, std::monostate> driver_use_;
    std::unique_ptr<T> object_;
};

/// A member function of T, as a method of Handle<T>.
template <class T, class Result, class... Arguments, bool Nothrow>
auto method(Result (T::*member)(Arguments...) noexcept(Nothrow)) {
    return [member](Handle<T>& self, Arguments... arguments) {
        return ((*self).*member)(arguments...);
    };
}
template <class T, class Result, class... Arguments, bool Nothrow>
auto method(Result (T::*member)(Arguments...) const noexcept(Nothrow)) {
    return [member](Handle<T>& self, Arguments... arguments) {
        return ((*self).*member)(arguments...);
    };
}

} // namespace transom::python
