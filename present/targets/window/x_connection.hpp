// Connections of our own to an X server. Unlike Xlib, xcb reports errors and does not exit.
#pragma once

#include <memory>
#include <string>

struct xcb_connection_t;

namespace transom::present {

using XConnection = std::shared_ptr<xcb_connection_t>;

/// Its socket is adopted, as display_socket.hpp describes. Null if the server refuses. Throws if
/// there is no libxcb. It blocks for as long as the server likes.
XConnection connect_to_x_server(const std::string& display);

} // namespace transom::present
