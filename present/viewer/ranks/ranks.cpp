#include "present/viewer/ranks/ranks.hpp"

#include "present/viewer/shared_state.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

using namespace std::chrono_literals;

/// How old the last frame may get while no picture needs one, as on one rank.
constexpr auto between_recent_frames = 250ms;
constexpr auto between_looks_at_input = 2ms;
constexpr auto between_held_messages = 10ms;
constexpr auto between_drawing_messages = 250ms;
/// A rank that leaves alone, as after an exception, must get to the call that aborts the job.
constexpr auto closing_patience = 5s;
/// For the drawing thread. A shorter one is of use only to move data along.
constexpr auto shortest_useful_wait = 1ms;
constexpr double most_joint_pixels = 8192.0 * 8192;

} // namespace

/// One of the program's collective calls. A signal handler that runs during a wait may make
/// another.
class Ranks::Entry {
public:
    explicit Entry(Ranks& ranks) : ranks_(ranks) {
        if (!ranks.group_->is_own_thread() || ranks.is_inside_) {
            throw Error("this viewer spans ranks; make its collective calls one at a time, on the "
                        "thread that made it");
        }
        ranks.is_inside_ = true;
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() {
        ranks_.is_inside_ = false;
        ranks_.left_at_ = Time::clock::now();
    }

private:
    Ranks& ranks_;
};

Ranks::Ranks(SharedState& shared, std::shared_ptr<Group> group, Owner owner)
    : shared_(shared), group_(std::move(group)), owner_(std::move(owner)),
      is_lockstep_(shared.subscription.pacing() == Pacing::lockstep),
      channels_(
          *group_,
          [this](const Error& error) {
              is_picture_due_ = false;
              end(error, true);
          },
          [this](const Error& error) {
              has_dropped_out_ = true;
              fail_here(error);
          }),
      input_(shared.viewports, shared.controls),
      drawing_(shared.subscription, channels_.pictures()),
      budget_(shared.budget, shared.subscription.activity().budgeted_copying) {}

Ranks::~Ranks() {
    if (is_hooked_) {
        shared_.subscription.set_step_hook(nullptr);
    }
}

void Ranks::hook_in(const std::weak_ptr<void>& viewer) {
    is_hooked_ = shared_.subscription.set_step_hook(
        std::make_shared<const interop::StepHook>([this, viewer] {
            const std::shared_ptr<void> kept = viewer.lock();
            return kept ? begin_step() : std::nullopt;
        }));
    if (!is_hooked_) {
        throw Error("this bridge has a viewer that spans ranks already; close that, or add its "
                    "layers as more panels");
    }
}

void Ranks::start(std::shared_ptr<void> viewer) {
    viewer_ = std::move(viewer);
    group_->on_ending([this] {
        const std::shared_ptr<void> kept = viewer_;
        close_by(Time::max());
    });
    const Entry entry(*this);
    captured_frame_ = shared_.subscription.last_published();
    settle(Call::draw);
}

// ---- Steps ----

std::optional<interop::Purpose> Ranks::begin_step() {
    const auto unseen = is_lockstep_ ? std::optional(interop::Purpose::capturing) : std::nullopt;
    if (!group_->is_own_thread()) {
        if (!is_closing_) {
            fail_here(Error("it spans ranks, and a frame has begun on another thread; call "
                            "wants_frame and begin_frame on the thread that made the viewer"));
        }
        return unseen;
    }
    if (is_inside_) {
        return unseen;
    }
    const Entry entry(*this);
    if (!is_over()) {
        const std::optional<interop::Purpose> purpose = step();
        if (!steps_.has_ended()) {
            return purpose;
        }
    }
    wind_down();
    return unseen;
}

std::optional<interop::Purpose> Ranks::step() {
    const Time entered = Time::clock::now();
    channels_.advance();
    post(Call::step);
    take_verdicts(StepChannel::lag);
    const bool is_held = is_paused_ || (is_lockstep_ && is_watched_);
    if (is_held) {
        hold(Call::pause);
    } else {
        linger(entered);
    }
    if (captured_frame_ != shared_.subscription.last_published()) {
        captured_frame_.reset();
    }
    const bool is_due = std::exchange(is_frame_due_, false) || is_picture_due_;
    if (is_due) {
        wanted_from_ = steps_.posted();
        wanted_at_ = entered;
    }
    if (is_held || is_lockstep_ || captured_frame_ || recordings_ > 0) {
        return interop::Purpose::capturing;
    }
    return is_due ? std::optional(interop::Purpose::watching) : std::nullopt;
}

void Ranks::linger(Time entered) {
    if (!drawing_.is_busy()) {
        return;
    }
    const Time start = Time::clock::now();
    const auto allowed = std::chrono::floor<Time::duration>(budget_.allowance(entered - left_at_));
    wait_until(
        [&] {
            return !drawing_.is_busy() ||
                   (allowed < shortest_useful_wait && !channels_.pictures().is_under_way());
        },
        start + allowed);
    const Seconds cost = Time::clock::now() - start;
    budget_.charge(cost);
    shared_.subscription.add_cost(cost);
}

void Ranks::hold(Call call) {
    while (!is_over()) {
        const StepMessage verdict = meet(call);
        if (is_lockstep_ && is_watched_ && !is_over()) {
            is_picture_due_ = true;
            start_due_picture();
            settle(Call::draw);
        }
        if (verdict.holds == 0 || is_over()) {
            break;
        }
        start_due_picture();
        if (rank() == 0) {
            wait_until([] { return false; }, Time::clock::now() + between_held_messages);
        }
    }
    // The time in here is no step's.
    shared_.subscription.request_frames();
}

StepMessage Ranks::meet(Call call, bool refuses) {
    if (is_over()) {
        return {};
    }
    try {
        post(call, refuses);
        return take_verdicts(0);
    } catch (...) {
        // The other ranks may start a picture on this verdict.
        if (call == Call::capture || is_lockstep_) {
            drop_out();
        }
        throw;
    }
}

void Ranks::check_not_ended() const {
    if (is_over()) {
        shared_.lifetime.check_can_draw();
        throw Error("the viewer spans ranks, and has been closed; take each picture on every rank, "
                    "before any closes it and before MPI_Finalize");
    }
}

void Ranks::settle(Call call) {
    try {
        StepMessage verdict;
        // It goes on posting while it draws, so as to hear of a rank that has dropped out.
        do {
            wait_until([&] { return !drawing_.is_busy(); },
                       Time::clock::now() + between_drawing_messages);
            verdict = meet(call);
        } while (!is_over() &&
                 (verdict.is_drawing != 0 || verdict.news_bytes != 0 || is_picture_due_));
    } catch (...) {
        // The program has interrupted it, and other ranks may have got further.
        drop_out();
        throw;
    }
    publish_reports();
}

void Ranks::wait_until(const std::function<bool()>& is_done, Time deadline) {
    channels_.advance_until(is_done, deadline, [this] { shared_.subscription.keep_waiting(); });
}

StepMessage Ranks::take_verdicts(std::uint64_t left) {
    StepMessage last;
    while (!steps_.has_ended() && steps_.posted() - steps_.taken() > left) {
        wait_until([&] { return steps_.has_verdict() || steps_.has_ended(); });
        if (const std::optional<StepMessage> verdict = channels_.take()) {
            last = *verdict;
            act_on(last);
        }
    }
    return last;
}

// ---- Messages ----

std::uint64_t Ranks::signature() {
    if (const std::uint64_t changes = shared_.layers.changes(); signed_changes_ != changes) {
        Layers layers = shared_.layers.snapshot();
        signed_changes_ = changes;
        signature_ = signature_of(layers);
        drawing_.keep_only(std::move(layers));
    }
    return signature_;
}

Seat::Progress Ranks::progress(std::uint64_t frame, bool is_stepping) const {
    return {frame, is_stepping, is_lockstep_, Time::clock::now()};
}

void Ranks::post(Call call, bool refuses) {
    // An interrupted call may have left more.
    take_verdicts(StepChannel::lag);
    if (steps_.has_ended()) {
        return;
    }
    start_due_picture();
    const bool is_drawing = drawing_.is_busy();
    take_outcome();
    interop::Subscription& subscription = shared_.subscription;
    const interop::Activity activity = subscription.activity();
    // Rank 0 also shows the pictures, and encodes them.
    budget_.charge(seats_.take_cost());
    const bool has_failed =
        has_failed_ || (!subscription.bridge_closed() &&
                        (shared_.lifetime.has_ended() || subscription.has_ended()));
    StepMessage message = {.call = {static_cast<std::uint64_t>(call), rank()},
                           .frames = {subscription.last_published(), rank()},
                           .layers = {signature(), rank()},
                           .is_stepping = call == Call::step,
                           .ends = call == Call::close,
                           .failed_rank = word_of_rank(rank(), has_failed),
                           .breaks_off = has_dropped_out_,
                           .refusing_rank = word_of_rank(rank(), refuses),
                           .is_drawing = is_drawing,
                           .is_in_debt = budget_.is_in_debt(
                               Time::clock::now(), call == Call::pause || call == Call::wait,
                               activity.budgeted_copying),
                           .asks_for_pause = asks_for_pause_.exchange(false)};
    if (rank() == 0) {
        speak_for_root(message, call, activity);
    } else {
        message.news.fill(no_word);
    }
    channels_.post(message);
}

void Ranks::speak_for_root(StepMessage& message, Call call, const interop::Activity& activity) {
    const Seat::Progress now = progress(shared_.subscription.last_published(), call == Call::step);
    const std::optional<double> share = seats_.wants_picture(now);
    message.wants_picture = share.has_value();
    message.wants_frame = call == Call::step && now.now >= wanted_at_ + between_recent_frames;
    message.share = std::llround(1e6 * share.value_or(shared_.budget));
    message.is_paused = activity.is_paused;
    if (call == Call::pause) {
        message.holds = !shared_.subscription.try_to_pass();
    } else if (call == Call::wait) {
        message.holds = owner_.keep_showing() && shared_.lifetime.is_open();
    }
    // After `holds`, so that a wait which ends has seen the closing.
    message.is_closed = !shared_.lifetime.is_open();
    message.is_headless = owner_.is_headless();
    const bool looks = call != Call::step || now.now >= looked_at_ + between_looks_at_input;
    looked_at_ = looks ? now.now : looked_at_;
    input_.write_news(message, looks);
}

void Ranks::act_on(const StepMessage& verdict) {
    if (steps_.has_ended()) {
        end_for(verdict);
        return;
    }
    input_.read_news(verdict);
    budget_.set_share(static_cast<double>(verdict.share) / 1e6);
    is_open_ = is_open_ && verdict.is_closed == 0;
    is_headless_ = verdict.is_headless != 0;
    is_paused_ = verdict.is_paused != 0 || verdict.asks_for_pause != 0;
    if (rank() == 0 && verdict.asks_for_pause != 0 && verdict.is_paused == 0) {
        shared_.lifetime.pause(true, Lifetime::By::program);
        shared_.widgets_changed.raise();
    }
    // No other picture may start in the middle of a capture.
    if (static_cast<Call>(verdict.call.values().first) > Call::wait) {
        return;
    }
    is_watched_ = verdict.wants_picture != 0;
    // What a rank said before the last picture began tells nothing of that.
    const bool are_idle =
        steps_.taken() > drawn_from_ && !is_picture_due_ && verdict.is_drawing == 0;
    if (are_idle) {
        publish_reports();
    }
    if (verdict.is_in_debt == 0 && !is_lockstep_) {
        is_picture_due_ = is_picture_due_ || (are_idle && is_watched_);
        is_frame_due_ =
            is_frame_due_ || (verdict.wants_frame != 0 && steps_.taken() > wanted_from_);
    }
}

void Ranks::end_for(const StepMessage& verdict) {
    if (verdict.breaks_off != 0) {
        channels_.pictures().break_off();
        is_picture_due_ = false;
    }
    if (const std::optional<Discord> discord =
            discord_in(verdict, rank(), shared_.layers.snapshot())) {
        end(discord->error, rank() == 0 || rank() == discord->rank);
    } else {
        end(std::nullopt, false);
    }
}

// ---- Pictures ----

void Ranks::start_picture(
    const std::function<Commission(std::uint64_t, const Layers&)>& commission) {
    take_outcome();
    is_capturing_ = false;
    JointDrawer::Task task = {drawing_.pin(), shared_.layers.snapshot(), {}};
    if (rank() == 0) {
        task.commission = commission(task.frame, task.layers);
    }
    drawn_from_ = steps_.posted();
    drawing_.start(std::move(task));
}

void Ranks::start_due_picture() {
    if (std::exchange(is_picture_due_, false)) {
        start_picture([&](std::uint64_t frame, const Layers& layers) {
            return seats_.commission(progress(frame, false), layers);
        });
    }
}

void Ranks::take_outcome() {
    if (std::optional<JointDrawer::Outcome> outcome = drawing_.take_outcome()) {
        // The program's own pictures are outside the budget.
        if (!is_capturing_) {
            budget_.charge_picture(outcome->cost);
        }
        answer_ = is_capturing_ ? std::move(outcome->answer) : nullptr;
        reports_ = std::move(outcome->reports);
        if (outcome->failure) {
            has_dropped_out_ = has_dropped_out_ || outcome->has_dropped_out;
            fail_here(*outcome->failure);
        }
    }
}

void Ranks::publish_reports() {
    for (const auto& [id, report] : std::exchange(reports_, {})) {
        if (const std::shared_ptr<const LayerInstance> layer = shared_.layers.find(id)) {
            // Only rank 0 logs.
            layer->take_joint_report(report, rank() == 0);
        }
    }
}

std::shared_ptr<const JointPicture> Ranks::capture(VkExtent2D size, bool is_transparent) {
    const Entry entry(*this);
    const bool is_too_large = rank() == 0 && size_of(size).x * size_of(size).y > most_joint_pixels;
    const StepMessage verdict = meet(Call::capture, is_too_large);
    check_not_ended();
    if (verdict.refusing_rank != 0) {
        throw Error(
            "a picture of several ranks can have 8192 x 8192 pixels; ask for a smaller one");
    }
    if (verdict.is_drawing != 0 || is_picture_due_) {
        settle(Call::capture);
        check_not_ended();
    }
    start_picture([&](std::uint64_t, const Layers& layers) {
        return shared_.seat->commission_capture(size, is_transparent, layers);
    });
    is_capturing_ = true;
    settle(Call::capture);
    check_not_ended();
    captured_frame_ = shared_.subscription.last_published();
    shared_.subscription.request_frames();
    return picture_in(std::exchange(answer_, nullptr));
}

void Ranks::share_failure(Call call, const char* what, const std::function<void()>& work) {
    std::exception_ptr error;
    try {
        work();
    } catch (...) {
        error = std::current_exception();
    }
    const Entry entry(*this);
    const std::optional<int> refusing = rank_of_word(meet(call, error != nullptr).refusing_rank);
    if (error) {
        std::rethrow_exception(error);
    }
    check_not_ended();
    if (refusing) {
        throw Error(fmt::format("rank {} cannot {}; its error says why", *refusing, what));
    }
}

void Ranks::wait() {
    const Entry entry(*this);
    hold(Call::wait);
    shared_.lifetime.check();
}

// ---- Ending ----

void Ranks::fail_here(const Error& error) noexcept {
    if (!has_failed_.exchange(true)) {
        shared_.lifetime.fail(error);
    }
}

void Ranks::drop_out() noexcept {
    is_closing_ = has_dropped_out_ = true;
    is_open_ = false;
    drawing_.cancel();
}

void Ranks::end(const std::optional<Error>& error, bool is_logged) {
    // A rank that has failed by itself knows better why.
    if (error && !shared_.lifetime.has_ended() && !has_failed_.exchange(true)) {
        shared_.lifetime.fail(*error, is_logged);
    }
    is_open_ = is_paused_ = false;
    drawing_.cancel();
    seats_.dismiss();
    shared_.subscription.keep_recent(0);
    owner_.close();
}

bool Ranks::wind_down() {
    if (group_->is_closed()) {
        return true;
    }
    channels_.advance();
    while (!steps_.has_ended()) {
        if (!has_posted_end_ && steps_.posted() - steps_.taken() <= StepChannel::lag) {
            has_posted_end_ = true;
            post(Call::close);
        } else if (steps_.has_verdict()) {
            take_verdicts(steps_.posted() - steps_.taken() - 1);
        } else {
            return false;
        }
    }
    // The ranks that were stepping have started it.
    start_due_picture();
    if (!steps_.is_quiet() || drawing_.is_busy()) {
        return false;
    }
    drawing_.keep_only({});
    if (std::exchange(is_hooked_, false)) {
        shared_.subscription.set_step_hook(nullptr);
    }
    group_->close();
    viewer_.reset();
    return true;
}

// NOLINTNEXTLINE(bugprone-exception-escape): it checks first what an Entry throws for
void Ranks::close_by(Time deadline) noexcept {
    is_closing_ = true;
    is_open_ = false;
    drawing_.cancel();
    if (group_->is_own_thread() && !is_inside_) {
        const Entry entry(*this);
        channels_.advance_until([&] { return wind_down(); }, deadline);
    }
}

void Ranks::close() noexcept {
    // After one wait in vain, another is of no use.
    close_by(Time::clock::now() + (is_closing_ ? 0s : closing_patience));
}

} // namespace transom::present
