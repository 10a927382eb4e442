#pragma once

#include "interop/bridge/bridge_lock.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace transom::interop {

/// Something that enqueued compute work can still be using after its last owner has gone.
class Resource {
public:
    /// With room for the usual number of streams, so that a first use in mid-run allocates nothing.
    Resource() { last_uses_.reserve(8); }
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;

    /// Records that a step of the stream tracker with that index uses it.
    void note_use(const BridgeLock&, std::size_t stream, std::uint64_t step) {
        last_uses_.resize(std::max(last_uses_.size(), stream + 1));
        last_uses_[stream] = step;
    }
    /// For each stream tracker, the last step that uses it, or zero. It may leave out the last few.
    [[nodiscard]] std::span<const std::uint64_t> last_uses(const BridgeLock&) const noexcept {
        return last_uses_;
    }

private:
    friend class DeletionQueue;
    std::vector<std::uint64_t> last_uses_;
    /// The queue is a list through its resources, so that joining it cannot fail.
    Resource* next_ = nullptr;
};

/// Destroys resources on a thread of its own, since that waits for their streams and, in some
/// drivers, for the whole device. Thread-safe, and its mutex may be taken under the bridge's.
class DeletionQueue {
public:
    /// On that thread, `start` runs once and `await` before each destruction.
    DeletionQueue(std::function<void()> start, std::function<void(const Resource&)> await);
    DeletionQueue(const DeletionQueue&) = delete;
    DeletionQueue& operator=(const DeletionQueue&) = delete;
    ~DeletionQueue();

    /// A pointer whose last copy hands the resource to this queue, which must outlive it.
    template <class T>
    std::shared_ptr<T> manage(std::unique_ptr<T> resource) {
        return {resource.release(), [this](T* dead) { take(dead); }};
    }

    /// Waits until at most `backlog` resources are left. False if there was no need to wait.
    bool drain(std::size_t backlog = 0);

private:
    void take(Resource* resource) noexcept;
    void run(const std::function<void(const Resource&)>& await);

    std::mutex mutex_;
    std::condition_variable changed_;
    Resource* first_ = nullptr;
    Resource* last_ = nullptr;
    std::size_t backlog_ = 0;
    bool stopping_ = false;
    std::thread thread_;
};

} // namespace transom::interop
