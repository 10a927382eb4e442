// Stands between a program and the test's own X server, as `ssh -X` or a container's bridge does.
#pragma once

#include "support/machine.hpp"

#include <thread>
#include <vector>

namespace support {

/// Passes on bytes and drops file descriptors. DISPLAY names it for as long as it lives.
class XProxy {
public:
    enum class Over { loopback, unix_socket };

    explicit XProxy(Over over);
    XProxy(const XProxy&) = delete;
    XProxy& operator=(const XProxy&) = delete;
    ~XProxy();

private:
    void serve(const std::string& server_display);

    int listener_;
    std::vector<int> sockets_;
    std::vector<std::jthread> pumps_;
    std::thread accepter_;
    std::optional<Environment> variable_;
};

} // namespace support
