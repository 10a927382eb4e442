// What a Viewer needs of a bridge, beyond the public lease.
#pragma once

#include "interop/gpu.hpp"

#include <transom/vulkan.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

namespace transom::interop {

/// One display's claim on a bridge's frames. It keeps the bridge's device alive. Thread-safe, but
/// only one lease is open at a time. Destruction waits for the submitted leases to finish.
class TRANSOM_API Subscription {
public:
    /// Starts out active. Throws for a bridge on an embedder's device, or one that has ended.
    explicit Subscription(const Bridge& bridge);
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription();

    [[nodiscard]] Gpu& gpu() const noexcept;
    [[nodiscard]] Pacing pacing() const noexcept;

    /// Leases cover only watched arrays. Calls nest. `watch` throws for another bridge's array.
    void watch(const AnyArray& array);
    void unwatch(const AnyArray& array);

    /// An inactive display holds no frame, `wants_frame` ignores it, and `lockstep` does not wait
    /// for it. Right after it turns active, arrays can be `busy` until `wait` reports a frame.
    /// Call it with no lease open.
    void set_active(bool active) noexcept;

    /// As `vulkan::acquire`. Under `lockstep` producers wait until a lease of the last frame is
    /// submitted, unless it has an overwritten array, and their writes wait while a lease is open:
    /// so never block with one open. Throws the bridge's lasting error.
    [[nodiscard]] vulkan::Lease acquire();

    /// Whether `lockstep` had overwritten an array of the last lease. Unlike other busy arrays,
    /// that one does not come back in the same frame.
    [[nodiscard]] bool was_overwritten() const noexcept;

    /// Blocks until `acquire` has something new (true), or until `wake` or the deadline (false).
    /// New is a later frame, or a watched array that is no longer busy. Throws the lasting error.
    /// It also returns the slots of older frames, so an idle display should rest here.
    bool wait(std::chrono::steady_clock::time_point deadline =
                  std::chrono::steady_clock::time_point::max());

    /// Ends the current `wait`, or else the next one.
    void wake() noexcept;

    [[nodiscard]] std::uint64_t last_published() const;
    [[nodiscard]] Stats stats() const;
    [[nodiscard]] Transport transport() const noexcept;

    /// Gives `receiver` up to eight bytes of device memory, once the stream has got there and on
    /// another thread. That must not throw.
    void fetch(Stream stream, const void* source, std::size_t bytes,
               std::function<void(std::uint64_t)> receiver);
    /// Waits until every receiver so far has been called or dropped. The first
    /// calls `while_waiting`, and throws the lasting error.
    void await_fetches() const;
    void drain_fetches() const noexcept;

    /// Calls the bridge's `while_waiting`, if it has one.
    void keep_waiting() const;

    /// While any display has paused them, producers wait at the start of each frame, and `step`
    /// lets one frame begin.
    void pause(bool paused) noexcept;
    void step() noexcept;
    [[nodiscard]] bool is_paused() const noexcept;

    /// Throws the bridge's lasting error, if it has one. Under `lockstep` a lease can be ahead of
    /// its stream, so call this after the draw has finished and before showing it.
    void check() const;

    /// Whether the lasting error is only that `Bridge::close` was called.
    [[nodiscard]] bool bridge_closed() const;

    /// Whether there is a lasting error. Takes no lock.
    [[nodiscard]] bool has_ended() const noexcept;

    /// If the error is that the device is lost, makes it the bridge's lasting error.
    void report(const Error& error) noexcept;

private:
    std::shared_ptr<Consumer> consumer_;
    /// Guarded by the bridge's mutex.
    bool paused_ = false;
};

} // namespace transom::interop
