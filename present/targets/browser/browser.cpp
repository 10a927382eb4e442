#include "present/targets/browser/browser.hpp"

#include <text/page_html.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace transom::present {

/// Every message of a client's, as page.html writes it.
struct Browser::Report {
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

constexpr int most_unanswered = 2;
constexpr double longest_page_side = 4096;
constexpr double most_page_pixels = 3840 * 2160;

std::string page_with_keys() {
    std::string keys;
    for (const std::string_view key : key_names) {
        keys += fmt::format("{} ", key);
    }
    std::string page(text::page_html);
    constexpr std::string_view mark = "@KEYS@";
    return page.replace(page.find(mark), mark.size(), keys);
}

} // namespace

Browser::Browser(interop::Gpu& gpu, const Listening& listening, const std::string& title,
                 Listener listener, CostMeter& costs)
    : listener_(std::move(listener)), title_(std::make_shared<const std::string>(title)),
      address_(listening.address.find(':') == std::string::npos ? listening.address
                                                                : "[" + listening.address + "]") {
    server_.emplace(listening, page_with_keys(),
                    Server::Listener{std::bind_front(&Browser::join, this),
                                     std::bind_front(&Browser::receive, this),
                                     std::bind_front(&Browser::leave, this)});
    encoders_.emplace(gpu, costs,
                      Encoders::Listener{std::bind_front(&Browser::show, this), listener_.changed});
    url_ = fmt::format("http://{}:{}{}", server_->is_everywhere() ? machine_name() : address_,
                       server_->port(), secret_target());
}

// The server's thread calls the encoders, and theirs call the server.
Browser::~Browser() {
    server_->close();
    server_->join();
    encoders_.reset();
}

void Browser::start() {
    server_->start();
    const char* user = std::getenv("USER");
    const std::string advice =
        server_->is_loopback()
            ? fmt::format("from another machine, first run: ssh -L {0}:{1}:{0} {2}{3}",
                          server_->port(), address_,
                          user != nullptr && *user != '\0' ? fmt::format("{}@", user) : "",
                          machine_name())
            : "other machines can reach it, and nothing is encrypted";
    std::fprintf(stderr, "transom: serving at %s\ntransom: %s\n", url_.c_str(), advice.c_str());
}

Browser::State Browser::take_state() {
    const std::scoped_lock lock(mutex_);
    state_.has_clients = !clients_.empty();
    const auto long_ago = std::chrono::steady_clock::now() - std::chrono::seconds(1);
    state_.has_watchers = std::ranges::any_of(clients_, [&](const auto& each) {
        return each.second.unanswered < most_unanswered || each.second.last_sent > long_ago;
    });
    return std::exchange(state_, {.extent = state_.extent, .scale = state_.scale});
}

bool Browser::wants_picture() {
    if (!encoders_->is_ready()) {
        return false;
    }
    const std::scoped_lock lock(mutex_);
    return std::ranges::any_of(
        clients_, [](const auto& each) { return each.second.unanswered < most_unanswered; });
}

void Browser::join(Server::Client id) {
    std::unique_lock lock(mutex_);
    server_->send(id, title_);
    const bool is_first = clients_.empty();
    lock.unlock();
    if (is_first) {
        // A picture can have been in the making when the last client left.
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

void Browser::leave(Server::Client id) {
    std::unique_lock lock(mutex_);
    let_go(clients_.at(id));
    clients_.erase(id);
    const bool was_last = clients_.empty();
    const auto sized = std::ranges::max_element(
        clients_, {}, [](const auto& each) { return each.second.resized; });
    if (!was_last && sized->second.resized > 0) {
        state_.extent = sized->second.extent;
        state_.scale = sized->second.scale;
    }
    lock.unlock();
    if (was_last) {
        encoders_->forget();
    }
    listener_.changed();
}

bool Browser::receive(Server::Client id, std::span<const std::byte> bytes) {
    Report report = {};
    if (bytes.size() != sizeof report) {
        return false;
    }
    std::memcpy(&report, bytes.data(), sizeof report);
    std::unique_lock lock(mutex_);
    if (!(std::abs(report.x) <= 1e6 && std::abs(report.y) <= 1e6) ||
        !follow(clients_.at(id), report)) {
        return false;
    }
    lock.unlock();
    report.kind == Report::end ? listener_.closed() : listener_.changed();
    return true;
}

bool Browser::follow(Client& client, const Report& report) {
    // Notes a button's or a key's new state. Only a change is an event.
    const auto hold = [&](auto& held, bool is_down) {
        if (report.code < held.size() && held[report.code] != is_down) {
            held[report.code] = is_down;
            add_event(state_.events,
                      {.kind = static_cast<Event::Kind>(report.kind), .code = report.code});
        }
        return report.code < held.size();
    };
    switch (report.kind) {
    case Report::move:
        pointing_ = &client;
        [[fallthrough]];
    case Report::leave:
    case Report::scroll:
        add_event(state_.events, {static_cast<Event::Kind>(report.kind), report.x, report.y});
        return true;
    case Report::press:
    case Report::release:
        return hold(client.buttons, report.kind == Report::press);
    case Report::key_press:
    case Report::key_release:
        return hold(client.keys, report.kind == Report::key_press);
    case Report::size: {
        if (std::min(report.x, report.y) < 1 || report.code == 0) {
            return false;
        }
        const double shrink = std::min({1.0, longest_page_side / std::max(report.x, report.y),
                                        std::sqrt(most_page_pixels / (report.x * report.y))});
        client.extent = {static_cast<std::uint32_t>(std::max(report.x * shrink, 1.0)),
                         static_cast<std::uint32_t>(std::max(report.y * shrink, 1.0))};
        client.scale = static_cast<float>(std::clamp(report.code * shrink / 100, 0.5, 4.0));
        client.resized = ++resizes_;
        state_.extent = client.extent;
        state_.scale = client.scale;
        return true;
    }
    case Report::shown:
        if (client.unanswered == 0) {
            return false;
        }
        --client.unanswered;
        send_newest();
        return true;
    case Report::blur:
        let_go(client);
        return true;
    case Report::end:
        return true;
    }
    return false;
}

void Browser::let_go(Client& client) {
    for (unsigned code = 0; code < client.keys.size(); ++code) {
        if (code < client.buttons.size()) {
            follow(client, {Report::release, code, 0, 0});
        }
        follow(client, {Report::key_release, code, 0, 0});
    }
    if (pointing_ == &client) {
        pointing_ = nullptr;
        add_event(state_.events, {Event::Kind::leave});
    }
}

void Browser::show(std::string file) {
    const std::scoped_lock lock(mutex_);
    newest_ = std::make_shared<const std::string>(std::move(file));
    for (auto& [id, client] : clients_) {
        client.has_newest = false;
    }
    send_newest();
}

void Browser::send_newest() {
    for (auto& [id, client] : clients_) {
        if (newest_ && !client.has_newest && client.unanswered < most_unanswered) {
            client.has_newest = true;
            ++client.unanswered;
            client.last_sent = std::chrono::steady_clock::now();
            server_->send(id, newest_);
        }
    }
}

} // namespace transom::present
