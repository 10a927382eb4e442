#pragma once

#include "present/camera/viewports.hpp"
#include "present/viewer/budget.hpp"
#include "present/viewer/ranks/joint_picture.hpp"
#include "present/viewer/ranks/order.hpp"

#include <condition_variable>
#include <set>

namespace transom::present {

struct SharedState;
class Seat;

/// A picture that rank 0 has ordered, with what only it needs for that.
struct Commission {
    enum class Use { shown, guests_capture, programs_capture };

    Order order = {};
    Use use = Use::shown;
    std::shared_ptr<Seat> seat = nullptr;
    std::shared_ptr<Viewports> viewports = nullptr;
    bool has_ui = false;
    /// Whether the viewer's options allow it.
    bool may_antialias = false;
};

/// Where a viewer on rank 0, the job's own or a guest, asks for joint pictures and gets them. Its
/// render loop never waits for the other ranks. Thread-safe.
class Seat : public std::enable_shared_from_this<Seat> {
public:
    struct Wish {
        bool is_watched = false;
        /// Whether a target could take a picture now.
        bool is_ready = false;
        bool is_dragging = false;
        /// It changes with all that changes the picture, but for frames and the cursor.
        std::uint64_t version = 0;
        /// Set while it hovers.
        std::optional<Pointer> pointer = std::nullopt;
        /// The ids of the layers whose reports are to have histograms.
        std::set<std::uint64_t> histograms = {};
    };
    /// Where the job is.
    struct Progress {
        std::uint64_t frame;
        bool is_stepping;
        bool is_lockstep;
        Time now;
    };

    explicit Seat(SharedState& shared) : shared_(&shared) {}
    /// Before the viewer's state is destroyed, or once the ranks have ended.
    void leave() noexcept;

    // ---- For the viewer ----

    void set_wish(Wish wish);
    /// What showing and encoding its pictures takes.
    void add_cost(Seconds cost) noexcept { cost_ += cost.count(); }
    /// Null unless a new one has arrived.
    std::shared_ptr<const JointPicture> take_shown();
    /// For a guest. It waits for the job's next steps.
    std::shared_ptr<const JointPicture> await_capture(VkExtent2D extent,
                                                      const std::function<void()>& keep_waiting);

    // ---- For the thread that steps ----

    /// Unset unless it wants a picture: the share of their time that the ranks may spend.
    std::optional<double> wants_picture(const Progress& progress);
    Seconds take_cost() noexcept { return Seconds(cost_.exchange(0)); }
    /// Its order is withdrawn if the last picture will do.
    Commission commission(const Progress& progress, const Layers& layers);
    Commission commission_capture(VkExtent2D extent, bool is_transparent, const Layers& layers);

    // ---- For the thread that draws ----

    void deliver(Commission::Use use, JointAnswer answer);

private:
    // With the mutex.
    [[nodiscard]] bool is_outdated(const Progress& progress) const noexcept;
    [[nodiscard]] bool is_due_for_refining(Time now) const noexcept;
    Commission make_commission(Commission::Use use, VkExtent2D extent, bool antialiases,
                               const Layers& layers);

    const Time opened_ = Time::clock::now();
    std::atomic<double> cost_ = 0;
    std::mutex mutex_;
    std::condition_variable answered_;
    /// Null once it has left.
    SharedState* shared_;
    Wish wish_;
    std::shared_ptr<const JointPicture> arrived_;
    std::optional<VkExtent2D> wanted_capture_;
    std::optional<JointAnswer> captured_;
    Time stepped_at_ = opened_;

    /// Of the last picture that was ordered to be shown.
    std::optional<std::pair<std::uint64_t, std::uint64_t>> frame_and_version_;
    std::optional<Pointer> pointer_;
    bool is_rough_ = false;
    Time shown_at_;
    /// When `max_fps` allows the next.
    Time tick_;
};

/// All the seats, which take turns. Thread-safe.
class Seats {
public:
    void add(const std::shared_ptr<Seat>& seat);
    /// As `Seat` has them.
    std::optional<double> wants_picture(const Seat::Progress& progress);
    Commission commission(const Seat::Progress& progress, const Layers& layers);
    Seconds take_cost();
    void dismiss() noexcept;

private:
    std::mutex mutex_;
    /// The one whose turn it is comes first.
    std::vector<std::weak_ptr<Seat>> seats_;
    bool is_dismissed_ = false;
};

} // namespace transom::present
