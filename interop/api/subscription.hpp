// What a Viewer needs of a bridge, beyond the public lease.
#pragma once

#include "interop/gpu.hpp"

#include <transom/vulkan.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

namespace transom::interop {

/// For benchmarks and tests: the headless viewers that are made of this bridge from now on draw as
/// if someone were looking.
TRANSOM_API void count_headless_as_watched(const Bridge& bridge);

/// What a bridge's producers have done. The times are totals.
struct Activity {
    /// For how long streams have had work queued, added up. Zero for host code.
    Seconds streaming = {};
    /// On copies for the viewers' sake, and on those of them that budgets cover.
    Seconds copying = {};
    Seconds budgeted_copying = {};
    std::uint64_t steps = 0;
    /// As `StallMeter` has it.
    double contention = 0;
    bool is_paused = false;
    int active_displays = 0;
};

/// One display's claim on a bridge's frames. It keeps the bridge's device alive. Thread-safe, but
/// only one lease is open at a time. Destruction waits for the submitted leases to finish.
class TRANSOM_API Subscription {
public:
    /// Starts out active. Throws for a bridge on an embedder's device, or one that has ended.
    /// With `rereads`, its leases give a GPU's own copy of an array that lies in host memory.
    explicit Subscription(const Bridge& bridge, bool rereads = false);
    Subscription(const Subscription&) = delete;
    Subscription& operator=(const Subscription&) = delete;
    ~Subscription();

    [[nodiscard]] Gpu& gpu() const noexcept;
    [[nodiscard]] Pacing pacing() const noexcept;
    [[nodiscard]] bool computes_on_cpu() const noexcept;
    /// Whether drawing takes its time from the device that computes.
    [[nodiscard]] bool shares_device() const noexcept;
    [[nodiscard]] bool headless_is_watched() const;

    /// Leases cover only watched arrays. Calls nest. `watch` throws for another bridge's array.
    void watch(const AnyArray& array);
    void unwatch(const AnyArray& array);

    /// An inactive display holds no frame, asks for none to show, and `lockstep` does not wait
    /// for it. Right after it turns active, arrays can be `busy` until `wait` reports a frame.
    /// Call it with no lease open.
    void set_active(bool active) noexcept;

    /// As `vulkan::acquire`. Under `lockstep` producers wait until a lease of the last frame is
    /// submitted, unless it has an overwritten array, and their writes wait while a lease is open:
    /// so never block with one open. Throws the bridge's lasting error.
    ///
    /// With `then_holds`, under `latest`, a display that gets a new frame stays on it until
    /// `ask_for_frame`. Meanwhile it asks for none to show, and `staged` copies none for it.
    [[nodiscard]] vulkan::Lease acquire(bool then_holds = false);
    void ask_for_frame();

    /// With a budget, `wants_frame` keeps the last frame recent for this display's captures, as far
    /// as that share of the device allows. Zero ends that.
    void keep_recent(double budget) noexcept;
    /// With a budget, has `wants_frame` true on each stream until that has published.
    void request_frames() noexcept;
    /// While a display counts any, `wants_frame` is always true.
    void count_recordings(int more) noexcept;

    [[nodiscard]] Activity activity() const;
    /// Adds to `Stats::watching_seconds`.
    void add_cost(Seconds cost) noexcept;
    /// Round a viewer's work, as `StallMeter` has them.
    double begin_work() noexcept;
    void end_work(Seconds took, Seconds least) noexcept;

    /// Whether `lockstep` had overwritten an array of the last lease. Unlike other busy arrays,
    /// that one does not come back in the same frame.
    [[nodiscard]] bool was_overwritten() const noexcept;

    /// Blocks until `acquire` has something new (true), or until `wake` or the deadline (false).
    /// New is a later frame, or a watched array that is no longer busy. Throws the lasting error.
    /// It also returns the slots of older frames, so an idle display should rest here.
    bool wait(std::chrono::steady_clock::time_point deadline =
                  std::chrono::steady_clock::time_point::max());

    /// The two halves of `wait`: whether there is something new, and waiting whether or not.
    [[nodiscard]] bool poll();
    void sleep(std::chrono::steady_clock::time_point deadline);

    /// Ends the current `wait` or `sleep`, or else the next one.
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
