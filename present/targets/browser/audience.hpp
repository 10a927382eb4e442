// The clients of a viewer's page and of its notebook cells: pictures go out to them, and their
// input comes back. Site and Channel carry the messages.
//
// The render thread copies a picture into the Encoders, whose threads turn it into a JPEG and, if
// it stays, a PNG. Each file replaces `newest_`, and goes to every client whose Link has room. A
// client acknowledges each message, so a slow one misses pictures and holds up nobody. A PNG that
// would keep a link busy for long goes in pieces, so that a newer picture can overtake it.
//
// Clients' messages collect in a State that the render thread takes. The Encoders deliver a file
// with their mutex held, so never call them with `mutex_` held.
#pragma once

#include "present/camera/input.hpp"
#include "present/targets/browser/encoders.hpp"
#include "present/targets/browser/link.hpp"

#include <bitset>
#include <map>

namespace transom::present {

/// Thread-safe.
class Audience {
public:
    using ClientId = std::uint64_t;
    using Message = std::shared_ptr<const std::string>;
    /// It must not block, or call the Audience. Null says that the viewer has closed.
    using Send = std::function<void(Message)>;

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

    /// Both are called with no lock held.
    struct Listener {
        std::function<void()> changed;
        /// Without it, no client can close the viewer.
        std::function<void()> closed = nullptr;
    };

    /// Throws if libjpeg-turbo is missing.
    Audience(interop::VulkanDevice& gpu, const std::string& title, Listener listener,
             CostMeter& costs);

    [[nodiscard]] bool can_close() const noexcept { return listener_.closed != nullptr; }

    ClientId join(Send send);
    /// False for a message that is not valid, after which the client should leave.
    bool receive(ClientId id, std::span<const std::byte> bytes);
    void leave(ClientId id);
    /// Tells the clients, and those that join later.
    void close() noexcept;

    State take_state();
    /// Whether a new picture would be encoded and sent at once. `changed` is called when it would.
    [[nodiscard]] bool wants_picture();
    /// To be given a picture once it wants one.
    [[nodiscard]] Encoders& encoders() noexcept { return encoders_; }

private:
    struct ClientMessage;
    struct Client {
        Send send;
        Link::Clock::time_point joined = Link::Clock::now();
        Link link = {};
        /// How much of `newest_` it has been sent.
        std::size_t bytes_sent = 0;
        /// Whether it has been sent `jpeg_`.
        bool has_jpeg = false;
        /// Higher for a client that gave its size later. Zero if it has given none.
        std::uint64_t resize_order = 0;
        VkExtent2D extent = {};
        float scale = 1;
        /// The buttons and keys that it holds down, which are released when it leaves.
        std::bitset<3> buttons = {};
        std::bitset<key_names.size()> keys = {};
    };

    void on_encoded(std::string file);
    /// For the client that has the cursor, or else for the fastest.
    std::size_t picture_bytes();

    // Call these with the mutex held. Those that return a bool say whether the message is valid.
    bool apply(Client& client, const ClientMessage& message);
    bool resize(Client& client, const ClientMessage& message);
    void release_input(Client& client);
    void send_newest();

    const Listener listener_;
    const Message title_;

    std::mutex mutex_;
    State state_;
    std::map<ClientId, Client> clients_;
    ClientId last_id_ = 0;
    bool is_closed_ = false;
    Message newest_;
    /// Of the same picture. It goes ahead of a PNG in pieces, which takes long to show anything.
    Message jpeg_;
    std::uint64_t resizes_ = 0;
    /// The client that last moved the cursor.
    const Client* cursor_owner_ = nullptr;

    /// Its threads use all the rest.
    Encoders encoders_;
};

} // namespace transom::present
