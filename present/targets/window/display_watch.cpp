#include "present/targets/window/display_watch.hpp"

#include "base/thread.hpp"

#include <fmt/format.h>

#include <poll.h>

#include <algorithm>
#include <utility>

namespace transom::present {

DisplayWatch::DisplayWatch(WindowSystem system, const std::string& display)
    : system_(system), display_(display),
      thread_(base::start_thread("transom-watch", [this] { run(); })) {
    try {
        std::unique_ptr<Heartbeat> heartbeat = Heartbeat::connect(system, display);
        const std::scoped_lock lock(mutex_);
        heartbeat_ = std::move(heartbeat);
        is_connecting_ = false;
    } catch (...) {
        stop();
        throw;
    }
}

void DisplayWatch::follow(const base::DisplaySocket& socket) {
    const std::scoped_lock lock(mutex_);
    main_socket_ = socket;
    wakeup_.raise();
}

void DisplayWatch::lose(const std::string& why) {
    const std::scoped_lock lock(mutex_);
    if (loss_.empty()) {
        loss_ = why;
        wakeup_.raise();
    }
}

std::string DisplayWatch::loss() {
    const std::scoped_lock lock(mutex_);
    if (loss_.empty() && main_socket_ && !main_socket_->is_connected()) {
        loss_ = "the display closed the connection";
        wakeup_.raise();
    }
    return loss_;
}

void DisplayWatch::add(const void* key, std::uint32_t x_window, Lost lost) {
    const std::scoped_lock lock(clients_mutex_);
    clients_[key] = {x_window, std::move(lost)};
}

void DisplayWatch::remove(const void* key) {
    const std::scoped_lock lock(clients_mutex_);
    clients_.erase(key);
}

void DisplayWatch::stop() noexcept {
    if (thread_.joinable()) {
        is_stopping_ = true;
        wakeup_.raise();
        thread_.join();
        if (reconnector_.joinable()) {
            reconnector_.join();
        }
        const std::scoped_lock lock(mutex_);
        heartbeat_.reset();
    }
}

void DisplayWatch::run() {
    const auto period = std::min(timeout_ / 10, std::chrono::milliseconds(500));
    const auto wait = [&](int socket) {
        pollfd files[] = {{.fd = wakeup_.descriptor(), .events = POLLIN},
                          {.fd = socket, .events = POLLRDHUP}};
        const bool has_timed_out = poll(files, 2, static_cast<int>(period.count())) == 0;
        wakeup_.lower();
        return has_timed_out;
    };

    // Beats are counted, and not time, which also passes while this process is suspended.
    for (std::int64_t missed = 0; has_work() && loss().empty();) {
        std::unique_lock lock(mutex_);
        const int main_socket = main_socket_ ? main_socket_->number() : -1;
        lock.unlock();
        if (wait(main_socket)) {
            missed = beat() ? 0 : missed + 1;
        }
        if (missed * period >= timeout_) {
            lose(fmt::format("the display did not answer for {} s, the limit that "
                             "TRANSOM_DISPLAY_TIMEOUT sets",
                             timeout_.count() / 1000));
        }
    }
    std::unique_lock lock(mutex_);
    const std::string why = loss_;
    lock.unlock();
    if (why.empty()) {
        return;
    }
    base::cut_display_sockets();
    {
        const std::scoped_lock no_removal(clients_mutex_);
        for (const auto& [key, client] : clients_) {
            client.lost(why);
        }
    }
    // Another thread may have been about to connect, so sockets are cut until the watch stops.
    while (has_work()) {
        if (wait(-1)) {
            base::cut_display_sockets();
        }
    }
}

void DisplayWatch::reconnect() {
    if (!main_socket_ || is_stopping_ || is_reconnecting_ || backoff_left_-- > 0) {
        return;
    }
    constexpr int max_backoff = 30;
    backoff_left_ = backoff_ = std::min(2 * backoff_ + 1, max_backoff);
    if (reconnector_.joinable()) {
        reconnector_.join();
    }
    is_reconnecting_ = true;
    try {
        reconnector_ = base::start_thread("transom-watch", [this] {
            try {
                std::unique_ptr<Heartbeat> heartbeat = Heartbeat::connect(system_, display_);
                const std::scoped_lock lock(mutex_);
                heartbeat_ = std::move(heartbeat);
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it is tried again
            }
            is_reconnecting_ = false;
            wakeup_.raise();
        });
    } catch (const std::exception&) {
        is_reconnecting_ = false;
    }
}

bool DisplayWatch::beat() {
    std::unique_lock lock(mutex_);
    if (heartbeat_ && heartbeat_->is_broken()) {
        heartbeat_.reset();
        has_asked_ = false;
    }
    Heartbeat* heartbeat = heartbeat_.get();
    if (heartbeat == nullptr) {
        const bool is_waiting = is_connecting_ || is_reconnecting_;
        reconnect();
        return !is_waiting;
    }
    lock.unlock();
    const std::optional<Heartbeat::XWindows> gone =
        std::exchange(has_asked_, true) ? heartbeat->take_answer() : Heartbeat::XWindows();
    if (!gone) {
        return false;
    }
    Heartbeat::XWindows windows;
    const std::scoped_lock no_removal(clients_mutex_);
    for (auto& [key, client] : clients_) {
        if (std::ranges::count(*gone, client.x_window) > 0) {
            client.x_window = 0;
            client.lost("another program destroyed it");
        } else if (client.x_window != 0) {
            windows.push_back(client.x_window);
        }
    }
    heartbeat->ask(windows);
    return true;
}

} // namespace transom::present
