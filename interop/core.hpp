// What a bridge, its arrays, its frames and its displays share. The last of them destroys it.
//
// One mutex guards all bookkeeping. No driver is called under it, so nothing that a display does
// can hold a producer up.
#pragma once

#include "compute/device.hpp"
#include "interop/lane.hpp"
#include "interop/ledger.hpp"
#include "interop/pairing.hpp"
#include "interop/reaper.hpp"
#include "interop/stall_meter.hpp"
#include "interop/thread.hpp"
#include "interop/watching_cost.hpp"

#include <array>
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace transom::interop {

class Consumer;
class Fetcher;
class Stager;
class Transaction;

class Core {
public:
    using Lock = std::unique_lock<std::mutex>;

    Core(std::unique_ptr<compute::Device> compute_device, std::unique_ptr<Gpu> vulkan_device,
         const BridgeOptions& options);
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core();

    // ---- Without the mutex ----

    /// Keeps `close` from freeing anything while a call uses the drivers. Throws the lasting error.
    class Visit {
    public:
        explicit Visit(Core& core);
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;
        ~Visit();

    private:
        Core& core_;
    };

    /// Throws the lasting error, if there is one.
    void check();
    [[nodiscard]] bool has_failed() const noexcept { return failed_; }
    /// Whether it is a kernel fault or a lost device.
    static bool is_fatal(const Error& error) noexcept;
    /// Sets the lasting error, unless there is one.
    void fail(const Error& error) noexcept;

    /// Runs driver calls. A kernel fault or a lost device becomes the lasting error.
    template <class Calls>
    decltype(auto) guard(Calls calls) {
        try {
            return calls();
        } catch (const Error& error) {
            if (is_fatal(error)) {
                fail(error);
                check();
            }
            throw;
        }
    }

    /// Made at the first call, which needs a `Visit`.
    Fetcher& fetcher();

    void close();
    /// For a destructor. Where `close` would throw, the last frame or lease to end does it.
    void close_when_possible() noexcept;
    /// Call after a frame or a lease has ended.
    void close_if_asked() noexcept {
        if (close_asked_) {
            close_when_possible();
        }
    }

    // ---- With the mutex ----

    void check_locked() const;
    /// Whether the lasting error is only that the bridge was closed.
    [[nodiscard]] bool was_closed() const noexcept { return closed_first_; }
    [[nodiscard]] bool is_device_lost() const noexcept { return device_lost_; }

    /// Wakes whoever has something to do.
    void notify() noexcept;
    /// Call when a lane has finished a step.
    void note_progress() noexcept;
    void note_shown(std::uint64_t frame) noexcept;
    /// Call when a producer begins a step.
    void note_step() noexcept;
    /// Counts a copy that was made for the viewers' sake.
    void note_copy(Seconds cost, Purpose purpose) noexcept;
    [[nodiscard]] Stats current_stats() const noexcept;
    [[nodiscard]] bool has_finished(const Resource& resource) const noexcept;

    /// Waits for `done` or the deadline, adds the time to `seconds`, and throws the lasting error.
    template <class Done>
    void wait(Lock& lock, double& seconds, Done done,
              std::optional<std::chrono::steady_clock::time_point> deadline = std::nullopt) {
        if (!done()) {
            const auto start = std::chrono::steady_clock::now();
            const auto is_over = [&] { return has_failed() || done(); };
            if (deadline) {
                changed.wait_until(lock, *deadline, is_over);
            } else {
                changed.wait(lock, is_over);
            }
            seconds +=
                std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        }
        check_locked();
    }

    /// The same where the caller has changed nothing yet, so that `while_waiting` may end the wait.
    template <class Done>
    void wait_patiently(Lock& lock, double& seconds, Done done) {
        while (while_waiting && !has_failed() && !done()) {
            const auto due = std::chrono::steady_clock::now() + patience;
            wait(lock, seconds, done, due);
            if (!done()) {
                lock.unlock();
                while_waiting();
                lock.lock();
            }
        }
        wait(lock, seconds, done);
    }

    static constexpr std::chrono::milliseconds patience{50};

    const std::function<void()> while_waiting;
    /// Whether default streams mean this device, whichever is current.
    const bool owns_default_streams;
    const std::unique_ptr<compute::Device> device;
    const std::unique_ptr<Gpu> gpu;
    const Pacing pacing;
    Route route;
    const Transport transport;
    std::atomic<std::uint64_t> bytes_copied = 0;
    std::atomic<std::uint64_t> bytes_allocated = 0;

    std::mutex mutex;
    /// For producers and the reaper. Displays and the stager have their own.
    std::condition_variable changed;
    Ledger ledger;
    std::vector<std::unique_ptr<Lane>> lanes;
    std::vector<Consumer*> consumers;
    std::vector<Transaction*> open_frames;
    std::vector<std::unique_ptr<Transaction>> spare_frames;
    /// The counts of frames and the waiting times.
    Stats stats;
    /// How many numbers the fetcher has been asked for.
    std::uint64_t fetches = 0;
    /// How often any display has drawn a frame that was new to it.
    std::uint64_t draws = 0;
    /// How often a viewer has opened or been captured. Each stream then owes a frame.
    std::uint64_t frame_requests = 0;
    /// The producers' steps: calls of `wants_frame`, and frames that begin a step without one.
    std::uint64_t steps = 0;
    StallMeter stalls;
    WatchingCost watching{std::chrono::steady_clock::now()};
    /// The part of that which went on copies, and of those on the ones that budgets cover.
    Seconds copying = {};
    Seconds budgeted_copying = {};
    /// Set by `count_headless_as_watched`.
    bool headless_is_watched = false;
    /// How many viewers hold the simulation paused, and how many frames they have let through.
    int pauses = 0;
    int single_steps = 0;

    Reaper reaper;

private:
    /// Why `close` cannot be called now; null if it can.
    [[nodiscard]] const char* obstacle_to_closing() const noexcept;
    void close(Lock& lock) noexcept;
    void release() noexcept;

    std::optional<Error> error_;
    std::atomic<bool> failed_ = false;
    bool closed_first_ = false;
    bool device_lost_ = false;
    int visits_ = 0;
    std::array<std::uint64_t, 32> recently_shown_ = {};
    std::atomic<bool> close_asked_ = false;
    std::mutex closing_;
    std::unique_ptr<Stager> stager_;
    std::mutex making_fetcher_;
    std::unique_ptr<Fetcher> fetcher_;
};

} // namespace transom::interop
