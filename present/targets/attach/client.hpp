#pragma once

#include "base/file_descriptor.hpp"
#include "present/targets/attach/protocol.hpp"

#include <chrono>
#include <deque>
#include <string>
#include <string_view>

namespace transom::present::attach {

/// The viewer's end of one command's connection. Every wait ends, with an Error, when the command
/// hangs up or `hang_up` is called. Only that call is thread-safe.
class Client {
public:
    explicit Client(base::FileDescriptor socket) : socket_(std::move(socket)) {}

    /// Sends what the socket takes at once, and queues the rest. Longer bytes than a message may
    /// have become several.
    void send(Message message, std::string_view bytes = {});
    /// Waits until no more than `backlog` bytes are queued. Throws if the command takes none for
    /// the length of `timeout`.
    void drain(std::size_t backlog, std::chrono::milliseconds timeout);
    /// Throws if the command has gone, or goes within that time.
    void check(std::chrono::milliseconds within = {}) const;
    void hang_up() const noexcept;

private:
    /// False if the socket took nothing.
    bool flush();

    base::FileDescriptor socket_;
    std::deque<std::string> queue_;
    /// The bytes of the first message that have been sent, and those of all that have not.
    std::size_t sent_ = 0;
    std::size_t queued_ = 0;
};

} // namespace transom::present::attach
