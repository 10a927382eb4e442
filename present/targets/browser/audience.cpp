#include "present/targets/browser/audience.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace transom::present {

/// Every message of a client's, as client.js writes it.
struct Audience::ClientMessage {
    /// The first seven are `Event::Kind`.
    enum Kind : std::uint32_t {
        move,
        leave,
        press,
        release,
        scroll,
        key_press,
        key_release,
        size,
        shown,
        blur,
        end,
        /// The title has arrived.
        greeted,
        text,
        key_repeat
    };

    Kind kind;
    /// A button, a key or a code point. With a size, its pixels for each hundred of the page's own.
    /// With `shown`, 1 if nobody knows when that was.
    std::uint32_t code;
    /// With `shown`, for how many seconds the client has had the message.
    double x;
    double y;
};

namespace {

constexpr double max_page_side = 4096;
constexpr double max_page_pixels = 3840 * 2160;
constexpr std::size_t smallest_piece = 8192;
constexpr std::uint32_t last_code_point = 0x10ffff;

/// No file starts with one of these bytes.
enum PieceTag : char { first_piece = 1, next_piece, last_piece };

bool is_jpeg(const std::string& file) noexcept {
    return file.starts_with('\xff');
}

/// A JPEG goes whole, and so does a PNG that does not take much longer.
bool goes_whole(const std::string& file, const Link& link) noexcept {
    return is_jpeg(file) || file.size() <= std::max(link.picture_bytes(), 2 * smallest_piece);
}

Audience::Message piece_of(const Audience::Message& file, std::size_t& start, const Link& link) {
    const std::size_t first = start;
    if (first == 0 && goes_whole(*file, link)) {
        start = file->size();
        return file;
    }
    const std::size_t most = std::max(link.picture_bytes() / 2, smallest_piece);
    start = std::min(first + most, file->size());
    std::string piece(1, first == 0 ? first_piece : start < file->size() ? next_piece : last_piece);
    return std::make_shared<const std::string>(std::move(piece.append(*file, first, most)));
}

} // namespace

Audience::Audience(interop::VulkanDevice& gpu, const std::string& title, Listener listener,
                   CostMeter& costs)
    : listener_(std::move(listener)), title_(std::make_shared<const std::string>(title)),
      encoders_(gpu, costs,
                {.encoded = std::bind_front(&Audience::on_encoded, this),
                 .ready = listener_.changed,
                 .allowed_bytes = std::bind_front(&Audience::picture_bytes, this)}) {}

Audience::State Audience::take_state() {
    const std::scoped_lock lock(mutex_);
    state_.has_clients = !clients_.empty();
    const auto long_ago = Link::Clock::now() - std::chrono::seconds(1);
    state_.has_watchers = std::ranges::any_of(clients_, [&](const auto& each) {
        return each.second.link.has_room() || each.second.link.last_sent() > long_ago;
    });
    return std::exchange(state_, {.extent = state_.extent, .scale = state_.scale});
}

bool Audience::wants_picture() {
    if (!encoders_.is_ready()) {
        return false;
    }
    // The pieces of a PNG fill a link, but give way to a new picture.
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(clients_, [&](const auto& each) {
        const Client& client = each.second;
        return client.link.has_room() ||
               (client.bytes_sent > 0 && client.bytes_sent < newest_->size());
    });
}

std::size_t Audience::picture_bytes() {
    const std::scoped_lock lock(mutex_);
    std::size_t most = 0;
    for (const auto& [id, client] : clients_) {
        most = std::max(most, client.link.picture_bytes());
    }
    return cursor_owner_ != nullptr ? cursor_owner_->link.picture_bytes()
           : clients_.empty()       ? SIZE_MAX
                                    : most;
}

Audience::ClientId Audience::join(Send send) {
    std::unique_lock lock(mutex_);
    const bool is_first = clients_.empty();
    lock.unlock();
    if (is_first) {
        // A picture that was being encoded when the last client left is stale by now.
        encoders_.forget();
    }
    lock.lock();
    newest_ = clients_.empty() && is_first ? nullptr : newest_;
    send(is_closed_ ? nullptr : title_);
    const ClientId id = ++last_id_;
    clients_.emplace(id, Client{std::move(send)});
    state_.has_newcomer = true;
    send_newest();
    lock.unlock();
    listener_.changed();
    return id;
}

void Audience::leave(ClientId id) {
    std::unique_lock lock(mutex_);
    auto gone = clients_.extract(id);
    if (!gone) {
        return;
    }
    release_input(gone.mapped());
    const bool was_last = clients_.empty();
    const auto sized = std::ranges::max_element(
        clients_, {}, [](const auto& each) { return each.second.resize_order; });
    if (!was_last && sized->second.resize_order > 0) {
        state_.extent = sized->second.extent;
        state_.scale = sized->second.scale;
    }
    lock.unlock();
    if (was_last) {
        encoders_.forget();
    }
    listener_.changed();
}

void Audience::close() noexcept {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    for (const auto& [id, client] : clients_) {
        client.send(nullptr);
    }
}

