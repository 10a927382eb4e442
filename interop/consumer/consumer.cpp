#include "interop/consumer/consumer.hpp"

#include <algorithm>
#include <utility>

namespace transom::interop {

using namespace std::chrono_literals;

Consumer::Consumer(std::shared_ptr<BridgeState> bridge, std::uint32_t frames_in_flight,
                   bool rereads)
    : bridge_(std::move(bridge)), cursor_(*bridge_, frames_in_flight), copies_(rereads) {
    const BridgeState::CallGuard call(*bridge_);
    if (auto timeline =
            bridge_->call_driver([&] { return bridge_->transport().make_consumer_timeline(); })) {
        submissions_ = SubmissionLog(bridge_->deletions().manage(std::move(timeline)));
    }
    const BridgeLock lock(*bridge_);
    bridge_->errors().check_consumers();
    cursor_.attach(lock, *this);
    cursor_.set_active(lock, !cursor_.is_embedded());
}

Consumer::~Consumer() {
    BridgeLock lock(*bridge_);
    deactivate(lock);
    submissions_.drain(lock, *bridge_);
    release(lock);
    cursor_.detach(lock, *this);
}

SubmissionLog Consumer::release(const BridgeLock& lock) noexcept {
    cursor_.stop(lock);
    copies_.clear(lock);
    return submissions_.take(lock);
}

void Consumer::watch(const ArrayState& array) {
    bridge_->refuse_forked();
    if (&array.bridge() != bridge_.get()) {
        throw array.error("it belongs to another bridge than this viewer's; give each bridge a "
                          "viewer of its own");
    }
    const BridgeLock lock(*bridge_);
    cursor_.watch(lock, array);
    bridge_->notify(lock);
}

void Consumer::unwatch(const ArrayState& array) noexcept {
    if (bridge_->is_inherited()) {
        return;
    }
    const BridgeLock lock(*bridge_);
    if (cursor_.unwatch(lock, array)) {
        forget(lock, array.id);
        bridge_->notify(lock);
    }
}

void Consumer::set_active(bool active) noexcept {
    BridgeLock lock(*bridge_);
    cursor_.set_active(lock, active && !bridge_->errors().have_consumers_failed());
    // Streams may be waiting for submissions that will now never finish.
    if (bridge_->errors().is_device_lost()) {
        submissions_.drain(lock, *bridge_);
    }
}

std::uint64_t Consumer::pin_last() {
    const BridgeLock lock(*bridge_);
    if (!bridge_->errors().have_consumers_failed()) {
        cursor_.pin_last(lock);
    }
    return bridge_->slots(lock).published();
}

void Consumer::ask_for_frame() {
    const BridgeLock lock(*bridge_);
    cursor_.end_hold(lock);
}

void Consumer::keep_recent(double budget) noexcept {
    const BridgeLock lock(*bridge_);
    capture_needs_.budget = budget;
}

void Consumer::count_recordings(int more) noexcept {
    const BridgeLock lock(*bridge_);
    capture_needs_.recordings += more;
}

/// What `wait` and `acquire` start with. An embedder counts as watching from its first such call.
void Consumer::begin_request(const BridgeLock& lock) {
    bridge_->errors().check_consumers();
    if (cursor_.is_embedded()) {
        cursor_.move_to_this_thread(lock);
        cursor_.set_active(lock, true);
    }
}

/// Asks Vulkan which submissions have finished. With a timeout, it first waits for the oldest.
void Consumer::read_timeline(BridgeLock& lock, std::chrono::nanoseconds timeout) {
    if (submissions_.is_idle(lock)) {
        return;
    }
    const std::shared_ptr<ConsumerTimeline> timeline = submissions_.timeline(lock);
    const std::uint64_t oldest = submissions_.finished(lock) + 1;
    lock.unlock();
    const std::uint64_t reached = bridge_->call_driver([&] {
        const bool any = timeout == 0ns || timeline->for_host.wait(oldest, timeout);
        return any ? timeline->for_host.value() : 0;
    });
    lock.lock();
    bridge_->errors().check_consumers();
    finish_reads(lock, reached);
}

void Consumer::finish_reads(const BridgeLock& lock, std::uint64_t submission) {
    submissions_.finish(lock, submission);
    cursor_.finish_reads(lock, submissions_.finished(lock));
    bridge_->notify(lock);
}

void Consumer::notify(const BridgeLock& lock) noexcept {
    if (bridge_->errors().have_consumers_failed() || (waiters_ > 0 && cursor_.has_update(lock))) {
        changed_.notify_all();
    }
}

void Consumer::wake() noexcept {
    const BridgeLock lock(*bridge_);
    is_woken_ = true;
    changed_.notify_all();
}

bool Consumer::poll() {
    const BridgeState::CallGuard call(*bridge_);
    BridgeLock lock(*bridge_);
    bridge_->errors().check_consumers();
    read_timeline(lock);
    if (bridge_->shortage().has_overwritten_for_long(lock)) {
        cursor_.reserve_overwritten(lock);
        bridge_->notify(lock);
    }
    return cursor_.has_update(lock);
}

void Consumer::sleep(Clock::time_point deadline) {
    BridgeLock lock(*bridge_);
    changed_.wait_until(lock, std::min(deadline, Clock::now() + 1h), [&] {
        return std::exchange(is_woken_, false) || bridge_->errors().have_consumers_failed();
    });
    bridge_->errors().check_consumers();
}

bool Consumer::wait(Clock::time_point deadline) {
    const BridgeState::CallGuard call(*bridge_);
    BridgeLock lock(*bridge_);
    begin_request(lock);
    read_timeline(lock);
    while (!cursor_.has_update(lock)) {
        const Clock::time_point now = Clock::now();
        if (std::exchange(is_woken_, false) || now >= deadline) {
            return false;
        }
        // The next frame may be reserved only once a submission has given its snapshot back.
        if (!submissions_.is_idle(lock)) {
            read_timeline(lock, std::min<Clock::duration>(deadline - now, 1ms));
            continue;
        }
        ++waiters_;
        changed_.wait_until(lock, std::min(deadline, now + 1h));
        --waiters_;
        bridge_->errors().check_consumers();
    }
    return true;
}

std::uint64_t Consumer::acquire(bool then_holds) {
    if (!bridge_->transport().shows_frames()) {
        throw Error("there is nothing to draw with, as " + bridge_->transport().reason());
    }
    const BridgeState::CallGuard call(*bridge_);
    BridgeLock lock(*bridge_);
    begin_request(lock);
    read_timeline(lock);
    if (cursor_.has_lease(lock)) {
        throw Error("a lease is open already; submit it or drop it before the next acquire");
    }
    const std::uint64_t frame = cursor_.open_lease(lock, then_holds);
    try {
        cursor_.list_lease(lock, [&](const ArrayState& array, const Version* version) {
            lease_.add_array(lock, array, version, copies_);
        });
        lease_.prepare_submission(lock, *bridge_, frame, submissions_);
        bridge_->notify(lock);
        lock.unlock();
        lease_.make_missing_copies([&](std::uint64_t array, const Storage& storage) {
            auto copy = bridge_->call_driver([&] { return make_device_copy(*bridge_, storage); });
            copies_.store(BridgeLock(*bridge_), array, copy);
            return copy;
        });
        lease_.seal(bridge_->gpu()->queue_family());
    } catch (...) {
        lock.unlock_if_held();
        end_lease(false);
        throw;
    }
    return frame;
}

vulkan::Leased Consumer::get(const ArrayState& array) const {
    if (&array.bridge() != bridge_.get()) {
        throw array.error("it belongs to another bridge than this lease; acquire from its own");
    }
    if (const vulkan::Leased* leased = lease_.find(array.id)) {
        return *leased;
    }
    // The array is not watched, or is newer than the lease.
    const BridgeLock lock(*bridge_);
    return LeaseResources::describe(lock, array, array.at(0));
}

void Consumer::end_lease(bool submitted) noexcept {
    const BridgeLock lock(*bridge_);
    if (submitted) {
        cursor_.note_submission(lock, submissions_.add_submission(lock));
        bridge_->count_copied(lease_.note_submission(lock, submissions_));
    }
    lease_.end(lock);
    cursor_.close_lease(lock);
    bridge_->notify(lock);
}

} // namespace transom::interop
