// Xlib, which GLFW uses, ends the process at any error. This keeps it from doing so for our calls,
// and leaves the application's own calls to the application's handlers.
//
// When a connection breaks, Xlib calls one handler for the whole process, and exits if that
// returns. Version 1.7 can be told not to exit, but GLFW then reads replies that never came, or
// spins. So the handler throws, through Xlib and GLFW, and from then on the only call that is made
// on that connection is the one that stops GLFW, after `prepare_to_close`.
//
// An XlibTrap marks the scopes in which the handler may throw. Outside them, and for any other
// connection, it passes the error to the handler that it replaced. Protocol errors, such as a
// request about a window that has gone, are a separate matter: the rest of this file drops ours.
#pragma once

#include <transom/error.hpp>

#include <cstdint>

namespace transom::present {

/// The start of Xlib's `Display`, which macros in its public headers fix for good. Those headers
/// define macros such as `None` and `Status`, and a server need not have them.
struct XDisplay {
    void* unused_pointers[2];
    int fd;
    int unused_version[3];
    void* unused_ids[6];
    int unused_formats[5];
    void* unused_queue[4];
    int queued_events;
    unsigned long unused_requests[3];
    char* buffer;
    char* buffer_next;
    char* buffer_end;
    void* unused_resources[3];
    char* name;
    int unused_screens[2];
    void* unused_motion[2];
    unsigned long flags;

    /// With this flag, Xlib neither sends nor waits.
    static constexpr unsigned long has_io_error = 1;
};

/// False if Xlib is not installed. Until this has succeeded, the rest does nothing.
bool load_xlib();

class XConnectionBroken : public Error {
public:
    XConnectionBroken() : Error("the connection to the X server broke") {}
};

/// Within its scope, a call on this thread throws XConnectionBroken if its connection breaks.
class XlibTrap {
public:
    /// For GLFW's calls. `display` is null while GLFW starts.
    explicit XlibTrap(XDisplay* display) noexcept : XlibTrap(display, display == nullptr) {}
    /// For a Vulkan driver's, which may use a connection that we do not know.
    XlibTrap() noexcept : XlibTrap(nullptr, false) {}
    XlibTrap(const XlibTrap&) = delete;
    XlibTrap& operator=(const XlibTrap&) = delete;
    ~XlibTrap();

    /// Gives the process its own handler back, until the next trap.
    static void uninstall() noexcept;

private:
    XlibTrap(XDisplay* display, bool is_starting) noexcept;
    static int handle(XDisplay* display);

    XDisplay* display_;
    bool is_starting_;
    const XlibTrap* outer_;
};

/// Ignores the protocol errors that reach this thread, and afterwards puts back the process's
/// handler, which GLFW replaces as it starts and as it makes a window. One at a time.
class XErrorsIgnored {
public:
    XErrorsIgnored() noexcept;
    XErrorsIgnored(const XErrorsIgnored&) = delete;
    XErrorsIgnored& operator=(const XErrorsIgnored&) = delete;
    ~XErrorsIgnored();
};

/// For a connection that is ours alone.
void ignore_all_x_errors(XDisplay* display);
/// For one that the application uses too: only the errors that say that this window has gone.
void ignore_x_errors_about(XDisplay* display, std::uint32_t window);

/// Waits until the server has carried out every request.
void sync_x_display(XDisplay* display);

/// Makes the calls that close a connection return under a trap, whatever becomes of the server,
/// instead of throwing. No other thread may be using it.
void prepare_to_close(XDisplay* display, bool is_lost) noexcept;

} // namespace transom::present
