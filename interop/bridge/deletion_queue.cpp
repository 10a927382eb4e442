#include "interop/bridge/deletion_queue.hpp"

#include "base/thread.hpp"

#include <utility>

namespace transom::interop {

DeletionQueue::DeletionQueue(std::function<void()> start,
                             std::function<void(const Resource&)> await)
    : thread_(base::start_thread("transom-free",
                                 [this, start = std::move(start), await = std::move(await)] {
                                     start();
                                     run(await);
                                 })) {}

DeletionQueue::~DeletionQueue() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

bool DeletionQueue::drain(std::size_t backlog) {
    std::unique_lock lock(mutex_);
    const bool behind = backlog_ > backlog;
    changed_.wait(lock, [&] { return backlog_ <= backlog; });
    return behind;
}

void DeletionQueue::take(Resource* resource) noexcept {
    const std::scoped_lock lock(mutex_);
    (first_ == nullptr ? first_ : last_->next_) = resource;
    last_ = resource;
    ++backlog_;
    changed_.notify_all();
}

void DeletionQueue::run(const std::function<void(const Resource&)>& await) {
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
