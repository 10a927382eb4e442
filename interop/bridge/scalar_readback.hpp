#pragma once

#include "base/seconds.hpp"
#include "compute/device.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace transom::interop {

class BridgeState;

/// Brings single numbers from the device to the host for plots, without making the caller wait for
/// its stream. The stream copies each into a ring in pinned host memory and records an event, and a
/// thread hands the number on once that event has passed. The first fetch makes the ring and the
/// thread. A fetch is no step, so it does not count as run-ahead.
///
/// Thread-safe. It never holds its own mutex and the bridge's together.
class ScalarReadback {
public:
    /// Is given the bytes, on the readback's thread. It is dropped if the device fails.
    using Receiver = std::function<void(std::uint64_t bits)>;

    explicit ScalarReadback(BridgeState& bridge) noexcept;
    ScalarReadback(const ScalarReadback&) = delete;
    ScalarReadback& operator=(const ScalarReadback&) = delete;
    ~ScalarReadback();

    /// Fetches at most eight bytes. Waits only while the ring is full. It needs a `CallGuard`.
    void fetch(compute::StreamHandle stream, const void* source, std::size_t bytes,
               Receiver receiver);

    /// How many fetches there have been, and how many of them have finished, which is in order.
    [[nodiscard]] std::uint64_t enqueued() const noexcept { return enqueued_; }
    [[nodiscard]] std::uint64_t finished() const noexcept { return finished_; }
    /// For how long `fetch` has waited, in all.
    [[nodiscard]] Seconds time_waited() const noexcept { return Seconds(seconds_waited_); }

    /// Waits until that many have finished. Calls `while_waiting`, and throws the fatal error.
    void await(std::uint64_t fetches);
    /// Waits for all so far, whatever happens.
    void drain() noexcept;
    /// Drains, and frees the ring and the thread. No fetch may be running, or follow.
    void stop() noexcept;

private:
    struct Ring;

    [[nodiscard]] bool has_room() const noexcept;
    void wait(const std::function<bool()>& done, bool is_counted);
    void run();

    BridgeState& bridge_;
    /// Held while a fetch is enqueued, and guards the making of `ring_` and `thread_`.
    std::mutex enqueue_mutex_;
    std::unique_ptr<Ring> ring_;
    std::thread thread_;

    /// The members below change under this mutex. The counters can be read without it.
    std::mutex mutex_;
    std::condition_variable changed_;
    std::atomic<std::uint64_t> enqueued_ = 0;
    std::atomic<std::uint64_t> finished_ = 0;
    std::atomic<double> seconds_waited_ = 0;
    bool stopping_ = false;
};

} // namespace transom::interop
