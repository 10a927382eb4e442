// What a bridge, its arrays, its frames and its consumers share. The last of them destroys it.
//
// BridgeState owns the devices and the parts below, and does what involves several parts: waking
// and waiting, failing, and closing.
//
//     FrameTransport    how memory and "this frame has finished" get from the streams to Vulkan
//     SlotTable         which buffer a frame may write, and which a consumer may read
//     StreamTrackers    how far each of the program's streams has got
//     Shortage          new slots, and what a frame does when there is no room for one
//     OpenFrames, StepMarks, CostAccounts, DrawCounter, ErrorState    bookkeeping
//     DeletionQueue     frees memory once the streams have done with it
//     ScalarReadback    plotted numbers; it has a mutex of its own
//
// One mutex guards the parts; bridge_lock.hpp has the rules. A part that is plain logic is reached
// through a function that takes the lock, and the others take the lock in their own operations.
//
// Lock order: `closing_`, or a stream tracker's or the readback's enqueue mutex; then the bridge's
// mutex; then the deletion queue's.
#pragma once

#include "base/fork_safety.hpp"
#include "compute/device.hpp"
#include "interop/bridge/attached_consumer.hpp"
#include "interop/bridge/bridge_lock.hpp"
#include "interop/bridge/cost_accounts.hpp"
#include "interop/bridge/deletion_queue.hpp"
#include "interop/bridge/draw_counter.hpp"
#include "interop/bridge/error_state.hpp"
#include "interop/bridge/onlooker.hpp"
#include "interop/bridge/open_frames.hpp"
#include "interop/bridge/scalar_readback.hpp"
#include "interop/bridge/shortage.hpp"
#include "interop/bridge/stream_trackers.hpp"
#include "interop/bridge/transports/frame_transport.hpp"
#include "interop/slots/slot_table.hpp"
#include "interop/slots/step_marks.hpp"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace transom::interop {

class BridgeState {
public:
    using Clock = std::chrono::steady_clock;

    /// With no `gpu` viewing is off, and `why_off` is the transport's reason.
    BridgeState(std::unique_ptr<compute::Device> device, std::unique_ptr<VulkanDevice> gpu,
                const BridgeOptions& options, std::string why_off = {});
    BridgeState(const BridgeState&) = delete;
    BridgeState& operator=(const BridgeState&) = delete;
    ~BridgeState();

    // ---- Constants ----

    [[nodiscard]] compute::Device& device() const noexcept { return *device_; }
    /// Null if viewing is off.
    [[nodiscard]] VulkanDevice* gpu() const noexcept { return gpu_.get(); }
    [[nodiscard]] Pacing pacing() const noexcept { return pacing_; }
    /// Whether default streams mean this device, whichever is current.
    [[nodiscard]] bool owns_default_streams() const noexcept { return owns_default_streams_; }
    /// The most bytes that one slot can have.
    [[nodiscard]] std::size_t allocation_limit() const noexcept;

    // ---- The parts ----

    [[nodiscard]] SlotTable& slots(const BridgeLock&) noexcept { return slots_; }
    [[nodiscard]] StepMarks& step_marks(const BridgeLock&) noexcept { return step_marks_; }
    [[nodiscard]] OpenFrames& open_frames(const BridgeLock&) noexcept { return open_frames_; }
    [[nodiscard]] CostAccounts& costs(const BridgeLock&) noexcept { return costs_; }
    [[nodiscard]] DrawCounter& draws(const BridgeLock&) noexcept { return draws_; }

    [[nodiscard]] const ErrorState& errors() const noexcept { return errors_; }
    [[nodiscard]] FrameTransport& transport() const noexcept { return *transport_; }
    [[nodiscard]] StreamTrackers& streams() noexcept { return streams_; }
    [[nodiscard]] Shortage& shortage() noexcept { return shortage_; }
    [[nodiscard]] DeletionQueue& deletions() noexcept { return deletions_; }
    [[nodiscard]] ScalarReadback& readback() noexcept { return readback_; }

    // ---- Consumers ----

    /// The bridge borrows both until `detach`.
    void attach(const BridgeLock& lock, AttachedConsumer& consumer, Reader& reader);
    void detach(const BridgeLock& lock, AttachedConsumer& consumer, Reader& reader) noexcept;
    /// Valid until the mutex is unlocked.
    [[nodiscard]] std::span<AttachedConsumer* const> consumers(const BridgeLock&) const noexcept {
        return consumers_;
    }

    /// See `set_onlooker` in api/subscription.hpp.
    void set_onlooker(Onlooker onlooker) noexcept { onlooker_ = onlooker; }
    [[nodiscard]] Onlooker onlooker() const noexcept { return onlooker_; }

    // ---- Counters ----

    [[nodiscard]] Stats stats() const noexcept;
    [[nodiscard]] std::uint64_t last_published() const noexcept;
    [[nodiscard]] std::uint64_t current_frame() noexcept;
    /// As `Stats` has it.
    [[nodiscard]] std::uint64_t bytes_allocated() const noexcept;
    void count_copied(std::uint64_t bytes) noexcept { bytes_copied_ += bytes; }

    /// Gives `update` the cost accounts under the mutex. It must not wait or call a driver.
    void update_costs(const std::function<void(CostAccounts&)>& update) noexcept;

    // ---- Waking and waiting ----

    /// Wakes every thread that may have something to do.
    void notify(const BridgeLock& lock) noexcept;
    /// Wakes only the threads in the waits below, which leaves out consumers and the stager.
    void notify_waiters(const BridgeLock&) noexcept { changed_.notify_all(); }
    /// Works out which frames have finished, and notifies. Call it when a step is added or ends.
    void update_finished(const BridgeLock& lock) noexcept;

