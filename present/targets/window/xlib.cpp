#include "present/targets/window/xlib.hpp"

#include "base/library.hpp"

#include <unistd.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

namespace transom::present {
namespace {

/// The start of Xlib's `XErrorEvent`.
struct XProtocolError {
    int type;
    XDisplay* display;
    unsigned long resource;
};

using XIoHandler = int (*)(XDisplay*);
using XErrorHandler = int (*)(XDisplay*, XProtocolError*);
/// One connection's, for one error code. It returns zero to drop the error.
using XErrorFilter = int (*)(XDisplay*, XProtocolError*, void*);

struct Xlib {
    XIoHandler (*set_io_handler)(XIoHandler) = nullptr;
    XErrorHandler (*set_error_handler)(XErrorHandler) = nullptr;
    XErrorFilter (*set_error_filter)(XDisplay*, int, XErrorFilter) = nullptr;
    XIoHandler (*set_after_function)(XDisplay*, XIoHandler) = nullptr;
    void (*unlock)(XDisplay*) = nullptr;
    int (*sync)(XDisplay*, int) = nullptr;
    /// Null before 1.7.
    void (*set_exit_handler)(XDisplay*, void (*)(XDisplay*, void*), void*) = nullptr;

    /// The handler that ours first replaced, and the one that it replaced last.
    std::atomic<XIoHandler> first_io_handler = nullptr;
    std::atomic<XIoHandler> next_io_handler = nullptr;
    std::atomic<XErrorHandler> next_error_handler = nullptr;

