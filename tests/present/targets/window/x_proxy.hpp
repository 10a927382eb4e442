// Stands between a program and the test's own X server, as `ssh -X` or a container's bridge does.
#pragma once

#include "support/machine.hpp"

#include <atomic>
#include <climits>
#include <functional>
#include <thread>
#include <vector>

namespace support {

/// Passes on bytes and drops file descriptors. DISPLAY names it for as long as it lives.
class XProxy {
public:
    enum class Over { loopback, unix_socket };

    /// The link is cut once the program has written to it so many times. The connections
    /// for whose numbers, from 0, `refuses` is true are closed at once.
    explicit XProxy(Over over, int writes = INT_MAX, std::function<bool(int)> refuses = {});
    XProxy(const XProxy&) = delete;
    XProxy& operator=(const XProxy&) = delete;
    ~XProxy();

    [[nodiscard]] int writes_left() const { return writes_left_; }

private:
    void serve(const std::string& server_display);
    void pump(int from, int to, bool counts);

    std::atomic<int> writes_left_;
    std::function<bool(int)> refuses_;
    int listener_;
    std::vector<int> sockets_;
    std::vector<std::jthread> pumps_;
    std::thread accepter_;
    std::optional<Environment> variable_;
};

} // namespace support
