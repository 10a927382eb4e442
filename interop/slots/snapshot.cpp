#include "interop/slots/snapshot.hpp"

#include <algorithm>

namespace transom::interop {

bool Snapshot::holds(const Slot& slot) const noexcept {
    return std::ranges::any_of(versions,
                               [&](const Version& each) { return each.slot.get() == &slot; });
}

void Snapshot::release() noexcept {
    for (const Version& version : versions) {
        if (version.slot) {
            --version.slot->pins;
        }
    }
    versions.clear();
    role = Role::unused;
    is_leased = false;
}

const Snapshot* Reader::find(Snapshot::Role role) const noexcept {
    const auto found = std::ranges::find(snapshots_, role, &Snapshot::role);
    return found == snapshots_.end() ? nullptr : &*found;
}

Snapshot* Reader::edit(Snapshot::Role role) noexcept {
    return const_cast<Snapshot*>(find(role));
}

bool Reader::leases(const Slot& slot) const noexcept {
    return std::ranges::any_of(
        snapshots_, [&](const Snapshot& each) { return each.is_leased && each.holds(slot); });
}

std::uint64_t Reader::last_read(const Slot& slot) const noexcept {
    std::uint64_t last = 0;
    for (const Snapshot& snapshot : snapshots_) {
        if (snapshot.last_read > reads_finished_ && snapshot.holds(slot)) {
            last = std::max(last, snapshot.last_read);
        }
    }
    return last;
}

void Reader::release_retired() noexcept {
    for (Snapshot& snapshot : snapshots_) {
        if (snapshot.role == Snapshot::Role::retired && !snapshot.is_leased &&
            snapshot.last_read <= reads_finished_) {
            snapshot.release();
        }
    }
}

} // namespace transom::interop
