// How the `transom` command finds running viewers: each viewer listens on a Unix socket, named
// PID-TIME.sock, in a folder that only its user can enter, and the command lists that folder. A
// socket that refuses a connection was left by a dead process, and whoever finds it removes it.
//
// A viewer listens in $XDG_RUNTIME_DIR/transom and also in /tmp/transom-UID. The first is missing
// in batch jobs, and is removed when the user logs out. The second can be read-only, private to a
// service, or taken by someone else.
#pragma once

#include "base/file_descriptor.hpp"

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace transom::present::attach {

/// A folder that is this user's own and has mode 0700. It is held open and its sockets are reached
/// through that descriptor, so it cannot be swapped, and its path may have any length.
class SocketFolder {
public:
    /// Opens those of the two folders that are safe, making them if need be. `problems` says what
    /// is wrong with the rest.
    static std::vector<SocketFolder> open_all(std::string& problems);

    /// A new socket's name, which is the same in both folders.
    static std::string new_name();

    /// Returns a non-blocking socket. Its descriptor is negative, with errno set, on failure.
    [[nodiscard]] base::FileDescriptor listen(const std::string& name) const;
    /// Returns as `listen` does. It removes a socket on which nobody listens.
    [[nodiscard]] base::FileDescriptor connect(const std::string& name) const;
    void remove(const std::string& name) const noexcept;

    [[nodiscard]] std::vector<std::string> names() const;
    /// Removes the sockets of processes that have died.
    void sweep() const;

private:
    explicit SocketFolder(base::FileDescriptor folder) : folder_(std::move(folder)) {}
    [[nodiscard]] std::string path_of(const std::string& name) const;

    base::FileDescriptor folder_;
};

/// The process at a socket's other end, if it is this user's. Zero if it is in a PID namespace that
/// cannot be seen from here.
std::optional<pid_t> own_peer(const base::FileDescriptor& socket) noexcept;

} // namespace transom::present::attach
