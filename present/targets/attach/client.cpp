#include "present/targets/attach/client.hpp"

#include <transom/error.hpp>

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace transom::present::attach {

void Client::send(Message message, std::string_view bytes) {
    do {
        const std::string_view part = bytes.substr(0, longest_message);
        const Header header = {message, static_cast<std::uint32_t>(part.size())};
        std::string whole(reinterpret_cast<const char*>(&header), sizeof header);
        queued_ += queue_.emplace_back(std::move(whole.append(part))).size();
        bytes.remove_prefix(part.size());
        flush();
    } while (!bytes.empty());
}

bool Client::flush() {
    const std::size_t before = queued_;
    while (!queue_.empty()) {
        const std::string_view rest = std::string_view(queue_.front()).substr(sent_);
        const ssize_t taken =
            ::send(socket_.get(), rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (taken < 0 && errno != EAGAIN && errno != EINTR) {
            throw Error("the command has gone");
        }
        if (taken <= 0) {
            break;
        }
        queued_ -= static_cast<std::size_t>(taken);
        sent_ += static_cast<std::size_t>(taken);
        if (sent_ == queue_.front().size()) {
            queue_.pop_front();
            sent_ = 0;
        }
    }
    return queued_ < before;
}

void Client::drain(std::size_t backlog, std::chrono::milliseconds timeout) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_progress = Clock::now();
    while (queued_ > backlog) {
        pollfd writable = {socket_.get(), POLLOUT, 0};
        poll(&writable, 1, 100);
        if (flush()) {
            last_progress = Clock::now();
        } else if (Clock::now() - last_progress > timeout) {
            throw Error("the command did not keep up, and the job has gone on; save to a faster "
                        "disk, or pause the job first");
        }
    }
}

// A command says nothing after its request, so anything to read ends the connection too.
void Client::check(std::chrono::milliseconds within) const {
    if (pollfd readable = {socket_.get(), POLLIN, 0};
        poll(&readable, 1, static_cast<int>(within.count())) > 0) {
        throw Error("the command has gone");
    }
}

void Client::hang_up() const noexcept {
    shutdown(socket_.get(), SHUT_RDWR);
}

} // namespace transom::present::attach
