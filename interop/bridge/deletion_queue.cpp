#include "interop/reaper.hpp"

#include "interop/thread.hpp"

#include <utility>

namespace transom::interop {

Reaper::Reaper(std::function<void()> start, std::function<void(const Resource&)> await)
    : thread_(
          start_thread("transom-free", [this, start = std::move(start), await = std::move(await)] {
              start();
              run(await);
          })) {}

Reaper::~Reaper() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

bool Reaper::drain(std::size_t backlog) {
    std::unique_lock lock(mutex_);
    const bool behind = backlog_ > backlog;
    changed_.wait(lock, [&] { return backlog_ <= backlog; });
    return behind;
}

void Reaper::take(Resource* resource) noexcept {
    const std::scoped_lock lock(mutex_);
    (first_ == nullptr ? first_ : last_->next_) = resource;
    last_ = resource;
    ++backlog_;
    changed_.notify_all();
}

void Reaper::run(const std::function<void(const Resource&)>& await) {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return stopping_ || first_ != nullptr; });
        if (first_ == nullptr) {
            return;
        }
        std::unique_ptr<Resource> dead(std::exchange(first_, first_->next_));
        lock.unlock();
        await(*dead);
        dead.reset();
        lock.lock();
        --backlog_;
        changed_.notify_all();
    }
}

} // namespace transom::interop
