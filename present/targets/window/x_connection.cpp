#include "present/targets/window/x_connection.hpp"

#include "base/display_socket.hpp"
#include "base/library.hpp"

#include <xcb/xcb.h>

namespace transom::present {

XConnection connect_to_x_server(const std::string& display) {
    struct {
        TRANSOM_DECLARE_FUNCTION(xcb_connect)
        TRANSOM_DECLARE_FUNCTION(xcb_disconnect)
        TRANSOM_DECLARE_FUNCTION(xcb_connection_has_error)
        TRANSOM_DECLARE_FUNCTION(xcb_get_file_descriptor)
    } loaded;
    const auto library = base::Library::load("libxcb.so.1", "libxcb1");
    TRANSOM_LOAD_FUNCTION(xcb_connect)
    TRANSOM_LOAD_FUNCTION(xcb_disconnect)
    TRANSOM_LOAD_FUNCTION(xcb_connection_has_error)
    TRANSOM_LOAD_FUNCTION(xcb_get_file_descriptor)
    const base::ConnectingToDisplay connecting(display);
    XConnection connection(loaded.xcb_connect(display.c_str(), nullptr), loaded.xcb_disconnect);
    if (loaded.xcb_connection_has_error(connection.get()) != 0) {
        return nullptr;
    }
    base::adopt_display_socket(
        base::DisplaySocket(loaded.xcb_get_file_descriptor(connection.get())));
    return connection;
}

} // namespace transom::present
