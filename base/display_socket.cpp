#include "base/display_socket.hpp"

#include "base/thread.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <map>
#include <mutex>
#include <vector>

namespace transom::base {
namespace {

ino_t socket_inode(int number) noexcept {
    struct stat about = {};
    return fstat(number, &about) == 0 && S_ISSOCK(about.st_mode) ? about.st_ino : 0;
}

bool is_connected_to_display(int number, const std::string& display) {
    sockaddr_storage peer = {};
    socklen_t size = sizeof peer;
    if (getpeername(number, reinterpret_cast<sockaddr*>(&peer), &size) != 0) {
        return false;
    }
    const std::size_t colon = display.rfind(':');
    const bool is_x11 = colon != std::string::npos;
    const long index = is_x11 ? std::strtol(display.c_str() + colon + 1, nullptr, 10) : 0;
    if (peer.ss_family == AF_UNIX) {
        std::string path(reinterpret_cast<const sockaddr_un&>(peer).sun_path,
                         size - offsetof(sockaddr_un, sun_path));
        std::erase(path, '\0');
        return path.ends_with(is_x11 ? "/.X11-unix/X" + std::to_string(index) : display);
    }
    // IPv4 and IPv6 keep the port in the same place.
    constexpr long first_x_port = 6000;
    return is_x11 && (peer.ss_family == AF_INET || peer.ss_family == AF_INET6) &&
           ntohs(reinterpret_cast<const sockaddr_in&>(peer).sin_port) == first_x_port + index;
}

std::vector<DisplaySocket> sockets_to(const std::string& display) {
    std::vector<DisplaySocket> found;
    std::error_code error;
    for (std::filesystem::directory_iterator file("/proc/self/fd", error), end;
         !error && file != end; file.increment(error)) {
        const auto number =
            static_cast<int>(std::strtol(file->path().filename().c_str(), nullptr, 10));
        if (is_connected_to_display(number, display)) {
            found.emplace_back(number);
        }
    }
    return found;
}

/// Its owner may close it at any moment, and the job open a socket of its own under that number. A
/// copy is the right one if the number was the display's both before and after it was made.
void shut_down(const DisplaySocket& socket) noexcept {
    if (!socket.is_open()) {
        return;
    }
    const int copy = fcntl(socket.number(), F_DUPFD_CLOEXEC, 0);
    if (socket.is_open()) {
        shutdown(copy >= 0 ? copy : socket.number(), SHUT_RDWR);
    }
    if (copy >= 0) {
        close(copy);
    }
}

struct SocketRegistry {
    struct Attempt {
        std::string display;
        std::vector<DisplaySocket> earlier;
    };

    std::mutex mutex;
    std::vector<DisplaySocket> adopted;
    std::map<const ConnectingToDisplay*, Attempt> attempts;

    void adopt(const DisplaySocket& socket) {
        std::erase_if(adopted,
                      [&](const DisplaySocket& old) { return old == socket || !old.is_open(); });
        adopted.push_back(socket);
    }

    void adopt_those_connecting() {
        for (const auto& [scope, attempt] : attempts) {
            for (const DisplaySocket& socket : sockets_to(attempt.display)) {
                if (std::ranges::count(attempt.earlier, socket) == 0) {
                    adopt(socket);
                }
            }
        }
    }

    /// Closing them would free their numbers, which the libraries in the child still hold.
    void disconnect_in_child() noexcept {
        const int unconnected = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
        for (const DisplaySocket& ours : adopted) {
            if (ours.is_open() && dup3(unconnected, ours.number(), O_CLOEXEC) < 0) {
                close(ours.number());
            }
        }
        if (unconnected >= 0) {
            close(unconnected);
        }
        attempts.clear();
    }
};

/// Never destroyed, as a viewer can still be open when the process exits.
SocketRegistry& socket_registry() {
    static SocketRegistry* const all = [] {
        static auto* const made = new SocketRegistry;
        pthread_atfork(
            [] {
                made->mutex.lock();
                made->adopt_those_connecting();
            },
            [] { made->mutex.unlock(); },
            [] {
                made->disconnect_in_child();
                made->mutex.unlock();
            });
        return made;
    }();
    return *all;
}

std::vector<DisplaySocket> unadopted_sockets_to(const std::vector<std::string>& displays) {
    std::vector<DisplaySocket> found;
    SocketRegistry& all = socket_registry();
    const std::scoped_lock lock(all.mutex);
    for (const std::string& display : displays) {
        std::ranges::copy_if(sockets_to(display), std::back_inserter(found),
                             [&](const DisplaySocket& socket) {
                                 return std::ranges::count(all.adopted, socket) == 0;
                             });
    }
    return found;
}

} // namespace

std::chrono::milliseconds display_timeout() {
    int seconds = 0;
    if (const char* text = std::getenv("TRANSOM_DISPLAY_TIMEOUT")) {
        std::from_chars(text, text + std::strlen(text), seconds);
    }
    return std::chrono::seconds(seconds > 0 ? seconds : 15);
}

DisplaySocket::DisplaySocket(int number) noexcept : number_(number), inode_(socket_inode(number)) {}

bool DisplaySocket::is_open() const noexcept {
    return inode_ != 0 && socket_inode(number_) == inode_;
}

bool DisplaySocket::is_connected() const noexcept {
    pollfd hangup = {.fd = number_, .events = POLLRDHUP};
    return is_open() && poll(&hangup, 1, 0) <= 0;
}

void adopt_display_socket(const DisplaySocket& socket) {
    SocketRegistry& all = socket_registry();
    const std::scoped_lock lock(all.mutex);
    all.adopt(socket);
}

void cut_display_sockets() {
    SocketRegistry& all = socket_registry();
    const std::scoped_lock lock(all.mutex);
    all.adopt_those_connecting();
    for (const DisplaySocket& socket : all.adopted) {
        shut_down(socket);
    }
}

ConnectingToDisplay::ConnectingToDisplay(const std::string& display) {
    SocketRegistry& all = socket_registry();
    const std::scoped_lock lock(all.mutex);
    if (!display.empty()) {
        all.attempts[this] = {display, sockets_to(display)};
    }
}

ConnectingToDisplay::~ConnectingToDisplay() {
    SocketRegistry& all = socket_registry();
    const std::scoped_lock lock(all.mutex);
    all.attempts.erase(this);
}

DisplayDeadline::DisplayDeadline() {
    std::vector<std::string> displays;
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY"}) {
        if (const char* name = std::getenv(variable); name != nullptr && *name != '\0') {
            displays.emplace_back(name);
        }
    }
    if (displays.empty()) {
        return;
    }
    auto watch = [displays, earlier = unadopted_sockets_to(displays), timeout = display_timeout(),
                  ended = ended_.get_future().share()] {
        constexpr std::chrono::milliseconds period{100};
        // The layer connects again for each listing, so the time adds up over its sockets.
        for (std::chrono::milliseconds waited = {};
             ended.wait_for(period) == std::future_status::timeout;) {
            std::vector<DisplaySocket> fresh = unadopted_sockets_to(displays);
            std::erase_if(fresh, [&](const DisplaySocket& socket) {
                return std::ranges::count(earlier, socket) > 0;
            });
            waited += fresh.empty() ? 0 * period : period;
            if (waited >= timeout) {
                for (const DisplaySocket& socket : fresh) {
                    shut_down(socket);
                }
            }
        }
    };
    thread_ = start_thread("transom-watch", std::move(watch));
}

DisplayDeadline::~DisplayDeadline() {
    if (thread_.joinable()) {
        ended_.set_value();
        thread_.join();
    }
}

} // namespace transom::base
