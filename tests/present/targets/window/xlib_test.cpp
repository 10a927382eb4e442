// The library declares the start of Xlib's `Display` for itself.
#include "present/targets/window/xlib.hpp"

#include <X11/Xlibint.h>

#include <cstddef>

namespace {

using Ours = transom::present::XDisplay;

static_assert(offsetof(Ours, fd) == offsetof(Display, fd));
static_assert(offsetof(Ours, queued_events) == offsetof(Display, qlen));
static_assert(offsetof(Ours, buffer) == offsetof(Display, buffer));
static_assert(offsetof(Ours, buffer_next) == offsetof(Display, bufptr));
static_assert(offsetof(Ours, buffer_end) == offsetof(Display, bufmax));
static_assert(offsetof(Ours, name) == offsetof(Display, display_name));
static_assert(offsetof(Ours, flags) == offsetof(Display, flags));
static_assert(Ours::has_io_error == XlibDisplayIOError);

} // namespace