    /// How often a long wait calls `while_waiting`.
    static constexpr std::chrono::milliseconds callback_period{50};
    /// Calls the `while_waiting` option, if it is set, in the floating-point environment of the
    /// library's caller. That may throw.
    void keep_waiting() const;

    /// Waits for `done` or the deadline. Throws the fatal error, which also ends the wait.
    template <class Done>
    void wait(BridgeLock& lock, WaitAccount account, Done done,
              std::optional<Clock::time_point> deadline = std::nullopt) {
        if (!done()) {
            const Clock::time_point start = Clock::now();
            const auto is_over = [&] { return errors_.has_failed() || done(); };
            if (deadline) {
                changed_.wait_until(lock, *deadline, is_over);
            } else {
                changed_.wait(lock, is_over);
            }
            costs_.note_wait(account, Clock::now() - start);
        }
        errors_.check();
    }

    /// The same with calls of `keep_waiting`. Use it only where the caller can bear an exception.
    template <class Done>
    void wait_interruptibly(BridgeLock& lock, WaitAccount account, Done done) {
        while (while_waiting_ && !errors_.has_failed() && !done()) {
            wait(lock, account, done, Clock::now() + callback_period);
            if (!done()) {
                lock.unlock();
                while_waiting_();
                lock.lock();
            }
        }
        wait(lock, account, done);
    }

    /// Waits that no error ends, for what must be seen through even then.
    template <class Done>
    void wait_regardless(BridgeLock& lock, Done done) {
        changed_.wait(lock, done);
    }
    /// False if the deadline came first.
    template <class Done>
    bool wait_regardless(BridgeLock& lock, Done done, Clock::time_point deadline) {
        return changed_.wait_until(lock, deadline, done);
    }

    /// Waits for the next notification or the deadline, and can also return for no reason.
    void wait_for_change(BridgeLock& lock, Clock::time_point deadline) {
        changed_.wait_until(lock, deadline);
    }

    /// Waits on the host for a consumer's submission, as `wait_interruptibly` would.
    void await_submission(BridgeLock& lock, const ConsumerTimeline& timeline,
                          std::uint64_t submission);
    /// Waits likewise until the streams have finished every frame so far.
    void await_published();

    // ---- Failing ----

    /// Sets the fatal error, unless there is one. If Vulkan has failed on a device that holds none
    /// of the simulation's data, only the consumers end.
    void fail(const Error& error) noexcept;
    /// Ends every consumer, present and future, and lets producers go on.
    void fail_consumers(const Error& error) noexcept;

    /// Runs driver calls. A kernel fault or a lost device becomes the fatal error.
    template <class Calls>
    decltype(auto) call_driver(Calls calls) {
        try {
            return calls();
        } catch (const Error& error) {
            if (is_fatal(error)) {
                fail(error);
                errors_.check();
            }
            throw;
        }
    }

    /// Whether this process is a child of fork() that has its parent's bridge, without the threads.
    [[nodiscard]] bool is_inherited() const noexcept { return forks_ != base::fork_count(); }
    void refuse_forked() const;

    // ---- Closing ----

    /// Keeps `close` from freeing anything while a call uses the drivers. Make and destroy it
    /// without the mutex. Throws the fatal error.
    class CallGuard {
    public:
        explicit CallGuard(BridgeState& bridge);
        CallGuard(const CallGuard&) = delete;
        CallGuard& operator=(const CallGuard&) = delete;
        ~CallGuard();

    private:
        BridgeState& bridge_;
    };

    /// As `Bridge::close`.
    void close();
    /// For a destructor. Where `close` would throw, the last frame or lease to end does the
    /// closing.
    void close_when_possible() noexcept;
    /// Call after a frame or a lease has ended.
    void close_if_asked() noexcept {
        if (close_asked_) {
            close_when_possible();
        }
    }

    /// Keeps the resource from being destroyed until every stream has finished the steps that it
    /// has now.
    void keep_for_all_streams(Resource& resource);

private:
    friend class BridgeLock;

    [[nodiscard]] bool has_open_lease(const BridgeLock& lock) const noexcept;
    /// Why `close` cannot be called now; null if it can.
    [[nodiscard]] const char* obstacle_to_closing(const BridgeLock& lock) const noexcept;
    void close(BridgeLock& lock) noexcept;
    void release() noexcept;

    const std::function<void()> while_waiting_;
    const std::unique_ptr<compute::Device> device_;
    const std::unique_ptr<VulkanDevice> gpu_;
    const Pacing pacing_;
    const bool owns_default_streams_;
    const std::uint64_t forks_ = base::fork_count();

    std::atomic<std::uint64_t> bytes_copied_ = 0;
    std::atomic<Onlooker> onlooker_ = Onlooker::nobody;
    std::atomic<bool> close_asked_ = false;
    /// Lets one thread at a time `release`.
    std::mutex closing_;

    mutable std::mutex mutex_;
    /// Consumers, stream trackers and the stager each wait on a variable of their own.
    std::condition_variable changed_;
    ErrorState errors_;
    SlotTable slots_;
    StepMarks step_marks_;
    OpenFrames open_frames_;
    CostAccounts costs_;
    DrawCounter draws_;
    Shortage shortage_{*this};
    StreamTrackers streams_;
    std::vector<AttachedConsumer*> consumers_;
    /// How many `CallGuard`s there are.
    int calls_ = 0;

    // These have threads, which use the members above.
    const std::unique_ptr<FrameTransport> transport_;
    DeletionQueue deletions_;
    ScalarReadback readback_{*this};
};

inline BridgeLock::BridgeLock(const BridgeState& bridge) : unique_lock(bridge.mutex_) {}

} // namespace transom::interop
