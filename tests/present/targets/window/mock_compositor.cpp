#include "mock_compositor.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <span>

namespace support {
namespace {

/// Sends an object's first event, a byte at a time, since a stream may split a message anywhere.
void send_event(int client, std::uint32_t object, std::vector<std::uint32_t> words) {
    words.insert(words.begin(), {object, static_cast<std::uint32_t>(4 * words.size() + 8) << 16U});
    for (const std::byte byte : std::as_bytes(std::span(words))) {
        send(client, &byte, 1, MSG_NOSIGNAL);
    }
}

} // namespace

MockCompositor::MockCompositor(std::vector<std::string> globals, Manner manner)
    : globals_(std::move(globals)), manner_(manner),
      listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_un address = {.sun_family = AF_UNIX};
    (folder_ / display).copy(address.sun_path, sizeof address.sun_path - 1);
    EXPECT_EQ(bind(listener_, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    EXPECT_EQ(listen(listener_, 8), 0);
    thread_ = std::thread([this] {
        for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
            serve(client);
            close(client);
        }
    });
}

MockCompositor::~MockCompositor() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
}

std::vector<std::string> MockCompositor::all_but(const std::string& missing) {
    std::vector<std::string> all = {"wl_compositor",
                                    "wl_subcompositor",
                                    "wl_shm",
                                    "wl_seat",
                                    "xdg_wm_base",
                                    "wp_viewporter",
                                    "wp_fractional_scale_manager_v1"};
    std::erase(all, missing);
    return all;
}

void MockCompositor::serve(int client) const {
    std::uint32_t header[2] = {};
    while (recv(client, header, sizeof header, MSG_WAITALL) == sizeof header) {
        std::vector<std::uint32_t> arguments((header[1] >> 16U) / 4 - 2);
        if (!arguments.empty()) {
            recv(client, arguments.data(), 4 * arguments.size(), MSG_WAITALL);
        }
        if (manner_ == Manner::hangs_up) {
            return;
        }
        if (manner_ == Manner::talks_nonsense) {
            const std::string_view reply = "HTTP/1.1 400 Bad Request\r\n\r\n";
            send(client, reply.data(), reply.size(), MSG_NOSIGNAL);
        }
        // The display is object 1. Its requests are `sync` and `get_registry`.
        if (manner_ != Manner::answers || header[0] != 1) {
            continue;
        }
        if ((header[1] & 0xffffU) == 0) {
            send_event(client, arguments.at(0), {0});
            continue;
        }
        std::uint32_t number = 0;
        for (const std::string& name : globals_) {
            std::vector<std::uint32_t> words = {++number,
                                                static_cast<std::uint32_t>(name.size() + 1)};
            words.resize(2 + name.size() / 4 + 1);
            std::memcpy(&words[2], name.data(), name.size());
            words.push_back(1);
            send_event(client, arguments.at(0), words);
        }
    }
}

} // namespace support
