#pragma once

#include "interop/bridge/array_state.hpp"
#include "interop/bridge/submission_log.hpp"
#include "interop/consumer/device_copies.hpp"

#include <transom/vulkan.hpp>

#include <vector>

namespace transom::interop {

/// What one lease reads, and the semaphores and commands that go round that. It belongs to the
/// lease's thread, and is used again by the next lease, so that leasing allocates nothing.
class LeaseResources {
public:
    /// An array's shape and count in `version`, or `busy` if that is null. It names no memory.
    static vulkan::Leased describe(const BridgeLock& lock, const ArrayState& array,
                                   const Version* version);

    // ---- Opening a lease, in this order ----

    /// Pins the version's slot. Add arrays in the order of their ids. A null `version` is busy.
    void add_array(const BridgeLock& lock, const ArrayState& array, const Version* version,
                   DeviceCopies& copies);
    /// Lists the semaphores for a lease of that frame, and makes the room that `end` needs.
    void prepare_submission(const BridgeLock& lock, BridgeState& bridge, std::uint64_t frame,
                            SubmissionLog& submissions);
    /// Calls `make(array id, storage)` for each array that needs a new device copy.
    template <class Make>
    void make_missing_copies(Make make) {
        for (Entry& entry : entries_) {
            if (entry.needs_copy && !(entry.copy && entry.copy->suits(*entry.storage))) {
                entry.copy = make(entry.array, *entry.storage);
            }
        }
    }
    /// Gives each array its Vulkan handles, and prepares the barriers.
    void seal(std::uint32_t queue_family);

    // ---- Using it, as <transom/vulkan.hpp> describes ----

    /// Null for an array that is not part of the lease.
    [[nodiscard]] const vulkan::Leased* find(std::uint64_t array) const noexcept;
    /// Whether it has pinned a slot of that array.
    [[nodiscard]] bool reads(std::uint64_t array) const noexcept;
    [[nodiscard]] const std::vector<VkSemaphoreSubmitInfo>& waits() const noexcept {
        return waits_;
    }
    [[nodiscard]] const std::vector<VkSemaphoreSubmitInfo>& signals() const noexcept {
        return signals_;
    }
    void record_acquire(VkCommandBuffer commands);
    void record_release(VkCommandBuffer commands);
    /// Makes `record_acquire` leave out the copies from now on, since they have run.
    void note_copies_made() noexcept { has_made_copies_ = true; }

    // ---- Ending it ----

    /// Enters what it reads under the log's last submission. Returns the bytes that it copies.
    std::uint64_t note_submission(const BridgeLock& lock, SubmissionLog& submissions) noexcept;
    /// Unpins the slots, and empties it for the next lease.
    void end(const BridgeLock& lock) noexcept;

private:
    struct Entry {
        std::uint64_t array = 0;
        vulkan::Leased leased = {};
        /// Set if there is something to read.
        std::shared_ptr<Storage> storage = nullptr;
        std::uint64_t write_id = 0;
        /// How much of the storage is live.
        std::size_t bytes = 0;
        /// Whether it is read from a copy on the device. `copy` is null if there was no room.
        bool needs_copy = false;
        std::shared_ptr<DeviceCopy> copy = nullptr;

        [[nodiscard]] bool has_stale_copy() const noexcept {
            return copy && (copy->write_id != write_id || copy->bytes < bytes);
        }
    };

    [[nodiscard]] const Entry* find_entry(std::uint64_t array) const noexcept;
    void record_ownership_transfer(VkCommandBuffer commands, bool to_vulkan);

    std::vector<Entry> entries_;
    std::vector<VkSemaphoreSubmitInfo> waits_;
    std::vector<VkSemaphoreSubmitInfo> signals_;
    bool has_recorded_copies_ = false;
    bool has_made_copies_ = false;
    std::uint32_t queue_family_ = 0;
    /// For the memory that is shared with the compute device.
    std::vector<VkBufferMemoryBarrier2> buffer_barriers_;
    std::vector<VkImageMemoryBarrier2> image_barriers_;
};

} // namespace transom::interop
