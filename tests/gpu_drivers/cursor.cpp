#include "gpu_drivers/cursor.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <stdexcept>

namespace test {
namespace {

bool send_all(int socket, const std::string& bytes) {
    return send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

/// The URL is "http://127.0.0.1:<port>/?token=<token>".
bool open_websocket(int socket, const std::string& url) {
    const std::size_t host = url.find("//") + 2;
    const std::size_t target = url.find('/', host);
    const auto port = static_cast<std::uint16_t>(std::stoi(url.substr(url.find(':', host) + 1)));
    const sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    std::string request = "GET ";
    request.append(url, target).append(" HTTP/1.1\r\nHost: ").append(url, host, target - host);
    request += "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
               "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";
    std::string status(12, '\0');
    return connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
           send_all(socket, request) &&
           recv(socket, status.data(), status.size(), MSG_WAITALL) > 0 && status == "HTTP/1.1 101";
}

enum class Input : std::uint32_t { move = 0, press = 2, release = 3 };

/// A binary WebSocket frame with a mask of zeros, which holds what page.html sends for an input.
std::string message(Input input, double x = 0.5, double y = 0.5) {
    const struct {
        Input kind;
        std::uint32_t code;
        double x;
        double y;
    } report = {input, 0, x, y};
    std::string frame = {'\x82', static_cast<char>(0x80 | sizeof report), 0, 0, 0, 0};
    return frame.append(reinterpret_cast<const char*>(&report), sizeof report);
}

} // namespace

Cursor::Cursor(const std::string& url) : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    if (!open_websocket(socket_, url) || !send_all(socket_, message(Input::move))) {
        close(socket_);
        throw std::runtime_error("the viewer's page did not take a cursor");
    }
}

void Cursor::move() const {
    if (!send_all(socket_, message(Input::move))) {
        throw std::runtime_error("the viewer's page has dropped the cursor");
    }
}

void Cursor::click(double x, double y) const {
    if (!send_all(socket_,
                  message(Input::move, x, y) + message(Input::press) + message(Input::release))) {
        throw std::runtime_error("the viewer's page has dropped the cursor");
    }
}

Cursor::~Cursor() {
    close(socket_);
}

} // namespace test