bool Audience::receive(ClientId id, std::span<const std::byte> bytes) {
    ClientMessage message = {};
    if (bytes.size() != sizeof message) {
        return false;
    }
    std::memcpy(&message, bytes.data(), sizeof message);
    std::unique_lock lock(mutex_);
    const auto client = clients_.find(id);
    if (client == clients_.end() || !(std::abs(message.x) <= 1e6 && std::abs(message.y) <= 1e6) ||
        !apply(client->second, message)) {
        return false;
    }
    lock.unlock();
    message.kind == ClientMessage::end ? listener_.closed() : listener_.changed();
    return true;
}

bool Audience::apply(Client& client, const ClientMessage& message) {
    // Notes a button's or a key's new state. Only a change is an event.
    const auto hold = [&](auto& held, bool is_down) {
        if (message.code < held.size() && held[message.code] != is_down) {
            held[message.code] = is_down;
            add_event(state_.events,
                      {.kind = static_cast<Event::Kind>(message.kind), .code = message.code});
        }
        return message.code < held.size();
    };
    switch (message.kind) {
    case ClientMessage::move:
        cursor_owner_ = &client;
        [[fallthrough]];
    case ClientMessage::leave:
    case ClientMessage::scroll:
        add_event(state_.events, {static_cast<Event::Kind>(message.kind), message.x, message.y});
        return true;
    case ClientMessage::press:
    case ClientMessage::release:
        return hold(client.buttons, message.kind == ClientMessage::press);
    case ClientMessage::key_press:
    case ClientMessage::key_release:
        return hold(client.keys, message.kind == ClientMessage::key_press);
    case ClientMessage::text:
        if (message.code >= ' ' && message.code <= last_code_point) {
            add_event(state_.events, {.kind = Event::Kind::text, .code = message.code});
        }
        return message.code <= last_code_point;
    case ClientMessage::key_repeat:
        if (message.code < client.keys.size() && client.keys[message.code]) {
            add_event(state_.events, {.kind = Event::Kind::key_repeat, .code = message.code});
        }
        return message.code < client.keys.size();
    case ClientMessage::size:
        return resize(client, message);
    case ClientMessage::greeted:
        client.link.note_round_trip(Link::Clock::now() - client.joined);
        return true;
    case ClientMessage::shown: {
        const auto held = std::chrono::duration_cast<Link::Clock::duration>(
            Link::Seconds(std::max(message.x, 0.0)));
        const bool was_sent = client.link.note_arrived(
            message.code == 0 ? std::optional(Link::Clock::now() - held) : std::nullopt);
        send_newest();
        return was_sent;
    }
    case ClientMessage::blur:
        release_input(client);
        return true;
    case ClientMessage::end:
        return listener_.closed != nullptr;
    }
    return false;
}

bool Audience::resize(Client& client, const ClientMessage& message) {
    if (std::min(message.x, message.y) < 1 || message.code == 0) {
        return false;
    }
    const double shrink = std::min({1.0, max_page_side / std::max(message.x, message.y),
                                    std::sqrt(max_page_pixels / (message.x * message.y))});
    client.extent = {static_cast<std::uint32_t>(std::max(message.x * shrink, 1.0)),
                     static_cast<std::uint32_t>(std::max(message.y * shrink, 1.0))};
    client.scale = static_cast<float>(std::clamp(message.code * shrink / 100, 0.5, 4.0));
    client.resize_order = ++resizes_;
    state_.extent = client.extent;
    state_.scale = client.scale;
    return true;
}

void Audience::release_input(Client& client) {
    for (unsigned code = 0; code < client.keys.size(); ++code) {
        if (code < client.buttons.size()) {
            apply(client, {ClientMessage::release, code, 0, 0});
        }
        apply(client, {ClientMessage::key_release, code, 0, 0});
    }
    if (cursor_owner_ == &client) {
        cursor_owner_ = nullptr;
        add_event(state_.events, {Event::Kind::leave});
    }
}

void Audience::on_encoded(std::string file) {
    const std::scoped_lock lock(mutex_);
    newest_ = std::make_shared<const std::string>(std::move(file));
    jpeg_ = is_jpeg(*newest_) ? newest_ : jpeg_;
    for (auto& [id, client] : clients_) {
        client.bytes_sent = 0;
        client.has_jpeg = client.has_jpeg && jpeg_ != newest_;
    }
    send_newest();
}

void Audience::send_newest() {
    for (auto& [id, client] : clients_) {
        while (newest_ && client.bytes_sent < newest_->size() && client.link.has_room()) {
            const bool needs_jpeg = jpeg_ && !client.has_jpeg && !goes_whole(*newest_, client.link);
            Message message =
                needs_jpeg ? jpeg_ : piece_of(newest_, client.bytes_sent, client.link);
            client.has_jpeg = true;
            client.link.note_sent(message->size(), Link::Clock::now());
            client.send(std::move(message));
        }
    }
}

} // namespace transom::present
