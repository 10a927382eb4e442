// What the slot table knows of one array. slot_table.hpp explains the protocol.
#pragma once

#include <transom/shape.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace transom::interop {

/// One buffer of an array.
struct Slot {
    std::size_t capacity = 0;
    /// Identifies the last write, and changes when the slot is claimed. Zero: it holds nothing.
    std::uint64_t write_id = 0;
    /// How many snapshots, leases, staging copies and held frames use it.
    int pins = 0;
    /// An open frame has it.
    bool claimed = false;
};

/// What an array is from `frame` on, until its next version.
struct Version {
    std::uint64_t frame = 0;
    /// Null until a frame writes the array, which counts as zeros till then.
    std::shared_ptr<Slot> slot = nullptr;
    std::uint64_t write_id = 0;
    std::size_t count = 0;
    Shape shape = {};

    /// False once the slot has been claimed for another write.
    [[nodiscard]] bool intact() const noexcept { return !slot || slot->write_id == write_id; }
};

/// One array's slots, and its recent versions.
struct ArrayHistory {
    /// Grows with each array that is added.
    std::uint64_t id = 0;
    std::vector<std::shared_ptr<Slot>> slots;
    /// Oldest first, and never empty.
    std::vector<Version> history;

    [[nodiscard]] const Version& last() const noexcept { return history.back(); }
    /// The version as of that frame. Null once it has been forgotten.
    [[nodiscard]] const Version* at(std::uint64_t frame) const noexcept {
        const auto later = std::ranges::upper_bound(history, frame, {}, &Version::frame);
        return later == history.begin() ? nullptr : &*(later - 1);
    }
};

} // namespace transom::interop
