#pragma once

#include "interop/core.hpp"
#include "interop/reading.hpp"

#include <chrono>
#include <condition_variable>
#include <map>
#include <vector>

namespace transom::interop {

/// One display of a bridge: a Viewer, or an embedder's renderer. subscription.hpp and
/// <transom/vulkan.hpp> describe its behaviour.
class Consumer {
public:
    using Clock = std::chrono::steady_clock;

    /// An embedder's consumer watches every array, and turns active when it first asks for a frame.
    Consumer(std::shared_ptr<Core> core, std::uint32_t frames_in_flight, bool rereads = false);
    Consumer(const Consumer&) = delete;
    Consumer& operator=(const Consumer&) = delete;
    ~Consumer();

    [[nodiscard]] Core& core() const noexcept { return *core_; }

    // ---- Without the bridge's mutex ----

    void watch(const ArrayState& array);
    void unwatch(const ArrayState& array) noexcept;
    void set_active(bool active) noexcept;
    void ask_for_frame();
    bool poll();
    bool wait(Clock::time_point deadline);
    void sleep(Clock::time_point deadline);
    void wake() noexcept;

    /// Opens the lease, and returns its frame.
    std::uint64_t acquire(bool then_holds = false);
    [[nodiscard]] Reading& reading() noexcept { return reading_; }
    [[nodiscard]] vulkan::Leased get(const ArrayState& array) const;
    void end_lease(bool submitted) noexcept;

    /// Waits for a display's submissions. If the device is lost, frees the streams that wait too.
    static void settle(Core& core, const std::shared_ptr<Progress>& progress,
                       std::uint64_t submitted) noexcept;

    // ---- With the mutex ----

    void notify() noexcept;
    void forget(std::uint64_t array) noexcept { copies_.erase(array); }
    [[nodiscard]] bool is_active() const noexcept { return active_; }
    [[nodiscard]] bool takes_frames() const noexcept { return active_ && !holds_; }
    [[nodiscard]] bool has_lease() const noexcept { return leased_; }
    [[nodiscard]] bool is_behind() const noexcept {
        return active_ && drawn_ < core_->ledger.published();
    }
    /// Whether waiting for this display would be the calling thread waiting for itself.
    [[nodiscard]] bool is_on_this_thread() const noexcept {
        return embedded_ && thread_ == thread_serial();
    }
    [[nodiscard]] bool leases(const ArrayState& array) const noexcept;

    /// The last submission that reads it and is not known to have finished, or zero.
    [[nodiscard]] std::uint64_t last_read(const Storage& storage) const noexcept;
    [[nodiscard]] const std::shared_ptr<Progress>& progress() const noexcept { return progress_; }

    /// Calls `visit(version, bytes)` for each watched array that `staged` has yet to copy.
    template <class Visit>
    void for_each_unstaged(Visit visit) const {
        if (active_) {
            for_each_unstaged(current(), visit);
        }
        if (takes_frames()) {
            for_each_unstaged(next(), visit);
        }
    }

    /// What a viewer needs of `wants_frame` to keep its captures recent.
    struct Upkeep {
        /// Zero for a display that cannot be captured.
        double budget = 0;
        int recordings = 0;
    };
    Upkeep upkeep;

    struct Read {
        std::shared_ptr<Resource> resource;
        std::uint64_t submission;
    };
    struct Remains {
        std::shared_ptr<Progress> progress;
        std::uint64_t submitted;
        std::vector<Read> reads;
    };
    /// Gives up all that it has on the device. Keep the result until `settle` has returned.
    Remains resign() noexcept;

private:
    /// A frame to look at: through a snapshot under `latest`, in the histories under `lockstep`.
    struct Moment {
        std::uint64_t frame;
        const Snapshot* snapshot;
    };

    /// What a lease gets now, and the newest that it could get once `staged` has copied it.
    [[nodiscard]] Moment current() const noexcept;
    [[nodiscard]] Moment next() const noexcept;
    /// Null if it is overwritten or was never reserved.
    [[nodiscard]] const Version* version(const ArrayState& array, Moment moment) const noexcept;
    [[nodiscard]] bool is_unstaged(const ArrayState& array, const Version* version) const noexcept;
    [[nodiscard]] bool can_advance() const noexcept;
    [[nodiscard]] bool has_news() const noexcept;

    template <class Visit>
    void for_each_watched(Visit visit) const {
        if (embedded_) {
            for (const Track* track : core_->ledger.tracks()) {
                visit(static_cast<const ArrayState&>(*track));
            }
        }
        for (const auto& [id, watch] : watched_) {
            visit(*watch.array);
        }
    }

    template <class Visit>
    void for_each_unstaged(Moment moment, Visit visit) const {
        for_each_watched([&](const ArrayState& array) {
            if (const Version* found = version(array, moment); is_unstaged(array, found)) {
                visit(*found, array.live_bytes(*found));
            }
        });
    }

    void enter();
    void set_active_locked(bool active);
    void collect(Core::Lock& lock, std::chrono::nanoseconds patience);
    void fill_reading();
    void attach_copies();
    void note_read(const std::shared_ptr<Resource>& resource);

    struct Watch {
        const ArrayState* array = nullptr;
        int count = 0;
    };

    const std::shared_ptr<Core> core_;
    const bool embedded_;
    const bool rereads_;
    Reader reader_;
    std::map<std::uint64_t, Watch> watched_;
    std::map<std::uint64_t, std::shared_ptr<DeviceCopy>> copies_;
    std::shared_ptr<Progress> progress_;
    std::uint64_t submitted_ = 0;
    std::uint64_t completed_ = 0;
    std::vector<Read> reads_;

    bool active_ = false;
    /// It stays on its frame until `ask_for_frame`.
    bool holds_ = false;
    /// The frame that leases get, the last that `wait` need not report, and the last one drawn.
    std::uint64_t frame_ = 0;
    std::uint64_t seen_ = 0;
    std::uint64_t drawn_ = 0;
    bool was_busy_ = false;
    bool leased_ = false;
    std::uint64_t thread_ = 0;
    Reading reading_;

    /// Threads in `wait`, as opposed to `sleep`.
    int waiters_ = 0;
    bool woken_ = false;
    std::condition_variable news_;
};

} // namespace transom::interop
