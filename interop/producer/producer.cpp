#include "interop/producer/producer.hpp"

#include "base/profiler.hpp"
#include "compute/runtime.hpp"
#include "interop/bridge/frame_cursor.hpp"
#include "interop/producer/stream_checks.hpp"
#include "interop/producer/transaction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace transom::interop {
namespace {

/// One call's use of a stream's tracker, which keeps that from serving another stream.
class StreamUse {
public:
    StreamUse(BridgeLock& lock, BridgeState& bridge, const StreamTracker::Key& key)
        : lock_(lock), tracker_(bridge.streams().acquire(lock, bridge, key)) {}
    StreamUse(const StreamUse&) = delete;
    StreamUse& operator=(const StreamUse&) = delete;
    ~StreamUse() {
        // An exception can have left the mutex unlocked.
        if (!lock_.owns_lock()) {
            lock_.lock();
        }
        StreamTrackers::release(lock_, tracker_);
    }

    [[nodiscard]] StreamTracker& tracker() const noexcept { return tracker_; }

private:
    BridgeLock& lock_;
    StreamTracker& tracker_;
};

} // namespace

Producer::Producer(std::shared_ptr<BridgeState> bridge)
    : bridge_(std::move(bridge)), requests_(*bridge_) {}

Producer::~Producer() = default;

StreamTracker::Key Producer::identify(Stream stream, bool is_own) const {
    check_stream(*bridge_, stream, is_own);
    StreamTracker::Key key = {.stream = compute::handle_of(stream)};
    if (bridge_->device().info().is_cpu || compute::is_per_thread(key.stream)) {
        key.thread = base::thread_serial();
    }
    key.id = bridge_->call_driver([&] { return bridge_->device().stream_id(key.stream); });
    return key;
}

/// Makes the records of a tracker, unless it has been seen before.
void Producer::add_stream(const BridgeLock& lock, const StreamTracker& stream) {
    requests_.add_stream(lock, stream);
    if (stream.index() >= step_starts_.size()) {
        step_starts_.resize(stream.index() + 1);
    }
}

std::shared_ptr<const StepHook> Producer::hook_for(const FrameOptions* options) {
    if (!has_hook_) {
        return nullptr;
    }
    const BridgeLock lock(*bridge_);
    const bool was_asked = std::exchange(was_hook_asked_, options == nullptr);
    const bool continues =
        options != nullptr && (was_asked || options->continues_step ||
                               bridge_->open_frames(lock).has_one_on_this_thread());
    return continues ? nullptr : hook_;
}

bool Producer::set_step_hook(std::shared_ptr<const StepHook> hook) noexcept {
    const BridgeLock lock(*bridge_);
    if (hook && hook_) {
        return false;
    }
    hook_.swap(hook);
    has_hook_ = hook_ != nullptr;
    was_hook_asked_ = false;
    return true;
}

