#pragma once

#include "interop/array_state.hpp"

#include <transom/vulkan.hpp>

#include <vector>

namespace transom::interop {

/// What one lease reads, and the commands that go around that. It belongs to the lease's thread,
/// and is used again by the next lease, so that leasing allocates nothing.
class Reading {
public:
    struct Entry {
        std::uint64_t array = 0;
        vulkan::Leased leased = {};
        /// Set if there is something to read.
        std::shared_ptr<Storage> storage = nullptr;
        std::uint64_t content = 0;
        /// How much of the storage is live.
        std::size_t bytes = 0;
        /// Whether it is read from a copy on the device. `copy` is null if there was no room.
        bool needs_copy = false;
        std::shared_ptr<DeviceCopy> copy = nullptr;

        [[nodiscard]] bool is_stale() const noexcept {
            return copy && (copy->content != content || copy->bytes < bytes);
        }
    };

    /// An array's shape and count in `version`, or `busy` if there is none. No memory yet.
    static vulkan::Leased describe(const ArrayState& array, const Version* version);

    /// Gives each entry its handles, and prepares the barriers.
    void seal(std::uint32_t queue_family);
    void clear() noexcept;

    [[nodiscard]] const Entry* find(std::uint64_t array) const noexcept;
    void record_acquire(VkCommandBuffer commands);
    void record_release(VkCommandBuffer commands);

    /// In the order of the arrays' ids.
    std::vector<Entry> entries;
    std::vector<VkSemaphoreSubmitInfo> waits;
    std::vector<VkSemaphoreSubmitInfo> signals;
    bool recorded_copies = false;
    /// Whether `lockstep` had overwritten an array. It outlasts `clear`.
    bool overwritten = false;

private:
    void record_handover(VkCommandBuffer commands, bool to_vulkan);

    std::uint32_t queue_family_ = 0;
    std::vector<VkBufferMemoryBarrier2> buffers_;
    std::vector<VkImageMemoryBarrier2> images_;
};

} // namespace transom::interop
