#include "interop/bridge/shortage.hpp"

#include "base/log.hpp"
#include "interop/bridge/array_state.hpp"
#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/frame_cursor.hpp"
#include "interop/bridge/submission_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace transom::interop {
namespace {

/// How many dropped slots may await their streams before a new allocation waits for them.
constexpr std::size_t longest_backlog = 64;
constexpr std::chrono::seconds shortest_backoff{1};
constexpr std::chrono::seconds longest_backoff{8};
constexpr std::chrono::milliseconds longest_grace{160};
constexpr std::chrono::milliseconds least_between_yields{100};
/// After a wait for consumers, producers run for this many times as long before they yield.
constexpr int runs_per_wait = 19;
constexpr std::chrono::milliseconds long_overwrite{250};

} // namespace

void Backoff::extend() noexcept {
    interval_ = std::clamp<Clock::duration>(2 * interval_, shortest_backoff, longest_backoff);
    due_ = Clock::now() + interval_;
}

std::shared_ptr<Storage> Shortage::make_slot(BridgeLock& lock, const ArrayState& array,
                                             std::size_t bytes) {
    return allocate(lock, array, bytes, Effort::insist);
}

std::shared_ptr<Storage> Shortage::allocate(BridgeLock& lock, const ArrayState& array,
                                            std::size_t bytes, Effort effort) {
    const ErrorState& errors = bridge_.errors();
    DeletionQueue& deletions = bridge_.deletions();
    const auto take_from_consumers = [&] {
        lock.lock();
        const bool any = free_spare_slots(lock, 1);
        lock.unlock();
        deletions.drain();
        return any;
    };
    lock.unlock();
    deletions.drain(longest_backlog);
    std::size_t wanted = array.preferred_capacity(bytes);
    bool may_take = effort == Effort::insist;
    while (true) {
        const bool had_consumers = !errors.have_consumers_failed();
        const std::uint64_t held = bridge_.bytes_allocated();
        try {
            std::shared_ptr<Storage> made = array.allocate_slot(wanted);
            lock.lock();
            return made;
        } catch (const Error& problem) {
            errors.check();
            // The deletion queue may have finished just after the driver refused.
            const bool has_freed =
                effort != Effort::ask && (deletions.drain() || bridge_.bytes_allocated() < held);
            // A slot may need less once nothing will be drawn: under `staged`, no mirror.
            const bool needs_less_now = had_consumers && errors.have_consumers_failed();
            if (std::exchange(wanted, bytes) != bytes || has_freed || needs_less_now ||
                (std::exchange(may_take, false) && take_from_consumers())) {
                continue;
            }
            lock.lock();
            if (effort != Effort::insist) {
                return nullptr;
            }
            // Freeing the other arrays' slots was of no use, so they may have them back at once.
            for (ArrayHistory* other : bridge_.slots(lock).arrays()) {
                ArrayState::of(*other).backoff(lock).make_due();
            }
            throw array.error(fmt::format(
                "no room for {}, beside the {} that the bridge holds: {}; drop other arrays, or "
                "use a smaller shape or a narrower type",
                describe_bytes(bytes), describe_bytes(bridge_.bytes_allocated()), problem.what()));
        }
    }
}

std::shared_ptr<Storage> Shortage::claim(BridgeLock& lock, ArrayState& array, std::size_t bytes,
                                         bool in_place) {
    SlotTable& slots = bridge_.slots(lock);
    const auto find_victim = [&] {
        return storage_of(slots.find_victim(array, bytes, in_place, own_reader(lock)));
    };
    std::shared_ptr<Storage> made;
    if (const Storage* victim = find_victim().get()) {
        made = try_spare_slot(lock, array, bytes, victim == array.last().slot.get());
        if (!made) {
            warn_once(lock, array, bytes);
        }
    }
    if (!made) {
        if (const std::shared_ptr<Storage> victim = find_victim()) {
            yield_to_consumers(lock, *victim);
        }
        // Consumers and other producers have gone on meanwhile.
        if (std::shared_ptr<Storage> free = storage_of(slots.claim(array, bytes))) {
            return free;
        }
        if (std::shared_ptr<Storage> victim = find_victim()) {
            overwritten_at_ = victim == array.last().slot ? Clock::now() : overwritten_at_;
            slots.seize(array, *victim);
            bridge_.notify(lock);
            return victim;
        }
        made = make_slot(lock, array, bytes);
    }
    slots.adopt(array, made);
    return made;
}

/// Tries for a slot that the frame could do without. `is_second`: it would else write in place.
std::shared_ptr<Storage> Shortage::try_spare_slot(BridgeLock& lock, ArrayState& array,
                                                  std::size_t bytes, bool is_second) {
    const bool was_short = array.backoff(lock).is_active();
    if (was_short && !array.backoff(lock).is_due()) {
        return nullptr;
    }
    std::shared_ptr<Storage> made =
        allocate(lock, array, bytes, was_short ? Effort::ask : Effort::wait);
    // Others keep their own second slots, or two arrays would take one from each other for ever.
    // Once freeing the rest has been of no use, it is tried again only if that is enough.
    if (!made && is_second && (!was_short || bytes_beyond_second_slots(lock) >= bytes) &&
        free_spare_slots(lock, 2)) {
        lock.unlock();
        bridge_.deletions().drain();
        lock.lock();
        made = allocate(lock, array, bytes, Effort::ask);
    }
    if (made) {
        array.backoff(lock).reset();
    } else {
        array.backoff(lock).extend();
    }
    return made;
}

std::size_t Shortage::bytes_beyond_second_slots(const BridgeLock& lock) const noexcept {
    std::size_t bytes = 0;
    for (const ArrayHistory* array : bridge_.slots(lock).arrays()) {
        for (std::size_t index = 2; index < array->slots.size(); ++index) {
            bytes += array->slots[index]->capacity;
        }
    }
    return bytes;
}

