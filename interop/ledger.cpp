#include "interop/ledger.hpp"

#include <algorithm>
#include <utility>

namespace transom::interop {
namespace {

using Role = Snapshot::Role;

/// Frames that only set a count share a slot, so slots alone do not bound a history.
constexpr std::size_t longest_history = 8;

void unpin(const Version& version) noexcept {
    if (version.slot) {
        --version.slot->pins;
    }
}

} // namespace

const Version* Track::at(std::uint64_t frame) const noexcept {
    const auto later = std::ranges::upper_bound(history, frame, {}, &Version::frame);
    return later == history.begin() ? nullptr : &*(later - 1);
}

const Snapshot* Reader::find(Role role) const noexcept {
    const auto found = std::ranges::find(snapshots_, role, &Snapshot::role);
    return found == snapshots_.end() ? nullptr : &*found;
}

Snapshot* Reader::edit(Role role) noexcept {
    return const_cast<Snapshot*>(find(role));
}

void Ledger::add(Track& track, const Shape& shape) {
    track.id = ++last_id_;
    track.history.reserve(longest_history);
    track.history.push_back({.count = shape.size(), .shape = shape});
    tracks_.push_back(&track);
    for (Reader* reader : readers_) {
        for (Snapshot& snapshot : reader->snapshots_) {
            if (snapshot.role != Role::unused) {
                snapshot.versions.push_back(track.last());
            }
        }
    }
}

void Ledger::remove(Track& track) noexcept {
    const auto at = static_cast<std::ptrdiff_t>(position(track));
    for (Reader* reader : readers_) {
        for (Snapshot& snapshot : reader->snapshots_) {
            if (snapshot.role != Role::unused) {
                snapshot.versions.erase(snapshot.versions.begin() + at);
            }
        }
    }
    tracks_.erase(tracks_.begin() + at);
}

void Ledger::clear() noexcept {
    for (Reader* reader : readers_) {
        reader->active_ = false;
        std::ranges::for_each(reader->snapshots_, release);
    }
    for (Track* track : tracks_) {
        forget(*track, track->history.size() - 1);
        track->history.back().slot = nullptr;
        track->slots.clear();
    }
}

std::shared_ptr<Slot> Ledger::claim(Track& track, std::size_t bytes) {
    drop_smaller(track, bytes);
    const std::shared_ptr<Slot>* oldest = nullptr;
    for (const std::shared_ptr<Slot>& slot : track.slots) {
        const bool held = slot->claimed || (slot->pins > 0 && pacing_ == Pacing::latest);
        if (!held && slot != track.last().slot && slot->capacity >= bytes &&
            (oldest == nullptr || slot->content < (*oldest)->content)) {
            oldest = &slot;
        }
    }
    if (oldest == nullptr) {
        return nullptr;
    }
    forget_versions_in(track, **oldest);
    take(**oldest);
    return *oldest;
}

std::shared_ptr<Slot> Ledger::claim_in_place(Track& track, std::size_t bytes) {
    const std::shared_ptr<Slot>& slot = track.last().slot;
    if (!slot || slot->capacity < bytes) {
        return nullptr;
    }
    take(*slot);
    return slot;
}

void Ledger::adopt(Track& track, const std::shared_ptr<Slot>& slot) {
    track.slots.push_back(slot);
    take(*slot);
}

void Ledger::abandon(Slot& slot) noexcept {
    slot.claimed = false;
    slot.content = 0;
}

void Ledger::change(Track& track, const std::shared_ptr<Slot>& written, std::size_t count,
                    const Shape& shape, std::size_t bytes) {
    Version next = track.last();
    next.frame = published_ + 1;
    next.count = count;
    next.shape = shape;
    if (written) {
        written->claimed = false;
        next.slot = written;
        next.content = written->content;
    }
    if (track.history.size() == longest_history) {
        forget(track, 1);
    }
    track.history.push_back(std::move(next));
    drop_smaller(track, bytes);
}

std::uint64_t Ledger::publish() {
    ++published_;
    // The next frame may overwrite this one, so it is now or never.
    for (Reader* reader : readers_) {
        reserve(*reader);
    }
    return published_;
}

void Ledger::enrol(Reader& reader) {
    readers_.push_back(&reader);
}

void Ledger::dismiss(Reader& reader) noexcept {
    std::ranges::for_each(reader.snapshots_, release);
    std::erase(readers_, &reader);
}

void Ledger::set_active(Reader& reader, bool active) {
    reader.active_ = active && pacing_ == Pacing::latest;
    for (Snapshot& snapshot : reader.snapshots_) {
        if (!active && snapshot.role != Role::unused) {
            snapshot.role = Role::retired;
        }
    }
    collect(reader, reader.reads_finished_);
}

const Snapshot* Ledger::ready(const Reader& reader) const noexcept {
    const Snapshot* pending = reader.find(Role::pending);
    return pending != nullptr && pending->frame <= finished_ ? pending : nullptr;
}

void Ledger::trade_up(Reader& reader) {
    Snapshot* pending = reader.edit(Role::pending);
    if (pending != nullptr && pending->frame < finished_ && finished_ >= floor_) {
        release(*pending);
        fill(*pending, finished_);
    }
}

void Ledger::renew(Reader& reader) {
    if (Snapshot* pending = reader.edit(Role::pending)) {
        release(*pending);
        reserve(reader);
    }
}

void Ledger::promote(Reader& reader) {
    if (Snapshot* shown = reader.edit(Role::shown)) {
        shown->role = Role::retired;
    }
    reader.edit(Role::pending)->role = Role::shown;
    collect(reader, reader.reads_finished_);
}

void Ledger::note_read(Reader& reader, std::uint64_t read) noexcept {
    if (Snapshot* shown = reader.edit(Role::shown)) {
        shown->last_read = read;
    }
}

void Ledger::collect(Reader& reader, std::uint64_t read) {
    reader.reads_finished_ = std::max(reader.reads_finished_, read);
    for (Snapshot& snapshot : reader.snapshots_) {
        if (snapshot.role == Role::retired && snapshot.last_read <= reader.reads_finished_) {
            release(snapshot);
        }
    }
    reserve(reader);
}

const Version& Ledger::version(const Snapshot& snapshot, const Track& track) const {
    return snapshot.versions[position(track)];
}

std::size_t Ledger::position(const Track& track) const noexcept {
    return static_cast<std::size_t>(std::ranges::lower_bound(tracks_, track.id, {}, &Track::id) -
                                    tracks_.begin());
}

void Ledger::take(Slot& slot) noexcept {
    slot.claimed = true;
    slot.content = ++last_content_;
}

void Ledger::forget(Track& track, std::size_t versions) noexcept {
    track.history.erase(track.history.begin(),
                        track.history.begin() + static_cast<std::ptrdiff_t>(versions));
    floor_ = std::max(floor_, track.history.front().frame);
}

void Ledger::forget_versions_in(Track& track, const Slot& slot) noexcept {
    for (std::size_t count = track.history.size(); count > 0; --count) {
        if (track.history[count - 1].slot.get() == &slot) {
            forget(track, count);
            return;
        }
    }
}

/// An outgrown slot lives on only for as long as a display holds it.
void Ledger::drop_smaller(Track& track, std::size_t bytes) noexcept {
    std::erase_if(track.slots, [&](const std::shared_ptr<Slot>& slot) {
        const bool outgrown = slot->capacity < bytes && slot != track.last().slot;
        if (outgrown) {
            forget_versions_in(track, *slot);
        }
        return outgrown;
    });
}

/// The newest finished frame, or else the oldest that has not been overwritten.
void Ledger::reserve(Reader& reader) {
    if (!reader.active_ || reader.find(Role::pending) != nullptr) {
        return;
    }
    const Snapshot* shown = reader.find(Role::shown);
    const std::uint64_t frame =
        std::max({finished_, floor_, (shown != nullptr ? shown->frame : 0) + 1});
    Snapshot* room = reader.edit(Role::unused);
    if (room != nullptr && frame <= published_) {
        fill(*room, frame);
    }
}

void Ledger::fill(Snapshot& snapshot, std::uint64_t frame) {
    snapshot.versions.reserve(tracks_.size());
    snapshot.role = Role::pending;
    snapshot.frame = frame;
    snapshot.last_read = 0;
    for (const Track* track : tracks_) {
        const Version& version = snapshot.versions.emplace_back(*track->at(frame));
        if (version.slot) {
            ++version.slot->pins;
        }
    }
}

void Ledger::release(Snapshot& snapshot) noexcept {
    std::ranges::for_each(snapshot.versions, unpin);
    snapshot.versions.clear();
    snapshot.role = Role::unused;
}

} // namespace transom::interop
