#include "interop/bridge/transports/stager.hpp"

#include "base/thread.hpp"
#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/frame_cursor.hpp"

namespace transom::interop {

Stager::Stager(BridgeState& bridge)
    : bridge_(bridge), stream_(bridge.device().make_stream()), done_(bridge.device().make_event()),
      thread_(base::start_thread("transom-stage", [this] { run(); })) {}

Stager::~Stager() {
    stop();
}

void Stager::stop() noexcept {
    if (!thread_.joinable()) {
        return;
    }
    {
        const BridgeLock lock(bridge_);
        stopping_ = true;
    }
    work_.notify_one();
    thread_.join();
    done_.reset();
    stream_.reset();
}

void Stager::notify(const BridgeLock& lock) noexcept {
    if (jobs_.empty() && has_work(lock)) {
        work_.notify_one();
    }
}

bool Stager::has_work(const BridgeLock& lock) const noexcept {
    bool found = false;
    for (const AttachedConsumer* consumer : bridge_.consumers(lock)) {
        consumer->cursor().for_each_unreadable(lock,
                                               [&](const Version&, std::size_t) { found = true; });
    }
    return found && !bridge_.errors().has_failed();
}

void Stager::run() {
    bridge_.device().adopt_thread();
    BridgeLock lock(bridge_);
    while (true) {
        work_.wait(lock, [&] { return stopping_ || has_work(lock); });
        if (stopping_) {
            return;
        }
        try {
            gather(lock);
        } catch (const std::bad_alloc&) {
            // What it has gathered is copied now, and the rest once the host has memory again.
            work_.wait_for(lock, std::chrono::milliseconds(50));
        }
        lock.unlock();
        const auto start = std::chrono::steady_clock::now();
        const bool copied = copy();
        const Seconds took = std::chrono::steady_clock::now() - start;
        lock.lock();
        bridge_.costs(lock).note_copy(took, Purpose::watching);
        for (const Job& job : jobs_) {
            --job.storage->pins;
            job.storage->mirror.is_being_copied = false;
            if (copied) {
                job.storage->mirror.write_id = job.write_id;
                job.storage->mirror.bytes = job.to;
                bridge_.count_copied(job.to - job.from);
            }
        }
        jobs_.clear();
        bridge_.notify(lock);
    }
}

void Stager::gather(const BridgeLock& lock) {
    const auto add_job = [&](const Version& version, std::size_t bytes) {
        const std::shared_ptr<Storage> storage = storage_of(version.slot);
        if (!storage->mirror.is_being_copied) {
            // When only the count has grown, Vulkan may be reading the part that is there.
            jobs_.push_back({storage, version.write_id, storage->mirror.bytes_of(version), bytes});
            storage->mirror.is_being_copied = true;
            ++storage->pins;
        }
    };
    for (const AttachedConsumer* consumer : bridge_.consumers(lock)) {
        consumer->cursor().for_each_unreadable(lock, add_job);
    }
}

bool Stager::copy() noexcept {
    try {
        for (const Job& job : jobs_) {
            bridge_.device().enqueue_copy(
                stream_->handle(), static_cast<std::byte*>(job.storage->buffer.mapped) + job.from,
                job.storage->data + job.from, job.to - job.from);
        }
        done_->record(stream_->handle());
        done_->synchronize();
        return true;
    } catch (const Error& error) {
        if (is_fatal(error)) {
            bridge_.fail(error);
        } else {
            bridge_.fail_consumers(error);
        }
        return false;
    }
}

} // namespace transom::interop