void Shortage::warn_once(BridgeLock& lock, const ArrayState& array, std::size_t bytes) {
    if (!std::exchange(has_warned_, true)) {
        lock.unlock();
        const Error notice = array.error(fmt::format(
            "no room for a spare buffer of {}, so frames do without{}", describe_bytes(bytes),
            bridge_.transport().shows_frames() ? ", and pictures are dropped" : ""));
        base::log(LogLevel::warning, notice.what());
        lock.lock();
    }
}

const Reader* Shortage::own_reader(const BridgeLock& lock) const noexcept {
    for (const AttachedConsumer* consumer : bridge_.consumers(lock)) {
        if (consumer->cursor().has_lease_on_this_thread(lock)) {
            return &consumer->cursor().reader(lock);
        }
    }
    return nullptr;
}

void Shortage::yield_to_consumers(BridgeLock& lock, const Storage& victim) {
    // The newest frame that a consumer would lose with this slot before it has leased it.
    const auto frame_at_stake = [&] {
        std::uint64_t frame = 0;
        for (const AttachedConsumer* consumer : bridge_.consumers(lock)) {
            frame = std::max(frame, consumer->cursor().awaited_frame_in(lock, victim));
        }
        return frame;
    };
    const std::uint64_t frame = frame_at_stake();
    if (frame == 0 || Clock::now() < next_yield_) {
        return;
    }
    bridge_.wait_interruptibly(lock, WaitAccount::stream,
                               [&] { return bridge_.slots(lock).finished() >= frame; });
    const Clock::time_point start = Clock::now();
    // The grace period starts once the frame can be leased, which under `staged` takes a copy.
    bridge_.wait_interruptibly(lock, WaitAccount::none, [&] {
        return std::ranges::none_of(bridge_.consumers(lock), [&](const AttachedConsumer* each) {
            const FrameCursor& cursor = each->cursor();
            return cursor.awaited_frame_in(lock, victim) != 0 && !cursor.is_next_readable(lock);
        });
    });
    const auto is_taken = [&] { return frame_at_stake() == 0; };
    bridge_.wait(lock, WaitAccount::none, is_taken, Clock::now() + grace_);
    grace_ = is_taken() ? shortest_grace : std::min<Clock::duration>(2 * grace_, longest_grace);
    next_yield_ = Clock::now() + least_between_yields;
    note_wait(lock, start);
}

void Shortage::await_reads(BridgeLock& lock, const Storage& storage) {
    const auto is_leased = [&] {
        return storage.mirror.is_being_copied ||
               std::ranges::any_of(bridge_.consumers(lock), [&](const AttachedConsumer* each) {
                   const FrameCursor& cursor = each->cursor();
                   return cursor.reader(lock).leases(storage) &&
                          !cursor.has_lease_on_this_thread(lock);
               });
    };
    const auto find_reading = [&]() -> const AttachedConsumer* {
        for (const AttachedConsumer* consumer : bridge_.consumers(lock)) {
            if (consumer->cursor().reader(lock).last_read(storage) != 0) {
                return consumer;
            }
        }
        return nullptr;
    };
    if (!is_leased() && find_reading() == nullptr) {
        return;
    }
    const Clock::time_point start = Clock::now();
    bridge_.wait_interruptibly(lock, WaitAccount::none, [&] { return !is_leased(); });
    while (const AttachedConsumer* reading = find_reading()) {
        const std::shared_ptr<ConsumerTimeline> timeline = reading->submissions().timeline(lock);
        const std::uint64_t submission = reading->cursor().reader(lock).last_read(storage);
        bridge_.await_submission(lock, *timeline, submission);
        // The consumer may be asleep, and would not let go of what it has read until it woke. It
        // may also have been destroyed during the wait, so it is looked up again.
        for (AttachedConsumer* consumer : bridge_.consumers(lock)) {
            if (consumer->submissions().timeline(lock) == timeline) {
                consumer->finish_reads(lock, submission);
            }
        }
    }
    note_wait(lock, start);
}

void Shortage::note_wait(const BridgeLock& lock, Clock::time_point start) noexcept {
    const Clock::time_point now = Clock::now();
    next_yield_ = std::max(next_yield_, now + runs_per_wait * (now - start));
    bridge_.costs(lock).note_wait(WaitAccount::consumer, now - start);
    // As the viewers' budgets cover it, they also space out the pictures that need no yield.
    bridge_.costs(lock).note_copy(now - start, Purpose::watching);
}

bool Shortage::free_spare_slots(BridgeLock& lock, std::size_t kept) {
    if (bridge_.pacing() != Pacing::latest) {
        return false;
    }
    SlotTable& slots = bridge_.slots(lock);
    std::vector<std::shared_ptr<Slot>> gone;
    for (ArrayHistory* each : slots.arrays()) {
        ArrayState& array = ArrayState::of(*each);
        const auto more = slots.shrink(array, array.is_double_buffered() ? 2 : kept);
        if (!more.empty()) {
            // The array must not take the room back before the frame that needs it has had it.
            array.backoff(lock).extend();
            gone.insert(gone.end(), more.begin(), more.end());
        }
    }
    bridge_.notify(lock);
    for (const std::shared_ptr<Slot>& slot : gone) {
        await_reads(lock, *storage_of(slot));
    }
    return !gone.empty();
}

bool Shortage::has_overwritten_for_long(const BridgeLock&) const noexcept {
    return overwritten_at_ != Clock::time_point{} &&
           Clock::now() > overwritten_at_ + long_overwrite;
}

} // namespace transom::interop
