#include "present/targets/attach/listener.hpp"

#include "base/env_switch.hpp"
#include "base/log.hpp"
#include "base/thread.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdlib>

namespace transom::present::attach {
namespace {

/// A new connection pushes out the oldest that has not sent its request.
constexpr std::size_t max_pending_requests = 16;
constexpr std::size_t max_sessions = 4;
/// How long a command may keep us waiting for its request, or for taking the end of an answer.
constexpr std::chrono::seconds client_timeout{10};

bool is_allowed() {
    const char* variable = std::getenv("TRANSOM_ATTACH");
    const std::optional<bool> is_on = base::is_switched_on(variable);
    if (!is_on) {
        base::log(LogLevel::warning,
                  fmt::format("TRANSOM_ATTACH is \"{}\", which is taken for 0; set it to 0 or 1",
                              variable));
    }
    return is_on.value_or(false);
}

bool is_valid(const Request& request) {
    const std::uint32_t files = Request::picture | Request::arrays;
    return request.start == greeting && request.port <= UINT16_MAX &&
           (request.wanted == Request::status || request.wanted == Request::page ||
            (request.wanted != 0 && (request.wanted & ~files) == 0));
}

} // namespace

std::unique_ptr<Listener> Listener::start(Answer answer) noexcept {
    try {
        return is_allowed() ? std::make_unique<Listener>(std::move(answer)) : nullptr;
    } catch (const std::exception& error) {
        if (static std::atomic<bool> has_logged = false; !has_logged.exchange(true)) {
            base::log(LogLevel::warning,
                      fmt::format("`transom attach` will not find this job ({}); point "
                                  "XDG_RUNTIME_DIR at a folder of your own, or set "
                                  "TRANSOM_ATTACH=0",
                                  error.what()));
        }
        return nullptr;
    }
}

Listener::Listener(Answer answer) : answer_(std::move(answer)) {
    std::string problems;
    folders_ = SocketFolder::open_all(problems);
    try {
        for (const SocketFolder& folder : folders_) {
            folder.sweep();
            if (base::FileDescriptor socket = folder.listen(name_); socket.get() >= 0) {
                sockets_.push_back(std::move(socket));
            } else {
                problems = std::generic_category().message(errno);
            }
        }
        if (sockets_.empty()) {
            throw Error(problems);
        }
        thread_ = base::start_thread("transom-listen", [this] { run(); });
    } catch (...) {
        close();
        throw;
    }
}

Listener::~Listener() {
    close();
    thread_.join();
}

void Listener::close() noexcept {
    if (!is_closed_.exchange(true)) {
        for (const SocketFolder& folder : folders_) {
            folder.remove(name_);
        }
        wakeup_.raise();
    }
}

void Listener::run() noexcept {
    while (!is_closed_) {
        try {
            poll_once();
        } catch (const std::exception&) {
            // With no memory or no descriptors left, trying again at once would spin.
            pending_.clear();
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
    }
    sockets_.clear();
    pending_.clear();
    for (const Session& session : sessions_) {
        session.client.hang_up();
    }
    for (Session& session : sessions_) {
        session.thread.join();
    }
    sessions_.clear();
}

void Listener::poll_once() {
    std::vector<pollfd> watched = {{wakeup_.descriptor(), POLLIN, 0}};
    for (const base::FileDescriptor& socket : sockets_) {
        watched.push_back({socket.get(), POLLIN, 0});
    }
    for (const PendingRequest& pending : pending_) {
        watched.push_back({pending.socket.get(), POLLIN, 0});
    }
    const auto timeout = static_cast<int>(std::chrono::milliseconds(client_timeout).count());
    const int ready = poll(watched.data(), watched.size(), pending_.empty() ? -1 : timeout);
    // A program may close all descriptors, ours among them.
    if ((ready < 0 && errno != EINTR) || (watched[0].revents & POLLNVAL) != 0) {
        throw Error("cannot wait");
    }
    if (ready == 0) {
        pending_.clear();
    }
    wakeup_.lower();
    std::erase_if(sessions_, [](Session& session) {
        return session.has_ended && (session.thread.join(), true);
    });
    for (std::size_t index = 0; index < sockets_.size(); ++index) {
        if (watched[1 + index].revents != 0) {
            accept_from(sockets_[index]);
        }
    }
    std::erase_if(pending_, [&](PendingRequest& pending) { return !read_request(pending); });
}

void Listener::accept_from(const base::FileDescriptor& socket) {
    base::FileDescriptor accepted = base::FileDescriptor::make(
        [&] { return accept4(socket.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC); });
    if (accepted.get() < 0 && errno != EAGAIN) {
        throw Error("cannot accept");
    }
    if (own_peer(accepted)) {
        if (pending_.size() == max_pending_requests) {
            pending_.pop_front();
        }
        pending_.push_back({std::move(accepted)});
    }
}

bool Listener::read_request(PendingRequest& pending) {
    const ssize_t received =
        recv(pending.socket.get(), reinterpret_cast<char*>(&pending.request) + pending.received,
             sizeof pending.request - pending.received, 0);
    if (received <= 0) {
        return received < 0 && errno == EAGAIN;
    }
    pending.received += static_cast<std::size_t>(received);
    if (pending.received < sizeof pending.request) {
        return true;
    }
    begin_session(std::move(pending.socket), pending.request);
    return false;
}

void Listener::begin_session(base::FileDescriptor socket, const Request& request) {
    if (!is_valid(request) || request.wanted == Request::status) {
        Client client(std::move(socket));
        serve(request, client);
        return;
    }
    // A session is added to `sessions_` only once it has a thread to join.
    std::list<Session> begun;
    Session& session = begun.emplace_back(std::move(socket));
    try {
        if (sessions_.size() == max_sessions) {
            throw Error(fmt::format("{} commands are attached already; end one", max_sessions));
        }
        session.thread = base::start_thread("transom-attach", [this, request, &session] {
            serve(request, session.client);
            session.has_ended = true;
            wakeup_.raise();
        });
        sessions_.splice(sessions_.end(), begun);
    } catch (const Error& error) {
        session.client.send(Message::error, error.what());
    }
}

void Listener::serve(const Request& request, Client& client) noexcept {
    const bool may_wait = is_valid(request) && request.wanted != Request::status;
    try {
        try {
            if (!is_valid(request)) {
                throw Error("the job does not understand this request; use the `transom` command "
                            "of the release that it runs");
            }
            answer_(request, client);
            client.send(Message::done);
        } catch (const std::bad_alloc&) {
            client.send(Message::error, "the job is short of memory");
        } catch (const std::exception& error) {
            client.send(Message::error, error.what());
        }
        if (may_wait) {
            client.drain(0, client_timeout);
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): nobody is left to tell
    }
}

} // namespace transom::present::attach
