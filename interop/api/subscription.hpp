// What a Viewer needs of a bridge, beyond the public lease.
#pragma once

#include "interop/api/bridge_ref.hpp"
#include "interop/api/cost_reporter.hpp"
#include "interop/api/pause_switch.hpp"
#include "interop/api/scalar_reader.hpp"
#include "interop/producer/step_hook.hpp"

#include <transom/vulkan.hpp>

#include <chrono>
#include <memory>

namespace transom::interop {

/// For benchmarks and tests: the headless viewers that are made of this bridge from now on draw as
/// if that one were in front of them.
TRANSOM_API void set_onlooker(const Bridge& bridge, Onlooker onlooker);

/// A viewer's consumer of a bridge's frames. Each base class is another of the viewer's dealings
/// with the bridge, so code that needs only one can take that class.
///
/// Thread-safe, but only one lease is open at a time. Destruction ends its pause, and waits for the
/// submitted leases to finish.
class TRANSOM_API Subscription : public BridgeRef,
                                 public CostReporter,
                                 public PauseSwitch,
                                 public ScalarReader {
public:
    /// Starts out active, unless viewing is off. Throws for a bridge on an embedder's device, or
    /// one that has ended. With `rereads`, its leases give a GPU's own copy of an array that lies
    /// in host memory.
    explicit Subscription(const Bridge& bridge, bool rereads = false);
    /// Another consumer of the same bridge, whose own handle may be gone by now.
    Subscription(const Subscription& beside, bool rereads);
    ~Subscription();

    /// Leases cover only watched arrays. Calls nest. `watch` throws for another bridge's array.
    void watch(const AnyArray& array);
    void unwatch(const AnyArray& array);

    /// An inactive consumer holds no frame, asks for none to show, and `lockstep` does not wait
    /// for it. Right after it turns active, arrays can be `busy` until `wait` reports a frame.
    /// Call it with no lease open.
    void set_active(bool active) noexcept;
    /// Turns active, and returns the last published frame. A lease with `then_holds` gets that one,
    /// once it has finished, unless a producer has had to write over it. Call it with no lease
    /// open, and with viewing on.
    std::uint64_t pin_last();

    /// As `vulkan::acquire`. Under `lockstep` producers wait until a lease of the last frame is
    /// submitted, unless it has an overwritten array, and their writes wait while a lease is open:
    /// so with one open, wait for nothing but short work on the device. Throws the bridge's fatal
    /// error.
    ///
    /// With `then_holds`, under `latest`, a consumer that gets a new frame stays on it until
    /// `ask_for_frame`. Meanwhile it asks for none to show, and `staged` copies none for it.
    [[nodiscard]] vulkan::Lease acquire(bool then_holds = false);
    void ask_for_frame();
    /// Says that the open lease's `record_acquire` has run on the device, in a submission ahead of
    /// the lease's own. The next such call then leaves out the copies that this one has made.
    static void note_early_acquire(const vulkan::Lease& lease) noexcept;

    /// Whether `lockstep`, or a producer that is short of memory, had overwritten an array of the
    /// last lease. Unlike other busy arrays, that one does not come back in the same frame.
    [[nodiscard]] bool was_overwritten() const noexcept;

    /// Blocks until `acquire` has something new (true), or until `wake` or the deadline (false).
    /// New is a later frame, or a watched array that is no longer busy. Throws the fatal error.
    /// It also returns the slots of older frames, so an idle consumer should rest here.
    bool wait(std::chrono::steady_clock::time_point deadline =
                  std::chrono::steady_clock::time_point::max());
    /// The two halves of `wait`: whether there is something new, and waiting whether or not.
    [[nodiscard]] bool poll();
    void sleep(std::chrono::steady_clock::time_point deadline);
    /// Ends the current `wait` or `sleep`, or else the next one.
    void wake() noexcept;

    /// With a budget, `wants_frame` keeps the last frame recent for this consumer's captures, as
    /// far as that share of the device allows. Zero ends that.
    void keep_recent(double budget) noexcept;
    /// If any consumer has such a budget, makes `wants_frame` true on each stream until that stream
    /// has published.
    void request_frames() noexcept;
    /// While a consumer counts any recording, `wants_frame` is always true.
    void count_recordings(int more) noexcept;

    /// See `StepHook`. Null removes it. False, and nothing changes, if the bridge has one already.
    bool set_step_hook(std::shared_ptr<const StepHook> hook) noexcept;

private:
    friend class HeldFrame;
    Subscription(const std::shared_ptr<Producer>& producer, bool rereads);

    std::shared_ptr<Producer> producer_;
    std::shared_ptr<Consumer> consumer_;
};

} // namespace transom::interop
