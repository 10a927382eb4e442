// What makes one viewer of many ranks. It lives in the program's own calls, since only those may
// use the communicator. As a step begins, each rank:
//
// 1. Starts the picture that is due, of the frame that the last step has published.
// 2. Posts its message, and acts on the verdict of a few steps ago (ranks/step_channel.hpp). That
//    brings the user's input, and says whether a frame is wanted and a picture is due.
// 3. While the job is paused, goes on exchanging messages with no lag, and drawing.
// 4. Moves the picture's collectives along, for as long as the budget allows.
//
// `capture`, `wait` and `close` post messages too, and wait for their own verdicts. So a rank that
// makes another call than the rest is found out, and nobody hangs.
#pragma once

#include "present/ranks/rank_channels.hpp"
#include "present/ranks/shared_input.hpp"
#include "present/viewer/ranks/discord.hpp"
#include "present/viewer/ranks/drawing_thread.hpp"
#include "present/viewer/ranks/rank_budget.hpp"

namespace transom::present {

class Ranks {
public:
    /// What it needs of its viewer.
    struct Owner {
        /// Takes the window and the page away.
        std::function<void()> close;
        /// Whether there is a window or a page to wait for. It handles the window's events.
        std::function<bool()> keep_showing;
        std::function<bool()> is_headless;
    };

    /// The state must outlive it.
    Ranks(SharedState& shared, std::shared_ptr<Group> group, Owner owner);
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    ~Ranks();

    /// Throws if the bridge has such a viewer already. `viewer` owns this object.
    void hook_in(const std::weak_ptr<void>& viewer);
    /// Collective. It keeps the viewer until all ranks' collectives are done.
    void start(std::shared_ptr<void> viewer);
    /// In place of that, on all ranks.
    void give_up() noexcept { group_->close(); }

    // ---- On any thread ----

    [[nodiscard]] int rank() const noexcept { return group_->rank(); }
    [[nodiscard]] bool is_open() const noexcept { return is_open_; }
    [[nodiscard]] bool is_headless() const noexcept { return is_headless_; }
    [[nodiscard]] bool is_paused() const noexcept { return is_paused_; }
    [[nodiscard]] SharedInput& input() noexcept { return input_; }
    [[nodiscard]] Seats& seats() noexcept { return seats_; }
    /// On the other ranks than 0, whose own pause is the job's.
    void ask_for_pause(bool paused) noexcept { asks_for_pause_ = paused; }
    void count_recordings(int more) noexcept { recordings_ += more; }

    // ---- Collective ----

    /// The size is rank 0's, and so is the picture.
    std::shared_ptr<const JointPicture> capture(VkExtent2D size, bool is_transparent);
    /// Does the work, and throws on all ranks if it does on any. `what` is a verb, for the others'
    /// error.
    void share_failure(RankCall call, const char* what, const std::function<void()>& work);
    void wait();
    /// Waits a few seconds at most for the other ranks. What is left then, or on another thread, is
    /// done in later steps, or when the transport ends.
    void close() noexcept;

private:
    using Call = RankCall;
    class Entry;

    std::optional<interop::Purpose> begin_step();
    std::optional<interop::Purpose> step();
    void linger(Time entered);
    /// Exchanges messages and draws, for as long as rank 0 `holds`.
    void hold(Call call);
    /// Posts a message, and takes all verdicts, unless the viewer has ended.
    StepMessage meet(Call call, bool refuses = false);
    /// The same, until no picture is due or under way, and all input has arrived.
    void settle(Call call);
    void check_not_ended() const;
    [[nodiscard]] bool is_over() const noexcept { return is_closing_ || steps_.has_ended(); }
    /// The program can interrupt it.
    void wait_until(const std::function<bool()>& is_done, Time deadline = Time::max());
    /// Takes verdicts until at most so many are left. Returns the last.
    StepMessage take_verdicts(std::uint64_t left);

    void post(Call call, bool refuses = false);
    void speak_for_root(StepMessage& message, Call call, const interop::Activity& activity);
    void act_on(const StepMessage& verdict);
    void end_for(const StepMessage& verdict);
    [[nodiscard]] Seat::Progress progress(std::uint64_t frame, bool is_stepping) const;
    [[nodiscard]] std::uint64_t signature();

    void start_due_picture();
    /// The commission is made once the frame has been pinned.
    void start_picture(const std::function<Commission(std::uint64_t, const Layers&)>& commission);
    void take_outcome();
    void publish_reports();

    void fail_here(const Error& error) noexcept;
    /// For an interrupted call. The next message tells the others not to wait for its picture.
    void drop_out() noexcept;
    void end(const std::optional<Error>& error, bool is_logged);
    /// Never waits. True once the group is closed.
    bool wind_down();
    void close_by(Time deadline) noexcept;

    SharedState& shared_;
    const std::shared_ptr<Group> group_;
    const Owner owner_;
    const bool is_lockstep_;
    RankChannels channels_;
    const StepChannel& steps_ = channels_.steps();
    SharedInput input_;
    Seats seats_;
    DrawingThread drawing_;
    std::shared_ptr<void> viewer_;

    std::atomic<bool> is_open_ = true;
    std::atomic<bool> is_headless_ = true;
    std::atomic<bool> is_paused_ = false;
    std::atomic<bool> asks_for_pause_ = false;
    std::atomic<bool> has_failed_ = false;
    std::atomic<bool> is_closing_ = false;
    std::atomic<int> recordings_ = 0;

    // Only the thread that steps uses the rest. These are the same on all ranks.
    bool is_picture_due_ = false;
    bool is_frame_due_ = false;
    bool is_watched_ = false;
    /// How many messages had been posted when the last picture began, and the last frame was due.
    std::uint64_t drawn_from_ = 0;
    std::uint64_t wanted_from_ = 0;
    /// Set while a capture's successor is wanted: the last frame before it.
    std::optional<std::uint64_t> captured_frame_;

    bool is_hooked_ = false;
    bool is_inside_ = false;
    bool has_posted_end_ = false;
    bool has_dropped_out_ = false;
    /// Whether the last picture was the program's own.
    bool is_capturing_ = false;
    /// Of the layers, and the list's count of changes as of that.
    std::uint64_t signature_ = 0;
    std::optional<std::uint64_t> signed_changes_;
    /// Of the last picture, until all ranks have finished it.
    JointAnswer answer_ = nullptr;
    std::map<std::uint64_t, Report> reports_;

    RankBudget budget_;
    Time left_at_ = Time::clock::now();
    Time wanted_at_;
    Time looked_at_;
};

} // namespace transom::present