    std::mutex windows_mutex;
    XDisplay* windows_display = nullptr;
    std::set<unsigned long> windows;
};

/// Never destroyed, as a viewer can still be open when the process exits.
std::atomic<Xlib*> loaded_xlib = nullptr;

thread_local const XlibTrap* innermost_trap = nullptr;
/// The connection that this thread is closing, for which Xlib has been told not to exit.
thread_local const XDisplay* closing_display = nullptr;
thread_local bool ignores_x_errors = false;

/// Xlib empties its buffer only by sending it, and crashes when it is full.
int drop_x_requests(XDisplay* display) {
    display->buffer_next = display->buffer;
    return 0;
}

/// Makes a connection drop its requests and fail its queries.
void disable_connection(XDisplay* display) {
    // While xcb has the socket, Xlib makes its buffer seem empty, and could not take it back now.
    constexpr int smallest_buffer = 2048;
    display->flags |= XDisplay::has_io_error;
    if (display->buffer_end == display->buffer) {
        display->buffer_end = display->buffer + smallest_buffer;
    }
    drop_x_requests(display);
    loaded_xlib.load()->set_after_function(display, drop_x_requests);
}

} // namespace

bool load_xlib() {
    static const bool is_loaded = [] {
        std::string ignored;
        const auto library = base::Library::open("libX11.so.6", ignored);
        if (!library) {
            return false;
        }
        auto xlib = std::make_unique<Xlib>();
        library->require("XSetIOErrorHandler", xlib->set_io_handler);
        library->require("XSetErrorHandler", xlib->set_error_handler);
        library->require("XESetWireToError", xlib->set_error_filter);
        library->require("XSetAfterFunction", xlib->set_after_function);
        library->require("XUnlockDisplay", xlib->unlock);
        library->require("XSync", xlib->sync);
        library->find("XSetIOErrorExitHandler", xlib->set_exit_handler);
        loaded_xlib = xlib.release();
        return true;
    }();
    return is_loaded;
}

// A toolkit that starts later sets a handler of its own, so ours is set again for each scope.
XlibTrap::XlibTrap(XDisplay* display, bool is_starting) noexcept
    : display_(display), is_starting_(is_starting), outer_(std::exchange(innermost_trap, this)) {
    if (Xlib* xlib = loaded_xlib) {
        if (const XIoHandler replaced = xlib->set_io_handler(handle); replaced != handle) {
            XIoHandler none = nullptr;
            xlib->first_io_handler.compare_exchange_strong(none, replaced);
            xlib->next_io_handler = replaced;
        }
    }
}

XlibTrap::~XlibTrap() {
    innermost_trap = outer_;
    closing_display = nullptr;
}

void XlibTrap::uninstall() noexcept {
    if (Xlib* xlib = loaded_xlib) {
        if (const XIoHandler replaced = xlib->set_io_handler(xlib->next_io_handler);
            replaced != handle) {
            xlib->set_io_handler(replaced);
        }
    }
}

int XlibTrap::handle(XDisplay* display) {
    Xlib& xlib = *loaded_xlib;
    const XlibTrap* trap = innermost_trap;
    if (trap == nullptr || (trap->display_ != nullptr && trap->display_ != display)) {
        // A handler that replaced ours may pass the error back to it.
        thread_local const XDisplay* passed_on = nullptr;
        const bool has_come_back = std::exchange(passed_on, display) == display;
        const XIoHandler next = has_come_back ? xlib.first_io_handler : xlib.next_io_handler;
        const int result = next != nullptr ? next(display) : 0;
        passed_on = nullptr;
        return result;
    }
    // Xlib has locked out every other thread, as it expects the process to end.
    xlib.unlock(display);
    if (display == closing_display) {
        disable_connection(display);
        return 0;
    }
    if (trap->is_starting_) {
        // GLFW forgets a start that did not finish, so nothing else will close this.
        close(display->fd);
    } else {
        // If the application uses this connection too, its next call finds out for itself.
        display->flags &= ~XDisplay::has_io_error;
    }
    throw XConnectionBroken();
}

XErrorsIgnored::XErrorsIgnored() noexcept {
    ignores_x_errors = true;
    if (Xlib* xlib = loaded_xlib) {
        xlib->next_error_handler =
            xlib->set_error_handler([](XDisplay* display, XProtocolError* error) {
                const XErrorHandler next = loaded_xlib.load()->next_error_handler;
                return ignores_x_errors || next == nullptr ? 0 : next(display, error);
            });
    }
}

XErrorsIgnored::~XErrorsIgnored() {
    if (Xlib* xlib = loaded_xlib) {
        xlib->set_error_handler(xlib->next_error_handler);
    }
    ignores_x_errors = false;
}

void ignore_all_x_errors(XDisplay* display) {
    for (int code = 1; code <= UINT8_MAX; ++code) {
        loaded_xlib.load()->set_error_filter(display, code,
                                             [](XDisplay*, XProtocolError*, void*) { return 0; });
    }
}

// An error can arrive long after its request, so a window is remembered when it has gone.
void ignore_x_errors_about(XDisplay* display, std::uint32_t window) {
    Xlib& xlib = *loaded_xlib;
    {
        const std::scoped_lock lock(xlib.windows_mutex);
        if (std::exchange(xlib.windows_display, display) != display) {
            xlib.windows.clear();
        }
        xlib.windows.insert(window);
    }
    constexpr int bad_window = 3;
    constexpr int bad_drawable = 9;
    for (const int code : {bad_window, bad_drawable}) {
        xlib.set_error_filter(display, code, [](XDisplay*, XProtocolError* error, void*) {
            Xlib& known = *loaded_xlib;
            const std::scoped_lock lock(known.windows_mutex);
            return known.windows.contains(error->resource) ? 0 : 1;
        });
    }
}

void sync_x_display(XDisplay* display) {
    loaded_xlib.load()->sync(display, 0);
}

// Xlib reads its exit handler before it calls ours, so that has to be set beforehand.
void prepare_to_close(XDisplay* display, bool is_lost) noexcept {
    const Xlib& xlib = *loaded_xlib;
    if (is_lost || xlib.set_exit_handler == nullptr) {
        disable_connection(display);
        return;
    }
    xlib.set_exit_handler(
        display, [](XDisplay*, void*) {}, nullptr);
    closing_display = display;
}

} // namespace transom::present
