// What the slot table knows of one consumer. slot_table.hpp explains the protocol.
#pragma once

#include "interop/slots/array_history.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace transom::interop {

/// Every array as of one frame.
struct Snapshot {
    enum class Role { unused, pending, shown, retired };

    Role role = Role::unused;
    std::uint64_t frame = 0;
    /// The consumer's last submission that reads it.
    std::uint64_t last_read = 0;
    /// An open lease may yet submit a read of it.
    bool is_leased = false;
    /// In the order of the table's arrays.
    std::vector<Version> versions;

    [[nodiscard]] bool holds(const Slot& slot) const noexcept;
    /// Unpins its slots, and makes it unused.
    void release() noexcept;
};

/// A consumer as the table knows it: the snapshots that it holds under `latest`.
class Reader {
public:
    /// `depth`, at least two, is how many snapshots it may hold at once.
    explicit Reader(std::size_t depth) : snapshots_(depth) {}

    [[nodiscard]] const Snapshot* find(Snapshot::Role role) const noexcept;
    /// Whether its open lease is on a snapshot with that slot.
    [[nodiscard]] bool leases(const Slot& slot) const noexcept;
    /// The last submission that reads such a snapshot and is not known to have finished, or zero.
    [[nodiscard]] std::uint64_t last_read(const Slot& slot) const noexcept;

private:
    friend class SlotTable;
    Snapshot* edit(Snapshot::Role role) noexcept;
    /// Releases the retired snapshots that nothing can still read.
    void release_retired() noexcept;

    std::vector<Snapshot> snapshots_;
    std::uint64_t reads_finished_ = 0;
    /// The last frame that it has shown since it turned active.
    std::uint64_t shown_ = 0;
    bool active_ = false;
};

} // namespace transom::interop
