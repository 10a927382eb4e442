// The viewer's side of `transom ps` and `transom attach`.
//
// One thread, "transom-listen", sleeps in poll() on the listening sockets (socket_folder.hpp) and
// on the connections whose request (protocol.hpp) has not arrived in full. It accepts only this
// user's processes. It answers a request for the status at once. Any other request becomes a
// session, with a thread of its own, "transom-attach", since it may wait for a frame or serve a
// page for hours. Closing hangs up on every session, which ends its waits.
#pragma once

#include "base/poll_wakeup.hpp"
#include "present/targets/attach/client.hpp"
#include "present/targets/attach/socket_folder.hpp"

#include <atomic>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>

namespace transom::present::attach {

/// Takes requests, and knows nothing of what they ask for. Thread-safe.
class Listener {
public:
    /// Answers a request. What it throws is sent as the error. A status is answered on the
    /// listener's thread and must not wait; every other request has a thread of its own.
    using Answer = std::function<void(const Request&, Client&)>;

    /// Null if TRANSOM_ATTACH forbids it, or if it cannot listen, which is logged once.
    static std::unique_ptr<Listener> start(Answer answer) noexcept;

    explicit Listener(Answer answer);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    /// Closes, and joins the sessions' threads.
    ~Listener();

    /// Removes the sockets, and has the thread hang up on all commands. Never blocks.
    void close() noexcept;

private:
    /// A connection whose request is not whole yet.
    struct PendingRequest {
        base::FileDescriptor socket;
        Request request = {};
        std::size_t received = 0;
    };
    struct Session {
        explicit Session(base::FileDescriptor socket) : client(std::move(socket)) {}

        Client client;
        std::atomic<bool> has_ended = false;
        std::thread thread;
    };

    void run() noexcept;
    void poll_once();
    void accept_from(const base::FileDescriptor& socket);
    /// False once the request is whole, or its connection has closed.
    bool read_request(PendingRequest& pending);
    void begin_session(base::FileDescriptor socket, const Request& request);
    void serve(const Request& request, Client& client) noexcept;

    const Answer answer_;
    const std::string name_ = SocketFolder::new_name();
    std::vector<SocketFolder> folders_;
    std::vector<base::FileDescriptor> sockets_;
    base::PollWakeup wakeup_;
    std::atomic<bool> is_closed_ = false;

    // Only the listener's thread uses these. Oldest first.
    std::list<PendingRequest> pending_;
    std::list<Session> sessions_;
    std::thread thread_;
};

} // namespace transom::present::attach
