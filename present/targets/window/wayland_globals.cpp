// A Wayland message is 32-bit words: its object, then its size in bytes above its opcode, then its
// arguments. This asks the display for a registry, which announces each global, and then for a
// callback, which fires once it has announced them all.
#include "present/targets/window/wayland_globals.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <system_error>

namespace transom::present {

WaylandSocket::WaylandSocket(const std::string& display)
    : socket_(base::FileDescriptor::make(
          [] { return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0); })) {
    std::string path = display;
    if (!path.starts_with('/')) {
        const char* folder = std::getenv("XDG_RUNTIME_DIR");
        if (folder == nullptr) {
            throw Error("XDG_RUNTIME_DIR is not set");
        }
        path = fmt::format("{}/{}", folder, display);
    }
    sockaddr_un address = {.sun_family = AF_UNIX};
    if (path.size() >= sizeof address.sun_path) {
        throw Error(fmt::format("{} is too long a path for a socket", path));
    }
    path.copy(address.sun_path, path.size());
    if (connect(socket_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
        const std::string cause = std::generic_category().message(errno);
        throw Error(fmt::format("{}: {}", path, cause));
    }
}

bool WaylandSocket::request(std::uint32_t opcode, std::uint32_t new_object) const {
    constexpr std::uint32_t display = 1;
    const std::uint32_t words[] = {display, 12U << 16U | opcode, new_object};
    return send(socket_.get(), words, sizeof words, MSG_NOSIGNAL) >= 0;
}

bool WaylandSocket::discard_events() const {
    char events[256];
    return recv(socket_.get(), events, sizeof events, 0) > 0;
}

void WaylandSocket::receive(void* into, std::size_t bytes,
                            std::chrono::steady_clock::time_point deadline) const {
    for (std::size_t done = 0; done < bytes;) {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(
            deadline - std::chrono::steady_clock::now());
        if (left.count() <= 0) {
            throw Error("the compositor does not answer");
        }
        pollfd wanted = {.fd = socket_.get(), .events = POLLIN};
        if (poll(&wanted, 1, static_cast<int>(left.count())) > 0) {
            const ssize_t count =
                recv(socket_.get(), static_cast<char*>(into) + done, bytes - done, 0);
            if (count <= 0) {
                throw Error("the compositor hung up");
            }
            done += static_cast<std::size_t>(count);
        }
    }
}

WaylandGlobals list_wayland_globals(const std::string& display, std::chrono::milliseconds timeout) {
    constexpr std::uint32_t global_event = 0;
    constexpr std::uint32_t registry = 2;
    constexpr std::uint32_t callback = 3;
    // A global's number and the length of its interface's name come before that name.
    constexpr std::size_t name_offset = 8;

    const auto deadline = std::chrono::steady_clock::now() + timeout;
    const WaylandSocket compositor(display);
    if (!compositor.request(WaylandSocket::registry_request, registry) ||
        !compositor.request(WaylandSocket::sync_request, callback)) {
        throw Error("the compositor hung up");
    }
    WaylandGlobals globals;
    while (true) {
        std::uint32_t header[2] = {};
        compositor.receive(header, sizeof header, deadline);
        const std::size_t size = header[1] >> 16U;
        if (size < sizeof header || header[0] > callback) {
            throw Error("what answers is no Wayland compositor");
        }
        std::string arguments(size - sizeof header, '\0');
        compositor.receive(arguments.data(), arguments.size(), deadline);
        if (header[0] == callback) {
            return globals;
        }
        if (header[0] == registry && (header[1] & 0xffffU) == global_event &&
            arguments.size() > name_offset) {
            globals.emplace(arguments.c_str() + name_offset);
        }
    }
}

} // namespace transom::present
