#include "interop/stager.hpp"

#include "interop/consumer.hpp"
#include "interop/core.hpp"
#include "interop/thread.hpp"

namespace transom::interop {

Stager::Stager(Core& core)
    : core_(core), stream_(core.device->make_stream()), done_(core.device->make_event()),
      thread_(start_thread("transom-stage", [this] { run(); })) {}

Stager::~Stager() {
    {
        const std::scoped_lock lock(core_.mutex);
        stopping_ = true;
    }
    work_.notify_one();
    thread_.join();
}

void Stager::notify() noexcept {
    if (jobs_.empty() && has_work()) {
        work_.notify_one();
    }
}

bool Stager::has_work() const noexcept {
    bool found = false;
    for (const Consumer* consumer : core_.consumers) {
        consumer->for_each_unstaged([&](const Version&, std::size_t) { found = true; });
    }
    return found && !core_.has_failed();
}

void Stager::run() {
    core_.device->adopt_thread();
    std::unique_lock lock(core_.mutex);
    while (true) {
        work_.wait(lock, [&] { return stopping_ || has_work(); });
        if (stopping_) {
            return;
        }
        gather();
        lock.unlock();
        const auto start = std::chrono::steady_clock::now();
        const bool copied = copy();
        const Seconds took = std::chrono::steady_clock::now() - start;
        lock.lock();
        core_.note_copy(took, Purpose::watching);
        for (const Job& job : jobs_) {
            --job.storage->pins;
            job.storage->staging = false;
            if (copied) {
                job.storage->mirrored_content = job.content;
                job.storage->mirrored_bytes = job.to;
                core_.bytes_copied += job.to - job.from;
            }
        }
        jobs_.clear();
        core_.notify();
    }
}

void Stager::gather() {
    for (const Consumer* consumer : core_.consumers) {
        consumer->for_each_unstaged([&](const Version& version, std::size_t bytes) {
            std::shared_ptr<Storage> storage = storage_of(version.slot);
            if (!std::exchange(storage->staging, true)) {
                ++storage->pins;
                // When only the count has grown, Vulkan may be reading the part that is there.
                const std::size_t from =
                    storage->mirrored_content == version.content ? storage->mirrored_bytes : 0;
                jobs_.push_back({std::move(storage), version.content, from, bytes});
            }
        });
    }
}

bool Stager::copy() noexcept {
    try {
        for (const Job& job : jobs_) {
            core_.device->enqueue_copy(
                stream_->handle(), static_cast<std::byte*>(job.storage->buffer.mapped) + job.from,
                job.storage->data + job.from, job.to - job.from);
        }
        done_->record(stream_->handle());
        done_->synchronize();
        return true;
    } catch (const Error& error) {
        core_.fail(error);
        return false;
    }
}

} // namespace transom::interop
