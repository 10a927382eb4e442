#include "interop/bridge/stream_trackers.hpp"

#include "interop/bridge/bridge_state.hpp"

#include <algorithm>
#include <utility>

namespace transom::interop {
namespace {

/// Past this many trackers, a new stream takes over an idle one.
constexpr std::size_t trackers_kept = 8;

} // namespace

StreamTracker& StreamTrackers::acquire(BridgeLock& lock, BridgeState& bridge,
                                       const StreamTracker::Key& key) {
    StreamTracker* tracker = find(lock, key);
    if (tracker == nullptr) {
        lock.unlock();
        auto made =
            bridge.call_driver([&] { return std::make_unique<StreamTracker>(bridge, key); });
        lock.lock();
        made->index_ = trackers_.size();
        try {
            tracker = trackers_.emplace_back(std::move(made)).get();
        } catch (...) {
            lock.unlock(); // Destroying `made` takes the mutex.
            throw;
        }
    }
    retain(lock, *tracker);
    return *tracker;
}

StreamTracker* StreamTrackers::find(const BridgeLock& lock,
                                    const StreamTracker::Key& key) noexcept {
    StreamTracker* idle = nullptr;
    for (const auto& tracker : trackers_) {
        if (tracker->key_ == key) {
            return tracker.get();
        }
        if (idle == nullptr && tracker->users_ == 0 && tracker->is_idle(lock)) {
            idle = tracker.get();
        }
    }
    if (idle == nullptr || trackers_.size() < trackers_kept) {
        return nullptr;
    }
    idle->key_ = key;
    return idle;
}

void StreamTrackers::clear(BridgeLock& lock) noexcept {
    std::vector<std::unique_ptr<StreamTracker>> idle = std::exchange(trackers_, {});
    lock.unlock();
    idle.clear();
    lock.lock();
}

std::uint64_t StreamTrackers::last_finished_frame(const BridgeLock& lock,
                                                  std::uint64_t published) const noexcept {
    std::uint64_t finished = published;
    for (const auto& tracker : trackers_) {
        if (const auto frame = tracker->first_unfinished_frame(lock)) {
            finished = std::min(finished, *frame - 1);
        }
    }
    return finished;
}

bool StreamTrackers::are_idle(const BridgeLock& lock) const noexcept {
    return std::ranges::all_of(trackers_, [&](const auto& each) { return each->is_idle(lock); });
}

bool StreamTrackers::are_nearly_done(const BridgeLock& lock) const noexcept {
    return std::ranges::all_of(trackers_,
                               [&](const auto& each) { return each->is_nearly_done(lock); });
}

Seconds StreamTrackers::busy_time(const BridgeLock& lock,
                                  StreamTracker::Clock::time_point now) const noexcept {
    Seconds total = {};
    for (const auto& tracker : trackers_) {
        total += tracker->busy_time(lock, now);
    }
    return total;
}

void StreamTrackers::append_waits(const BridgeLock& lock, bool unfinished,
                                  std::vector<VkSemaphoreSubmitInfo>& waits) const {
    for (const auto& tracker : trackers_) {
        if (const auto wait = tracker->wait_info(lock, unfinished)) {
            waits.push_back(*wait);
        }
    }
}

bool StreamTrackers::have_finished(const BridgeLock& lock,
                                   const Resource& resource) const noexcept {
    const auto uses = resource.last_uses(lock);
    // A resource can outlive the trackers, which were idle when they were cleared.
    for (std::size_t index = 0; index < std::min(trackers_.size(), uses.size()); ++index) {
        if (!trackers_[index]->has_finished(lock, uses[index])) {
            return false;
        }
    }
    return true;
}

void StreamTrackers::note_use_by_all(const BridgeLock& lock, Resource& resource) const {
    for (const auto& tracker : trackers_) {
        resource.note_use(lock, tracker->index(), tracker->last_step(lock));
    }
}

} // namespace transom::interop
