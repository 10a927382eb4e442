#include "interop/slots/slot_table.hpp"

#include <algorithm>
#include <bit>
#include <tuple>
#include <utility>

namespace transom::interop {
namespace {

using Role = Snapshot::Role;

/// Frames that only set a count share a slot, so slots alone do not bound a history.
constexpr std::size_t longest_history = 8;

} // namespace

void SlotTable::add(ArrayHistory& array, const Shape& shape) {
    // Publishing cannot fail, so the room that it needs is found here.
    for (Reader* reader : readers_) {
        for (Snapshot& snapshot : reader->snapshots_) {
            snapshot.versions.reserve(std::bit_ceil(arrays_.size() + 1));
        }
    }
    array.id = ++last_id_;
    array.history.reserve(longest_history);
    array.history.push_back({.count = shape.size(), .shape = shape});
    arrays_.push_back(&array);
    for (Reader* reader : readers_) {
        for (Snapshot& snapshot : reader->snapshots_) {
            if (snapshot.role != Role::unused) {
                snapshot.versions.push_back(array.last());
            }
        }
    }
}

void SlotTable::remove(ArrayHistory& array) noexcept {
    const auto at = static_cast<std::ptrdiff_t>(position(array));
    for (Reader* reader : readers_) {
        for (Snapshot& snapshot : reader->snapshots_) {
            if (snapshot.role != Role::unused) {
                snapshot.versions.erase(snapshot.versions.begin() + at);
            }
        }
    }
    arrays_.erase(arrays_.begin() + at);
}

void SlotTable::clear() noexcept {
    for (Reader* reader : readers_) {
        reader->active_ = false;
        std::ranges::for_each(reader->snapshots_, &Snapshot::release);
    }
    for (ArrayHistory* array : arrays_) {
        forget(*array, array->history.size() - 1);
        array->history.back().slot = nullptr;
        array->slots.clear();
    }
}

std::shared_ptr<Slot> SlotTable::claim(ArrayHistory& array, std::size_t bytes) {
    drop_smaller(array, bytes);
    const std::shared_ptr<Slot>* oldest = nullptr;
    for (const std::shared_ptr<Slot>& slot : array.slots) {
        const bool held = slot->claimed || (slot->pins > 0 && pacing_ == Pacing::latest);
        if (!held && slot != array.last().slot && slot->capacity >= bytes &&
            (oldest == nullptr || slot->write_id < (*oldest)->write_id)) {
            oldest = &slot;
        }
    }
    if (oldest == nullptr) {
        return nullptr;
    }
    forget_versions_in(array, **oldest);
    take(**oldest);
    return *oldest;
}

std::shared_ptr<Slot> SlotTable::claim_in_place(ArrayHistory& array, std::size_t bytes) {
    const std::shared_ptr<Slot>& slot = array.last().slot;
    if (!slot || slot->capacity < bytes) {
        return nullptr;
    }
    take(*slot);
    return slot;
}

void SlotTable::adopt(ArrayHistory& array, const std::shared_ptr<Slot>& slot) {
    array.slots.push_back(slot);
    take(*slot);
}

void SlotTable::abandon(Slot& slot) noexcept {
    slot.claimed = false;
    slot.write_id = 0;
}

void SlotTable::change(ArrayHistory& array, std::shared_ptr<Slot> written, std::size_t count,
                       const Shape& shape, std::size_t bytes) {
    const Version& last = array.last();
    const bool was_seized_in_place = pacing_ == Pacing::latest && written && written == last.slot;
    Version next = {.frame = published_ + 1, .count = count, .shape = shape};
    if (written) {
        written->claimed = false;
        next.write_id = written->write_id;
        next.slot = std::move(written);
    } else {
        next.write_id = last.write_id;
        next.slot = last.slot;
    }
    if (array.history.size() == longest_history) {
        forget(array, 1);
    }
    array.history.push_back(std::move(next));
    if (was_seized_in_place) {
        forget(array, array.history.size() - 1);
    }
    drop_smaller(array, bytes);
}

std::uint64_t SlotTable::publish() {
    ++published_;
    // Reserve at once, since the next frame may claim this one's slots.
    reserve_all();
    return published_;
}

std::shared_ptr<Slot> SlotTable::find_victim(const ArrayHistory& array, std::size_t bytes,
                                             bool in_place, const Reader* own) const {
    // Writing in place comes last, as an abandoned frame cannot then be undone.
    const auto cost = [&](const std::shared_ptr<Slot>& slot) {
        const bool is_read = std::ranges::any_of(readers_, [&](const Reader* reader) {
            return reader->leases(*slot) || reader->last_read(*slot) != 0;
        });
        return std::tuple(slot == array.last().slot, is_read, slot->write_id);
    };
    std::shared_ptr<Slot> victim;
    for (const std::shared_ptr<Slot>& slot : array.slots) {
        const bool can_serve = !slot->claimed && slot->capacity >= bytes &&
                               (in_place || slot != array.last().slot) &&
                               (own == nullptr || !own->leases(*slot));
        if (can_serve && (!victim || cost(slot) < cost(victim))) {
            victim = slot;
        }
    }
    return victim;
}

void SlotTable::seize(ArrayHistory& array, Slot& slot) {
    if (&slot != array.last().slot.get()) {
        forget_versions_in(array, slot);
    }
    evict(slot);
    take(slot);
    reserve_all();
}

std::vector<std::shared_ptr<Slot>> SlotTable::shrink(ArrayHistory& array, std::size_t kept) {
    std::vector<std::shared_ptr<Slot>> gone = array.slots;
    for (const Reader* reader : readers_) {
        for (const Snapshot& snapshot : reader->snapshots_) {
            if (snapshot.role != Role::unused && version(snapshot, array).slot) {
                gone.push_back(version(snapshot, array).slot);
            }
        }
    }
    drop_spares(array, kept, false);
    std::erase_if(gone,
                  [&](const auto& slot) { return std::ranges::count(array.slots, slot) > 0; });
    for (const std::shared_ptr<Slot>& slot : gone) {
        evict(*slot);
    }
    reserve_all();
    return gone;
}

void SlotTable::trim() noexcept {
    if (pacing_ == Pacing::latest) {
        for (ArrayHistory* array : arrays_) {
            drop_spares(*array, 2, true);
        }
    }
}

void SlotTable::reserve_all() {
    for (Reader* reader : readers_) {
        reserve(*reader);
    }
}

void SlotTable::reserve_overwritten(Reader& reader) {
    reserve(reader, true);
}

void SlotTable::add_reader(Reader& reader) {
    for (Snapshot& snapshot : reader.snapshots_) {
        snapshot.versions.reserve(arrays_.size());
    }
    readers_.push_back(&reader);
}

void SlotTable::remove_reader(Reader& reader) noexcept {
    std::ranges::for_each(reader.snapshots_, &Snapshot::release);
    std::erase(readers_, &reader);
}

void SlotTable::set_active(Reader& reader, bool active) {
    reader.active_ = active && pacing_ == Pacing::latest;
    reader.shown_ = active ? reader.shown_ : 0;
    for (Snapshot& snapshot : reader.snapshots_) {
        if (!active && snapshot.role != Role::unused) {
            snapshot.role = Role::retired;
        }
    }
    finish_reads(reader, reader.reads_finished_);
}

void SlotTable::activate_at_last(Reader& reader) {
    reader.shown_ = std::max<std::uint64_t>(published_, 1) - 1;
    set_active(reader, true);
}

const Snapshot* SlotTable::ready(const Reader& reader) const noexcept {
    const Snapshot* pending = reader.find(Role::pending);
    return pending != nullptr && pending->frame <= finished_ ? pending : nullptr;
}

void SlotTable::upgrade_pending(Reader& reader) {
    Snapshot* pending = reader.edit(Role::pending);
    if (pending != nullptr && pending->frame < finished_ && finished_ >= oldest_intact_ &&
        !is_being_overwritten(finished_)) {
        pending->release();
        fill(*pending, finished_);
    }
}

void SlotTable::renew_pending(Reader& reader) {
    if (Snapshot* pending = reader.edit(Role::pending)) {
        pending->release();
        reserve(reader);
    }
}

void SlotTable::promote(Reader& reader) {
    if (Snapshot* shown = reader.edit(Role::shown)) {
        shown->role = Role::retired;
    }
    Snapshot& pending = *reader.edit(Role::pending);
    pending.role = Role::shown;
    reader.shown_ = pending.frame;
    finish_reads(reader, reader.reads_finished_);
}

void SlotTable::open_lease(Reader& reader) noexcept {
    if (Snapshot* shown = reader.edit(Role::shown)) {
        shown->is_leased = true;
    }
}

void SlotTable::close_lease(Reader& reader) {
    for (Snapshot& snapshot : reader.snapshots_) {
        snapshot.is_leased = false;
    }
    finish_reads(reader, reader.reads_finished_);
}

void SlotTable::note_read(Reader& reader, std::uint64_t read) noexcept {
    for (Snapshot& snapshot : reader.snapshots_) {
        if (snapshot.role == Role::shown || snapshot.is_leased) {
            snapshot.last_read = read;
        }
    }
}

void SlotTable::finish_reads(Reader& reader, std::uint64_t read) {
    reader.reads_finished_ = std::max(reader.reads_finished_, read);
    reader.release_retired();
    reserve(reader);
}

const Version& SlotTable::version(const Snapshot& snapshot, const ArrayHistory& array) const {
    return snapshot.versions[position(array)];
}

std::size_t SlotTable::position(const ArrayHistory& array) const noexcept {
    return static_cast<std::size_t>(
        std::ranges::lower_bound(arrays_, array.id, {}, &ArrayHistory::id) - arrays_.begin());
}

void SlotTable::take(Slot& slot) noexcept {
    slot.claimed = true;
    slot.write_id = ++last_write_id_;
}

void SlotTable::forget(ArrayHistory& array, std::size_t versions) noexcept {
    array.history.erase(array.history.begin(),
                        array.history.begin() + static_cast<std::ptrdiff_t>(versions));
    oldest_intact_ = std::max(oldest_intact_, array.history.front().frame);
}

void SlotTable::forget_versions_in(ArrayHistory& array, const Slot& slot) noexcept {
    for (std::size_t count = array.history.size(); count > 0; --count) {
        if (array.history[count - 1].slot.get() == &slot) {
            forget(array, count);
            return;
        }
    }
}

/// An outgrown slot lives on only for as long as a consumer holds it.
void SlotTable::drop_smaller(ArrayHistory& array, std::size_t bytes) noexcept {
    std::erase_if(array.slots, [&](const std::shared_ptr<Slot>& slot) {
        const bool outgrown = slot->capacity < bytes && slot != array.last().slot;
        if (outgrown) {
            forget_versions_in(array, *slot);
        }
        return outgrown;
    });
}

/// Drops the oldest first. With `keeps_held`, snapshots' slots stay, and do not count as `kept`.
void SlotTable::drop_spares(ArrayHistory& array, std::size_t kept, bool keeps_held) noexcept {
    while (true) {
        std::size_t counted = 0;
        auto oldest = array.slots.end();
        for (auto slot = array.slots.begin(); slot != array.slots.end(); ++slot) {
            if (*slot == array.last().slot || (*slot)->claimed) {
                ++counted;
            } else if (!keeps_held || !is_held(**slot)) {
                ++counted;
                if (oldest == array.slots.end() || (*slot)->write_id < (*oldest)->write_id) {
                    oldest = slot;
                }
            }
        }
        if (counted <= kept || oldest == array.slots.end()) {
            return;
        }
        forget_versions_in(array, **oldest);
        array.slots.erase(oldest);
    }
}

/// Retires each snapshot that has the slot. One that is being read keeps its slots until the read
/// has finished.
void SlotTable::evict(const Slot& slot) noexcept {
    for (Reader* reader : readers_) {
        for (Snapshot& snapshot : reader->snapshots_) {
            if (snapshot.holds(slot)) {
                snapshot.role = Role::retired;
            }
        }
        reader->release_retired();
    }
}

bool SlotTable::is_held(const Slot& slot) const noexcept {
    return std::ranges::any_of(readers_, [&](const Reader* reader) {
        return std::ranges::any_of(reader->snapshots_,
                                   [&](const Snapshot& each) { return each.holds(slot); });
    });
}

bool SlotTable::is_being_overwritten(std::uint64_t frame) const noexcept {
    return std::ranges::any_of(arrays_, [&](const ArrayHistory* array) {
        const std::shared_ptr<Slot>& last = array->last().slot;
        return last && last->claimed && array->at(frame)->slot == last;
    });
}

/// Reserves the newest finished frame, or else the oldest that has not been overwritten.
void SlotTable::reserve(Reader& reader, bool even_overwritten) {
    if (!reader.active_ || reader.find(Role::pending) != nullptr) {
        return;
    }
    const std::uint64_t frame = std::max({finished_, oldest_intact_, reader.shown_ + 1});
    Snapshot* room = reader.edit(Role::unused);
    if (room != nullptr && frame <= published_ &&
        (even_overwritten || !is_being_overwritten(frame))) {
        fill(*room, frame);
    }
}

void SlotTable::fill(Snapshot& snapshot, std::uint64_t frame) {
    snapshot.role = Role::pending;
    snapshot.frame = frame;
    snapshot.last_read = 0;
    for (const ArrayHistory* array : arrays_) {
        const Version& version = snapshot.versions.emplace_back(*array->at(frame));
        if (version.slot) {
            ++version.slot->pins;
        }
    }
}

} // namespace transom::interop
