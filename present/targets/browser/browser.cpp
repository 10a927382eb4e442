#include "present/targets/browser/browser.hpp"

#include <text/page_html.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>

namespace transom::present {

/// Every message of a client's, as page.html writes it.
struct Browser::ClientMessage {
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
        end
    };

    Kind kind;
    /// A button or a key. With a size, its pixels for each hundred of the page's own.
    std::uint32_t code;
    double x;
    double y;
};

namespace {

constexpr int max_in_flight = 2;
constexpr double max_page_side = 4096;
constexpr double max_page_pixels = 3840 * 2160;
constexpr std::string_view close_button =
    R"(<button id="end" title="Closes the viewer, as closing its window would">Close viewer</button>)";

std::string page_for(bool can_close) {
    std::string keys;
    for (const std::string_view key : key_names) {
        keys += fmt::format("{} ", key);
    }
    std::string page(text::page_html);
    const auto fill = [&](std::string_view mark, std::string_view with) {
        page.replace(page.find(mark), mark.size(), with);
    };
    fill("@KEYS@", keys);
    fill("@END@", can_close ? close_button : "");
    return page;
}

} // namespace

Browser::Browser(interop::VulkanDevice& gpu, const Listening& listening, const std::string& title,
                 Listener listener, CostMeter& costs)
    : listener_(std::move(listener)), title_(std::make_shared<const std::string>(title)) {
    server_.emplace(listening, page_for(listener_.closed != nullptr),
                    Server::Listener{std::bind_front(&Browser::on_join, this),
                                     std::bind_front(&Browser::on_message, this),
                                     std::bind_front(&Browser::on_leave, this)});
    const std::string& address = server_->address();
    address_ = address.find(':') == std::string::npos ? address : "[" + address + "]";
    encoders_.emplace(
        gpu, costs,
        Encoders::Listener{std::bind_front(&Browser::on_encoded, this), listener_.changed});
    url_ = fmt::format("http://{}:{}{}", server_->is_everywhere() ? machine_name() : address_,
                       server_->port(), listening.target);
}

// The server's thread calls the encoders, and theirs call the server.
Browser::~Browser() {
    server_->close();
    server_->join();
    encoders_.reset();
}

std::string Browser::advice() const {
    const char* user = std::getenv("USER");
    return server_->is_loopback()
               ? fmt::format("from another machine, first run: ssh -L {0}:{1}:{0} {2}{3}",
                             server_->port(), address_,
                             user != nullptr && *user != '\0' ? fmt::format("{}@", user) : "",
                             machine_name())
               : "other machines can reach it, and nothing is encrypted";
}

Browser::State Browser::take_state() {
    const std::scoped_lock lock(mutex_);
    state_.has_clients = !clients_.empty();
    const auto long_ago = std::chrono::steady_clock::now() - std::chrono::seconds(1);
    state_.has_watchers = std::ranges::any_of(clients_, [&](const auto& each) {
        return each.second.in_flight < max_in_flight || each.second.last_sent > long_ago;
    });
    return std::exchange(state_, {.extent = state_.extent, .scale = state_.scale});
}

bool Browser::wants_picture() {
    if (!encoders_->is_ready()) {
        return false;
    }
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(
        clients_, [](const auto& each) { return each.second.in_flight < max_in_flight; });
}

void Browser::on_join(Server::Client id) {
    std::unique_lock lock(mutex_);
    server_->send(id, title_);
    const bool is_first = clients_.empty();
    lock.unlock();
    if (is_first) {
        // A picture that was being encoded when the last client left is stale by now.
        encoders_->forget();
    }
    lock.lock();
    newest_ = is_first ? nullptr : newest_;
    clients_[id] = {};
    state_.has_newcomer = true;
    send_newest();
    lock.unlock();
    listener_.changed();
}

void Browser::on_leave(Server::Client id) {
    std::unique_lock lock(mutex_);
    release_input(clients_.at(id));
    clients_.erase(id);
    const bool was_last = clients_.empty();
    const auto sized = std::ranges::max_element(
        clients_, {}, [](const auto& each) { return each.second.resize_order; });
    if (!was_last && sized->second.resize_order > 0) {
        state_.extent = sized->second.extent;
        state_.scale = sized->second.scale;
    }
    lock.unlock();
    if (was_last) {
        encoders_->forget();
    }
    listener_.changed();
}

bool Browser::on_message(Server::Client id, std::span<const std::byte> bytes) {
    ClientMessage message = {};
    if (bytes.size() != sizeof message) {
        return false;
    }
    std::memcpy(&message, bytes.data(), sizeof message);
    std::unique_lock lock(mutex_);
    if (!(std::abs(message.x) <= 1e6 && std::abs(message.y) <= 1e6) ||
        !apply(clients_.at(id), message)) {
        return false;
    }
    lock.unlock();
    message.kind == ClientMessage::end ? listener_.closed() : listener_.changed();
    return true;
}

bool Browser::apply(Client& client, const ClientMessage& message) {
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
    case ClientMessage::size: {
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
    case ClientMessage::shown:
        if (client.in_flight == 0) {
            return false;
        }
        --client.in_flight;
        send_newest();
        return true;
    case ClientMessage::blur:
        release_input(client);
        return true;
    case ClientMessage::end:
        return listener_.closed != nullptr;
    }
    return false;
}

void Browser::release_input(Client& client) {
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

void Browser::on_encoded(std::string file) {
    const std::scoped_lock lock(mutex_);
    newest_ = std::make_shared<const std::string>(std::move(file));
    for (auto& [id, client] : clients_) {
        client.has_newest = false;
    }
    send_newest();
}

void Browser::send_newest() {
    for (auto& [id, client] : clients_) {
        if (newest_ && !client.has_newest && client.in_flight < max_in_flight) {
            client.has_newest = true;
            ++client.in_flight;
            client.last_sent = std::chrono::steady_clock::now();
            server_->send(id, newest_);
        }
    }
}

} // namespace transom::present
