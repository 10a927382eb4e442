#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace transom::interop {

/// Something that enqueued compute work can still be using after its last owner has gone.
class Resource {
public:
    /// With room for the usual lanes, so that a first use in mid-run allocates nothing.
    Resource() { uses.reserve(8); }
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;
    virtual ~Resource() = default;

    /// For each lane, the last step that uses it. Guarded by the bridge's mutex.
    std::vector<std::uint64_t> uses;

private:
    friend class Reaper;
    Resource* next_ = nullptr;
};

/// Destroys resources on a thread of its own, since that waits for their streams and, in some
/// drivers, for the whole device. Thread-safe, and its mutex may be taken under the bridge's.
class Reaper {
public:
    /// On that thread, `start` runs once and `await` before each destruction.
    Reaper(std::function<void()> start, std::function<void(const Resource&)> await);
    Reaper(const Reaper&) = delete;
    Reaper& operator=(const Reaper&) = delete;
    ~Reaper();

    /// A pointer whose last copy hands the resource to this reaper, which must outlive it.
    template <class T>
    std::shared_ptr<T> manage(std::unique_ptr<T> resource) {
        return {resource.release(), [this](T* dead) { take(dead); }};
    }

    /// Waits until at most `backlog` resources are left. False if that was so already.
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
