#include "present/targets/window/heartbeat.hpp"

#include "base/library.hpp"
#include "present/targets/window/wayland_globals.hpp"
#include "present/targets/window/x_connection.hpp"

#include <xcb/xcb.h>

#include <cstdlib>
#include <deque>
#include <utility>

namespace transom::present {
namespace {

#define TRANSOM_HEARTBEAT_FUNCTIONS(X)                                                             \
    X(xcb_connection_has_error)                                                                    \
    X(xcb_flush)                                                                                   \
    X(xcb_get_geometry)                                                                            \
    X(xcb_get_input_focus)                                                                         \
    X(xcb_poll_for_event)

struct HeartbeatXcb {
    TRANSOM_HEARTBEAT_FUNCTIONS(TRANSOM_DECLARE_FUNCTION)
    // Its header is not among those that the build fetches.
    int (*poll_for_reply)(xcb_connection_t*, unsigned, void**, xcb_generic_error_t**) = nullptr;
};

/// Xlib needs libxcb too, so this works where libxcb-shm is missing.
HeartbeatXcb load_heartbeat_xcb() {
    const auto library = base::Library::load("libxcb.so.1", "libxcb1");
    HeartbeatXcb loaded;
    TRANSOM_HEARTBEAT_FUNCTIONS(TRANSOM_LOAD_FUNCTION)
    library.require("xcb_poll_for_reply", loaded.poll_for_reply);
    return loaded;
}

class XHeartbeat final : public Heartbeat {
public:
    explicit XHeartbeat(XConnection connection) : connection_(std::move(connection)) {}

    void ask(const XWindows& windows) override {
        for (const std::uint32_t window : windows) {
            asked_.push_back(api_.xcb_get_geometry(connection_.get(), window).sequence);
        }
        asked_.push_back(api_.xcb_get_input_focus(connection_.get()).sequence);
        api_.xcb_flush(connection_.get());
    }

    std::optional<XWindows> take_answer() override {
        // Every client hears of a new keyboard layout.
        while (xcb_generic_event_t* event = api_.xcb_poll_for_event(connection_.get())) {
            std::free(event);
        }
        for (; !asked_.empty(); asked_.pop_front()) {
            void* reply = nullptr;
            xcb_generic_error_t* error = nullptr;
            if (api_.poll_for_reply(connection_.get(), asked_.front(), &reply, &error) == 0) {
                return std::nullopt;
            }
            if (error != nullptr && error->error_code == XCB_DRAWABLE) {
                gone_.push_back(error->resource_id);
            }
            std::free(reply);
            std::free(error);
        }
        return std::exchange(gone_, {});
    }

    [[nodiscard]] bool is_broken() const override {
        return api_.xcb_connection_has_error(connection_.get()) != 0;
    }

private:
    const HeartbeatXcb api_ = load_heartbeat_xcb();
    XConnection connection_;
    std::deque<unsigned> asked_;
    XWindows gone_;
};

class WaylandHeartbeat final : public Heartbeat {
public:
    explicit WaylandHeartbeat(const std::string& display) : socket_(display) {}

    // The compositor destroys the callback as it answers, so the same number serves each time.
    void ask(const XWindows&) override {
        constexpr std::uint32_t callback = 2;
        (void)socket_.request(WaylandSocket::sync_request, callback);
    }

    std::optional<XWindows> take_answer() override {
        return socket_.discard_events() ? std::optional(XWindows()) : std::nullopt;
    }

private:
    WaylandSocket socket_;
};

} // namespace

std::unique_ptr<Heartbeat> Heartbeat::connect(WindowSystem system, const std::string& display) {
    try {
        if (system == WindowSystem::wayland) {
            return std::make_unique<WaylandHeartbeat>(display);
        }
        XConnection connection = connect_to_x_server(display);
        return connection ? std::make_unique<XHeartbeat>(std::move(connection)) : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

} // namespace transom::present
