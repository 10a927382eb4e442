#include "x_proxy.hpp"

#include <gtest/gtest.h>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <system_error>

namespace support {
namespace {

int checked(int result) {
    if (result < 0) {
        throw std::system_error(errno, std::generic_category(), "the X proxy");
    }
    return result;
}

/// Calls `bind` or `connect` with the abstract address of a display such as ":1".
int at_display(decltype(&connect) call, int socket, const std::string& display) {
    sockaddr_un address = {.sun_family = AF_UNIX};
    const std::size_t length =
        ("/tmp/.X11-unix/X" + display.substr(1)).copy(&address.sun_path[1], 100);
    return call(socket, reinterpret_cast<sockaddr*>(&address),
                static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + length));
}

std::string bind_to_loopback(int socket) {
    constexpr int first_x_port = 6000;
    const int on = 1;
    checked(setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on));
    sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    checked(bind(socket, reinterpret_cast<sockaddr*>(&address), size));
    checked(getsockname(socket, reinterpret_cast<sockaddr*>(&address), &size));
    return "127.0.0.1:" + std::to_string(ntohs(address.sin_port) - first_x_port);
}

std::string bind_to_free_display(int socket) {
    for (int number = 1000;; ++number) {
        std::string display = ":" + std::to_string(number);
        const int result = at_display(bind, socket, display);
        if (result == 0 || errno != EADDRINUSE) {
            checked(result);
            return display;
        }
    }
}

} // namespace

XProxy::XProxy(Over over, int writes, std::function<bool(int)> refuses)
    : writes_left_(writes), refuses_(std::move(refuses)),
      listener_(checked(
          socket(over == Over::loopback ? AF_INET : AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0))) {
    const std::string display =
        over == Over::loopback ? bind_to_loopback(listener_) : bind_to_free_display(listener_);
    checked(listen(listener_, 16));
    accepter_ = std::thread(&XProxy::serve, this, std::string(std::getenv("DISPLAY")));
    variable_.emplace("DISPLAY", display.c_str());
}

XProxy::~XProxy() {
    shutdown(listener_, SHUT_RDWR);
    accepter_.join();
    close(listener_);
    for (const int socket : sockets_) {
        shutdown(socket, SHUT_RDWR);
    }
    pumps_.clear();
    for (const int socket : sockets_) {
        close(socket);
    }
}

void XProxy::serve(const std::string& server_display) {
    int count = 0;
    for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
        if (refuses_ && refuses_(count++)) {
            // Closing with the greeting unread would be a reset, which a client may try again.
            shutdown(client, SHUT_WR);
            sockets_.push_back(client);
            continue;
        }
        const int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        EXPECT_EQ(at_display(connect, server, server_display), 0) << std::strerror(errno);
        sockets_.insert(sockets_.end(), {client, server});
        pumps_.emplace_back(&XProxy::pump, this, client, server, true);
        pumps_.emplace_back(&XProxy::pump, this, server, client, false);
    }
    // After an error too, so that no client waits for an answer.
    shutdown(listener_, SHUT_RDWR);
}

void XProxy::pump(int from, int to, bool counts) {
    std::array<char, 65536> bytes = {};
    ssize_t count = 0;
    while ((count = read(from, bytes.data(), bytes.size())) > 0 &&
           (!counts || --writes_left_ >= 0) &&
           send(to, bytes.data(), count, MSG_NOSIGNAL) == count) {
    }
    shutdown(to, SHUT_RDWR);
}

} // namespace support