bool Producer::wants_frame(Stream stream, bool is_own) {
    bridge_->refuse_forked();
    const base::ProfilerRange range("transom: wants_frame");
    const std::shared_ptr<const StepHook> hook = hook_for(nullptr);
    const std::optional<Purpose> agreed = hook ? (*hook)() : std::nullopt;
    if (!bridge_->transport().shows_frames()) {
        pass_step_unseen(stream, is_own);
        return false;
    }
    const BridgeState::CallGuard call(*bridge_);
    const StreamTracker::Key key = identify(stream, is_own);
    BridgeLock lock(*bridge_);
    const StreamUse use(lock, *bridge_, key);
    StreamTracker& tracker = use.tracker();
    add_stream(lock, tracker);
    // It is looked up each time, since another stream can grow the vector during a wait.
    const auto start = [&]() -> StepStart& { return step_starts_[tracker.index()]; };

    // If no frame has ended a step since the last call, this call does, or a program that seldom
    // publishes could run ahead without limit.
    const bool ends_step = start().last_step == tracker.last_step(lock);
    if (ends_step) {
        const auto order = enqueue_step(lock, tracker);
        tracker.add_step(lock, 0);
    }
    start().last_step = tracker.last_step(lock);
    tracker.set_purpose(lock, Purpose::simulation);
    await_stream(lock, tracker);
    const bool was_paused = pause_gate_.is_paused();
    await_pause_gate(lock);
    start().was_asked = true;
    bridge_->costs(lock).note_step();
    if (bridge_->pacing() == Pacing::lockstep) {
        return !hook || agreed;
    }
    if (!hook && (was_paused || pause_gate_.is_paused())) {
        return true;
    }

    const std::optional<Purpose> purpose =
        hook ? agreed : requests_.purpose_of_frame(lock, tracker);
    if (!purpose) {
        return false;
    }
    // The frame's cost is timed from the end of a step, so one has to end here.
    if (!ends_step) {
        const auto order = enqueue_step(lock, tracker);
        tracker.add_mark(lock);
        start().last_step = tracker.last_step(lock);
    }
    requests_.note_wanted(lock, tracker);
    tracker.set_purpose(lock, *purpose);
    return true;
}

/// All that `wants_frame` does with viewing off. No picture can fall behind, so it neither marks
/// the stream nor waits for it. No frame need follow, so it uses up a single step itself.
void Producer::pass_step_unseen(Stream stream, bool is_own) {
    const BridgeState::CallGuard call(*bridge_);
    check_stream(*bridge_, stream, is_own);
    BridgeLock lock(*bridge_);
    await_pause_gate(lock);
    bridge_->costs(lock).note_untimed_step();
    pause_gate_.pass_and_prepay(base::thread_serial());
}

std::unique_lock<std::mutex> Producer::enqueue_step(BridgeLock& lock, StreamTracker& stream) const {
    lock.unlock();
    auto order = bridge_->call_driver([&] { return stream.enqueue_step(false); });
    lock.lock();
    return order;
}

Transaction& Producer::begin_frame(Stream stream, bool is_own, const FrameOptions& options) {
    // A forked child must not enter a profiler, whose locks may have been held at the fork.
    bridge_->refuse_forked();
    base::ProfilerRange waiting("transom: begin_frame");
    if (const std::shared_ptr<const StepHook> hook = hook_for(&options)) {
        (*hook)();
    }
    Transaction& opened = open_transaction(stream, is_own, options);
    waiting.end();
    opened.begin_profiler_range();
    return opened;
}

Transaction& Producer::open_transaction(Stream stream, bool is_own, const FrameOptions& options) {
    const BridgeState::CallGuard call(*bridge_);
    const StreamTracker::Key key = identify(stream, is_own);
    BridgeLock lock(*bridge_);
    const StreamUse use(lock, *bridge_, key);
    StreamTracker& tracker = use.tracker();
    add_stream(lock, tracker);
    await_frame_start(lock, tracker, options);

    if (spare_transactions_.empty()) {
        spare_transactions_.push_back(std::make_unique<Transaction>());
    }
    // Ending a frame cannot fail, so the room that `recycle` needs is found here.
    spare_transactions_.reserve(spare_transactions_.size() + bridge_->open_frames(lock).size());
    spare_transactions_.back()->open(lock, shared_from_this(), tracker, requests_);
    Transaction& opened = *spare_transactions_.back().release();
    spare_transactions_.pop_back();
    return opened;
}

void Producer::recycle(Transaction& ended) noexcept {
    {
        const BridgeLock lock(*bridge_);
        ended.close(lock);
        spare_transactions_.emplace_back(&ended);
        bridge_->notify_waiters(lock);
    }
    bridge_->close_if_asked();
}

