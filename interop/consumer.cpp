// A consumer's life, and which frame it shows. consumer_lease.cpp has its leases.
#include "interop/consumer.hpp"

#include <algorithm>

namespace transom::interop {

using namespace std::chrono_literals;
using Role = Snapshot::Role;

Consumer::Consumer(std::shared_ptr<Core> core, std::uint32_t frames_in_flight, bool rereads)
    : core_(std::move(core)), embedded_(core_->gpu->is_borrowed()), rereads_(rereads),
      reader_(frames_in_flight + 1) {
    const Core::Visit visit(*core_);
    const bool streams_wait =
        core_->pacing == Pacing::lockstep && core_->transport == Transport::shared;
    progress_ = core_->guard([&] {
        return core_->reaper.manage(
            std::make_unique<Progress>(*core_->gpu, streams_wait ? core_->device.get() : nullptr));
    });
    const std::scoped_lock lock(core_->mutex);
    core_->consumers.push_back(this);
    core_->ledger.enrol(reader_);
    set_active_locked(!embedded_);
}

Consumer::~Consumer() {
    Core::Lock lock(core_->mutex);
    set_active_locked(false);
    const std::shared_ptr<Progress> progress = progress_;
    lock.unlock();
    settle(*core_, progress, submitted_);
    lock.lock();
    resign();
    core_->ledger.dismiss(reader_);
    std::erase(core_->consumers, this);
    core_->notify();
}

void Consumer::settle(Core& core, const std::shared_ptr<Progress>& progress,
                      std::uint64_t submitted) noexcept {
    if (!progress || submitted == 0) {
        return;
    }
    try {
        while (!progress->timeline.wait(submitted, 1s) ||
               (progress->for_streams && !progress->for_streams->wait(submitted, 1s))) {
        }
        return;
    } catch (const Error& error) {
        core.fail(error);
    }
    // Most drivers release a lost device's waiters themselves, and a second signal would be wrong.
    Core::Lock lock(core.mutex);
    if (progress->awaited == 0 || core.changed.wait_for(lock, 1s, [&] {
            return core.open_frames.empty() && core.has_finished(*progress);
        })) {
        return;
    }
    const std::uint64_t awaited = std::exchange(progress->awaited, 0);
    lock.unlock();
    try {
        if (awaited != 0) {
            progress->for_streams->signal(awaited);
        }
    } catch (const Error& error) {
        core.fail(error);
    }
}

Consumer::Remains Consumer::resign() noexcept {
    active_ = false;
    copies_.clear();
    return {std::move(progress_), submitted_, std::exchange(reads_, {})};
}

void Consumer::watch(const ArrayState& array) {
    if (array.core != core_) {
        throw array.error("it belongs to another bridge than this viewer's; give each bridge a "
                          "viewer of its own");
    }
    const std::scoped_lock lock(core_->mutex);
    Watch& watch = watched_[array.id];
    watch.array = &array;
    ++watch.count;
    core_->notify();
}

void Consumer::unwatch(const ArrayState& array) noexcept {
    const std::scoped_lock lock(core_->mutex);
    if (const auto found = watched_.find(array.id); --found->second.count == 0) {
        watched_.erase(found);
        forget(array.id);
        core_->notify();
    }
}

void Consumer::set_active(bool active) noexcept {
    Core::Lock lock(core_->mutex);
    set_active_locked(active && !core_->has_failed());
    if (core_->is_device_lost()) {
        const std::shared_ptr<Progress> progress = progress_;
        const std::uint64_t submitted = submitted_;
        lock.unlock();
        settle(*core_, progress, submitted);
    }
}

void Consumer::set_active_locked(bool active) {
    if (active != active_) {
        active_ = active;
        frame_ = seen_ = 0;
        was_busy_ = holds_ = false;
        core_->ledger.set_active(reader_, active);
        core_->notify();
    }
}

void Consumer::ask_for_frame() {
    const std::scoped_lock lock(core_->mutex);
    if (std::exchange(holds_, false)) {
        // What it reserved before the hold may be seconds old.
        core_->ledger.renew(reader_);
        core_->notify();
    }
}

void Consumer::enter() {
    core_->check_locked();
    if (embedded_) {
        thread_ = thread_serial();
        set_active_locked(true);
    }
}

Consumer::Moment Consumer::current() const noexcept {
    return {frame_, reader_.find(Role::shown)};
}

Consumer::Moment Consumer::next() const noexcept {
    const Ledger& ledger = core_->ledger;
    if (core_->pacing == Pacing::lockstep) {
        // A lease may run ahead of a stream that Vulkan can wait for. That wait holds the queue,
        // and with it every window, so it has to be short.
        const bool ahead = core_->transport == Transport::shared &&
                           std::ranges::all_of(core_->lanes, &Lane::is_nearly_done);
        return {ahead ? ledger.published() : ledger.finished(), nullptr};
    }
    const Snapshot* ready = ledger.ready(reader_);
    return ready != nullptr ? Moment{ready->frame, ready} : current();
}

const Version* Consumer::version(const ArrayState& array, Moment moment) const noexcept {
    if (moment.snapshot != nullptr) {
        return &core_->ledger.version(*moment.snapshot, array);
    }
    const Version* found = array.at(moment.frame);
    return found != nullptr && found->intact() ? found : nullptr;
}

bool Consumer::is_unstaged(const ArrayState& array, const Version* version) const noexcept {
    if (core_->transport != Transport::staged || version == nullptr || !version->slot) {
        return false;
    }
    const auto& storage = static_cast<const Storage&>(*version->slot);
    const std::size_t there =
        storage.mirrored_content == version->content ? storage.mirrored_bytes : 0;
    return there < array.live_bytes(*version);
}

bool Consumer::can_advance() const noexcept {
    const Moment moment = next();
    bool possible = takes_frames() && moment.frame > frame_;
    if (possible && core_->transport == Transport::staged) {
        for_each_unstaged(moment, [&](const Version&, std::size_t) { possible = false; });
    }
    return possible;
}

bool Consumer::has_news() const noexcept {
    if (frame_ > seen_ || can_advance()) {
        return true;
    }
    bool cleared = was_busy_;
    if (cleared) {
        for_each_watched([&](const ArrayState& array) {
            const Version* found = version(array, current());
            cleared = cleared && found != nullptr && !is_unstaged(array, found);
        });
    }
    return cleared;
}

void Consumer::notify() noexcept {
    if (core_->has_failed() || (waiters_ > 0 && has_news())) {
        news_.notify_all();
    }
}

void Consumer::wake() noexcept {
    const std::scoped_lock lock(core_->mutex);
    woken_ = true;
    news_.notify_all();
}

/// Learns which submissions have finished, and returns what they read.
void Consumer::collect(Core::Lock& lock, std::chrono::nanoseconds patience) {
    if (completed_ == submitted_) {
        return;
    }
    const std::shared_ptr<Progress> progress = progress_;
    const std::uint64_t oldest = completed_ + 1;
    lock.unlock();
    const std::uint64_t reached = core_->guard([&] {
        const bool any = patience == 0ns || progress->timeline.wait(oldest, patience);
        return any ? progress->timeline.value() : 0;
    });
    lock.lock();
    core_->check_locked();
    completed_ = std::clamp(reached, completed_, submitted_);
    std::erase_if(reads_, [&](const Read& read) { return read.submission <= completed_; });
    core_->ledger.collect(reader_, completed_);
    core_->notify();
}

bool Consumer::poll() {
    const Core::Visit visit(*core_);
    Core::Lock lock(core_->mutex);
    collect(lock, 0ns);
    return has_news();
}

void Consumer::sleep(Clock::time_point deadline) {
    Core::Lock lock(core_->mutex);
    news_.wait_until(lock, std::min(deadline, Clock::now() + 1h),
                     [&] { return std::exchange(woken_, false) || core_->has_failed(); });
    core_->check_locked();
}

bool Consumer::wait(Clock::time_point deadline) {
    const Core::Visit visit(*core_);
    Core::Lock lock(core_->mutex);
    enter();
    collect(lock, 0ns);
    while (!has_news()) {
        const Clock::time_point now = Clock::now();
        if (std::exchange(woken_, false) || now >= deadline) {
            return false;
        }
        // Nothing announces that Vulkan has finished a read, and the next frame may need its room.
        if (completed_ < submitted_) {
            collect(lock, std::min<Clock::duration>(deadline - now, 1ms));
            continue;
        }
        ++waiters_;
        news_.wait_until(lock, std::min(deadline, now + 1h));
        --waiters_;
        core_->check_locked();
    }
    return true;
}

} // namespace transom::interop
