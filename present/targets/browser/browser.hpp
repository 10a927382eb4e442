// A viewer's web page: pictures go out to its clients, and their input comes back.
//
// The render thread copies a picture into the Encoders, whose threads turn it into a JPEG and, if
// it stays, a PNG. Each file replaces `newest_`, and goes through the Server to every client that
// has room. A client acknowledges each picture that it has shown, and may have two in flight, so a
// slow one misses those in between and holds up nobody.
//
// Clients' messages arrive on the server's thread, and collect in a State that the render thread
// takes. The Encoders deliver a file with their mutex held, so never call them with `mutex_` held.
#pragma once

#include "present/camera/input.hpp"
#include "present/targets/browser/encoders.hpp"
#include "present/targets/browser/server.hpp"

#include <bitset>
#include <map>

namespace transom::present {

/// Thread-safe.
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
        /// position is a fraction of the picture's size.
        bool has_newcomer = false;
        std::vector<Event> events = {};
    };

    /// Both are called on threads of the browser's, with no lock held.
    struct Listener {
        std::function<void()> changed;
        /// Without it, the page has no button to close the viewer.
        std::function<void()> closed = nullptr;
    };

    /// Throws if it cannot listen.
    Browser(interop::VulkanDevice& gpu, const Listening& listening, const std::string& title,
            Listener listener, CostMeter& costs);
    Browser(const Browser&) = delete;
    Browser& operator=(const Browser&) = delete;
    ~Browser();

    /// Lets clients in.
    void start() { server_->start(); }
    void close() noexcept { server_->close(); }
    [[nodiscard]] const std::string& url() const noexcept { return url_; }
    /// How to reach it from another machine.
    [[nodiscard]] std::string advice() const;

    State take_state();
    /// Whether a new picture would be encoded and sent at once. `changed` is called when it would.
    [[nodiscard]] bool wants_picture();
    /// To be given a picture once it wants one.
    [[nodiscard]] Encoders& encoders() noexcept { return *encoders_; }

private:
    struct ClientMessage;
    struct Client {
        int in_flight = 0;
        std::chrono::steady_clock::time_point last_sent = {};
        bool has_newest = false;
        /// Higher for a client that gave its size later. Zero if it has given none.
        std::uint64_t resize_order = 0;
        VkExtent2D extent = {};
        float scale = 1;
        /// The buttons and keys that it holds down, which are released when it leaves.
        std::bitset<3> buttons = {};
        std::bitset<key_names.size()> keys = {};
    };

    void on_join(Server::Client id);
    bool on_message(Server::Client id, std::span<const std::byte> bytes);
    void on_leave(Server::Client id);
    void on_encoded(std::string file);

    // Call these with the mutex held. `apply` is false for a message that is not valid.
    bool apply(Client& client, const ClientMessage& message);
    void release_input(Client& client);
    void send_newest();

    const Listener listener_;
    const Server::Message title_;
    /// Where it listens, as a URL has it.
    std::string address_;
    std::string url_;

    std::mutex mutex_;
    State state_;
    std::map<Server::Client, Client> clients_;
    Server::Message newest_;
    std::uint64_t resizes_ = 0;
    /// The client that last moved the cursor.
    const Client* cursor_owner_ = nullptr;

    std::optional<Encoders> encoders_;
    std::optional<Server> server_;
};

} // namespace transom::present
