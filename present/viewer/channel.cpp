#include "present/viewer/channel.hpp"

#include "present/targets/browser/scripts.hpp"
#include "present/viewer/viewer_state.hpp"

#include <deque>

namespace transom::present {

/// The audience sends only a few messages before it waits for an answer.
struct Channel::Inbox {
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Message> messages;
    bool is_closed = false;

    void put(Message message) {
        const std::scoped_lock lock(mutex);
        if (message) {
            messages.push_back(std::move(message));
        } else {
            is_closed = true;
        }
        changed.notify_all();
    }
};

std::string Channel::script() {
    return cell_module();
}

Channel::Channel(const Viewer& viewer) : inbox_(std::make_shared<Inbox>()) {
    const base::FloatGuard guard;
    ViewerCore& core = Viewer::State::core_of(viewer.state_);
    if (core.is_off() || !core.gets_pictures() || !core.shared().lifetime.is_open()) {
        inbox_->is_closed = true;
        return;
    }
    id_ = core.audience().join(std::bind_front(&Inbox::put, inbox_));
    core_ = viewer.state_->core;
}

Channel::~Channel() {
    try {
        if (inbox_) {
            close();
        }
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): only its input stays held
    }
}

bool Channel::is_open() const {
    const std::scoped_lock lock(inbox_->mutex);
    return !inbox_->is_closed;
}

Channel::Message Channel::receive(double seconds) const {
    std::unique_lock lock(inbox_->mutex);
    inbox_->changed.wait_for(lock, std::chrono::duration<double>(seconds),
                             [&] { return inbox_->is_closed || !inbox_->messages.empty(); });
    if (inbox_->is_closed || inbox_->messages.empty()) {
        return nullptr;
    }
    Message oldest = std::move(inbox_->messages.front());
    inbox_->messages.pop_front();
    return oldest;
}

void Channel::send(std::span<const std::byte> message) const {
    const base::FloatGuard guard;
    const std::shared_ptr<ViewerCore> core = core_.lock();
    if (core && !core->audience().receive(id_, message)) {
        close();
    }
}

void Channel::close() const {
    inbox_->put(nullptr);
    if (const std::shared_ptr<ViewerCore> core = core_.lock()) {
        core->audience().leave(id_);
    }
}

} // namespace transom::present
