#pragma once

#include "present/targets/browser/encoders.hpp"
#include "present/targets/browser/server.hpp"
#include "present/ui/input.hpp"

#include <bitset>
#include <map>

namespace transom::present {

/// A viewer's web page: pictures go out to its clients, and their input comes back. Thread-safe.
///
/// A client says when it has shown a picture, and has at most two on their way. Only the newest is
/// kept, so one that is slow misses those in between and holds up nobody.
class Browser {
public:
    struct State {
        bool has_clients = false;
        /// Whether one of them has kept up, to within a second.
        bool has_watchers = false;
        /// What the client that was last resized or focused asks for, in pixels. Zero if none has.
        VkExtent2D extent = {};
        float scale = 1;
        /// Since the last `take_state`: whether a client has come, and what they all did. A move's
        /// place is in shares of the picture.
        bool has_newcomer = false;
        std::vector<Event> events = {};
    };

    /// Both are called on threads of the browser's, with no lock held.
    struct Listener {
        std::function<void()> changed;
        std::function<void()> closed;
    };

    /// Throws if it cannot listen.
    Browser(interop::Gpu& gpu, const Listening& listening, const std::string& title,
            Listener listener, CostMeter& costs);
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    /// Prints the address, and lets clients in.
    void start();
    void close() noexcept { server_->close(); }
    [[nodiscard]] const std::string& url() const noexcept { return url_; }

    State take_state();
    /// Whether a new picture would be encoded and sent at once. `changed` is called when it would.
    [[nodiscard]] bool wants_picture();
    /// To be given a picture once it wants one.
    [[nodiscard]] Encoders& encoders() noexcept { return *encoders_; }

private:
    struct Report;
    struct Client {
        int unanswered = 0;
        std::chrono::steady_clock::time_point last_sent = {};
        bool has_newest = false;
        /// Counts up with each size that any client gives.
        std::uint64_t resized = 0;
        VkExtent2D extent = {};
        float scale = 1;
        /// What it holds down, which is let go of when it leaves.
        std::bitset<3> buttons = {};
        std::bitset<key_names.size()> keys = {};
    };

    void join(Server::Client id);
    bool receive(Server::Client id, std::span<const std::byte> bytes);
    void leave(Server::Client id);
    void show(std::string file);

    // With the mutex.
    bool follow(Client& client, const Report& report);
    void let_go(Client& client);
    void send_newest();

    const Listener listener_;
    const Server::Message title_;
    /// As a URL has it.
    const std::string address_;
    std::string url_;

    std::mutex mutex_;
    State state_;
    std::map<Server::Client, Client> clients_;
    Server::Message newest_;
    std::uint64_t resizes_ = 0;
    /// The one that last moved the cursor.
    const Client* pointing_ = nullptr;

    std::optional<Encoders> encoders_;
    std::optional<Server> server_;
};

} // namespace transom::present
