// The command's end of present/targets/attach/protocol.hpp.
#pragma once

#include "present/targets/attach/protocol.hpp"
#include "present/targets/attach/socket_folder.hpp"

#include <chrono>
#include <cstring>
#include <optional>
#include <stdexcept>

namespace cli {

namespace attach = transom::present::attach;

/// Thrown by a wait, once `catch_interrupts` has been called, for Ctrl-C and the like.
struct Interrupted : std::exception {};
void catch_interrupts();

/// One request to one viewer, and its answer.
class JobConnection {
public:
    using Clock = std::chrono::steady_clock;

    struct Reply {
        attach::Message message;
        std::string bytes;

        template <class Plain>
        [[nodiscard]] Plain as() const {
            Plain plain = {};
            std::memcpy(&plain, bytes.data(), std::min(bytes.size(), sizeof plain));
            return plain;
        }
    };

    /// Nothing if no process of this user's listens under that name.
    static std::optional<JobConnection> open(const std::vector<attach::SocketFolder>& folders,
                                             const std::string& name);

    [[nodiscard]] pid_t pid() const noexcept { return pid_; }
    void ask(const attach::Request& request) const noexcept;
    /// Nothing if none has come in time. Throws the job's error, or if it hangs up before `done`.
    std::optional<Reply> next(Clock::time_point deadline = Clock::time_point::max());

    struct HungUp : std::runtime_error {
        using std::runtime_error::runtime_error;
    };

private:
    JobConnection(transom::base::FileDescriptor socket, pid_t pid)
        : socket_(std::move(socket)), pid_(pid) {}

    /// False if the time has run out first.
    bool receive(std::size_t bytes, Clock::time_point deadline);

    transom::base::FileDescriptor socket_;
    pid_t pid_;
    /// The bytes of the next message that have arrived so far.
    std::string received_;
};

/// A running viewer, as it describes itself.
struct RunningViewer {
    std::string socket;
    pid_t pid;
    /// Unset if it has not answered, and `problem` then says why.
    std::optional<attach::Counters> counters = std::nullopt;
    std::string problem = {};
    std::string title = {};
    std::vector<std::string> layers = {};
};

/// Throws if there is no safe folder to look in.
std::vector<attach::SocketFolder> open_socket_folders();
/// Asks all of this user's viewers, or one process's, at once. They are sorted by pid and number.
std::vector<RunningViewer> find_viewers(const std::vector<attach::SocketFolder>& folders,
                                        std::optional<pid_t> pid = std::nullopt);

} // namespace cli