void Producer::await_frame_start(BridgeLock& lock, StreamTracker& stream,
                                 const FrameOptions& options) {
    bridge_->step_marks(lock).note_begin(bridge_->slots(lock).published(), options.continues_step,
                                         base::thread_serial());
    const bool was_asked = std::exchange(step_starts_[stream.index()].was_asked, false);
    if (!options.continues_step) {
        if (!was_asked) {
            stream.set_purpose(lock, Purpose::simulation);
            bridge_->costs(lock).note_step();
        }
        await_stream(lock, stream);
        // A thread that has a frame open is in the middle of its step.
        if (!hook_ && pause_gate_.is_paused() && !pause_gate_.take_prepaid(base::thread_serial()) &&
            !bridge_->open_frames(lock).has_one_on_this_thread()) {
            stream.set_purpose(lock, Purpose::simulation); // The pause is no cost of watching.
            await_pause_gate(lock);
            pause_gate_.pass();
        }
    }
    if (bridge_->pacing() == Pacing::lockstep) {
        await_lockstep(lock);
    }
}

void Producer::await_stream(BridgeLock& lock, const StreamTracker& stream) const {
    bridge_->wait_interruptibly(lock, WaitAccount::stream,
                                [&] { return !stream.is_far_ahead(lock); });
}

void Producer::await_pause_gate(BridgeLock& lock) const {
    if (hook_) {
        return;
    }
    if (pause_gate_.is_paused()) {
        bridge_->costs(lock).skip_step();
    }
    bridge_->wait_interruptibly(lock, WaitAccount::none, [&] { return pause_gate_.is_open(); });
}

void Producer::await_lockstep(BridgeLock& lock) const {
    if (bridge_->open_frames(lock).has_one_on_this_thread()) {
        throw Error("under lockstep one frame is open at a time; publish or drop the open one");
    }
    bridge_->wait_interruptibly(lock, WaitAccount::consumer, [&] {
        bool may_begin = bridge_->open_frames(lock).admits_lockstep_frame();
        for (const AttachedConsumer* consumer : bridge_->consumers(lock)) {
            const FrameCursor& cursor = consumer->cursor();
            if (cursor.is_behind(lock) && cursor.is_on_this_thread(lock)) {
                throw Error(fmt::format(
                    "under lockstep frame {} must be drawn before the next begins, and this thread "
                    "is the one that draws; call vulkan::wait, then submit a lease",
                    bridge_->slots(lock).published()));
            }
            may_begin = may_begin && !cursor.is_behind(lock);
        }
        return may_begin;
    });
}

void Producer::set_pausing(PauseGate::Holder& holder, bool is_pausing) noexcept {
    const BridgeLock lock(*bridge_);
    pause_gate_.set_pausing(holder, is_pausing);
    bridge_->notify_waiters(lock);
}

void Producer::allow_step(const PauseGate::Holder& holder) noexcept {
    const BridgeLock lock(*bridge_);
    pause_gate_.allow_step(holder);
    bridge_->notify_waiters(lock);
}

bool Producer::is_pausing(const PauseGate::Holder& holder) const noexcept {
    const BridgeLock lock(*bridge_);
    return PauseGate::is_pausing(holder);
}

bool Producer::try_to_pass() noexcept {
    const BridgeLock lock(*bridge_);
    const bool is_open = pause_gate_.is_open();
    pause_gate_.pass();
    return is_open;
}

void Producer::request_frames() noexcept {
    const BridgeLock lock(*bridge_);
    requests_.request(lock);
    bridge_->costs(lock).skip_step();
}

Activity Producer::activity() const noexcept {
    const BridgeLock lock(*bridge_);
    const auto now = BridgeState::Clock::now();
    Activity activity = {.streaming = bridge_->streams().busy_time(lock, now),
                         .is_paused = pause_gate_.is_paused()};
    bridge_->costs(lock).report(activity, now);
    for (const AttachedConsumer* consumer : bridge_->consumers(lock)) {
        activity.active_consumers += consumer->cursor().is_active(lock) ? 1 : 0;
    }
    return activity;
}

} // namespace transom::interop
