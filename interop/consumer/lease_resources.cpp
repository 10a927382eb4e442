#include "interop/consumer/lease_resources.hpp"

#include "interop/bridge/bridge_state.hpp"

#include <algorithm>

namespace transom::interop {

vulkan::Leased LeaseResources::describe(const BridgeLock&, const ArrayState& array,
                                        const Version* version) {
    const Version& known = version != nullptr ? *version : array.last();
    return {.format = array.is_texture() ? array.texture()->image.format : VK_FORMAT_UNDEFINED,
            .shape = known.shape,
            .count = known.count,
            .bytes = known.count * array.element().size,
            .frame = known.frame,
            .busy = version == nullptr};
}

void LeaseResources::add_array(const BridgeLock& lock, const ArrayState& array,
                               const Version* version, DeviceCopies& copies) {
    Entry& entry =
        entries_.emplace_back(Entry{.array = array.id, .leased = describe(lock, array, version)});
    if (version == nullptr || !version->slot) {
        return;
    }
    entry.storage = storage_of(version->slot);
    ++entry.storage->pins;
    entry.write_id = version->write_id;
    entry.bytes = array.live_bytes(lock, *version);
    entry.leased.camera = entry.storage->camera;
    if (const std::optional<Span>& span = entry.storage->span) {
        entry.leased.strides = span->strides;
        entry.leased.origin = span->origin;
    }
    entry.needs_copy = copies.is_needed_for(*entry.storage);
    if (entry.needs_copy) {
        entry.copy = copies.request(lock, array.id);
    }
}

void LeaseResources::prepare_submission(const BridgeLock& lock, BridgeState& bridge,
                                        std::uint64_t frame, SubmissionLog& submissions) {
    bridge.streams().append_waits(lock, frame > bridge.slots(lock).finished(), waits_);
    const auto signal = [&](const Timeline& timeline) {
        signals_.push_back({.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                            .semaphore = timeline.handle(),
                            .value = submissions.submitted(lock) + 1,
                            .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT});
    };
    const ConsumerTimeline& timeline = *submissions.timeline(lock);
    if (timeline.for_streams) {
        signal(*timeline.for_streams);
    }
    signal(timeline.for_host);
    // Each array can have a slot and a copy.
    submissions.reserve_reads(lock, 2 * entries_.size());
}

void LeaseResources::seal(std::uint32_t queue_family) {
    queue_family_ = queue_family;
    for (Entry& entry : entries_) {
        if (!entry.storage) {
            continue;
        }
        const Storage& storage = *entry.storage;
        if (storage.texture) {
            const Image& image = entry.copy ? entry.copy->image : storage.image;
            entry.leased.image = image.handle.get();
            entry.leased.view = image.view.get();
            entry.leased.layout = VK_IMAGE_LAYOUT_GENERAL;
        } else {
            const Buffer& buffer = entry.copy ? entry.copy->buffer : storage.buffer;
            entry.leased.buffer = buffer.handle.get();
            entry.leased.address = buffer.address;
        }
        if (storage.image.handle) {
            image_barriers_.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                       .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                       .image = storage.image.handle.get(),
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0,
                                                            storage.texture->image.levels, 0, 1}});
        } else if (storage.exported) {
            buffer_barriers_.push_back({.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                        .buffer = storage.buffer.handle.get(),
                                        .size = VK_WHOLE_SIZE});
        }
    }
}

std::uint64_t LeaseResources::note_submission(const BridgeLock& lock,
                                              SubmissionLog& submissions) noexcept {
    std::uint64_t copied = 0;
    for (const Entry& entry : entries_) {
        if (entry.storage) {
            submissions.add_read(lock, entry.storage);
        }
        if (entry.copy) {
            submissions.add_read(lock, entry.copy);
        }
        if (entry.has_stale_copy() && has_recorded_copies_) {
            entry.copy->write_id = entry.write_id;
            entry.copy->bytes = entry.bytes;
            copied += entry.bytes;
        }
    }
    return copied;
}

void LeaseResources::end(const BridgeLock&) noexcept {
    for (const Entry& entry : entries_) {
        if (entry.storage) {
            --entry.storage->pins;
        }
    }
    entries_.clear();
    waits_.clear();
    signals_.clear();
    buffer_barriers_.clear();
    image_barriers_.clear();
    has_recorded_copies_ = has_made_copies_ = false;
}

const LeaseResources::Entry* LeaseResources::find_entry(std::uint64_t array) const noexcept {
    const auto found = std::ranges::lower_bound(entries_, array, {}, &Entry::array);
    return found != entries_.end() && found->array == array ? &*found : nullptr;
}

const vulkan::Leased* LeaseResources::find(std::uint64_t array) const noexcept {
    const Entry* entry = find_entry(array);
    return entry != nullptr ? &entry->leased : nullptr;
}

bool LeaseResources::reads(std::uint64_t array) const noexcept {
    const Entry* entry = find_entry(array);
    return entry != nullptr && entry->storage != nullptr;
}

void LeaseResources::record_acquire(VkCommandBuffer commands) {
    record_ownership_transfer(commands, true);
    bool has_uploaded = false;
    for (const Entry& entry : entries_) {
        if (!entry.has_stale_copy() || has_made_copies_) {
            continue;
        }
        VkBuffer from = entry.storage->buffer.handle.get();
        if (entry.storage->texture) {
            record_texture_copy(commands, *entry.storage->texture, from, entry.leased.image);
        } else if (entry.bytes > 0) {
            // A viewer's last picture has finished, so nothing reads the copy now.
            const VkBufferCopy live = {.size = padded_size(entry.bytes)};
            vkCmdCopyBuffer(commands, from, entry.leased.buffer, 1, &live);
            has_uploaded = true;
        }
    }
    if (has_uploaded) {
        const VkMemoryBarrier2 uploaded = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
                                           .srcStageMask = VK_PIPELINE_STAGE_2_COPY_BIT,
                                           .srcAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                           .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                           .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT};
        const VkDependencyInfo dependency = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                             .memoryBarrierCount = 1,
                                             .pMemoryBarriers = &uploaded};
        vkCmdPipelineBarrier2(commands, &dependency);
    }
    has_recorded_copies_ = true;
}

void LeaseResources::record_release(VkCommandBuffer commands) {
    record_ownership_transfer(commands, false);
}

// Host memory needs no barrier: a submission makes earlier host writes visible.
void LeaseResources::record_ownership_transfer(VkCommandBuffer commands, bool to_vulkan) {
    if (buffer_barriers_.empty() && image_barriers_.empty()) {
        return;
    }
    const auto direct = [&](auto& barrier) {
        barrier.srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
        barrier.dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
        barrier.dstAccessMask = to_vulkan ? VK_ACCESS_2_MEMORY_READ_BIT : VK_ACCESS_2_NONE;
        barrier.srcQueueFamilyIndex = to_vulkan ? VK_QUEUE_FAMILY_EXTERNAL : queue_family_;
        barrier.dstQueueFamilyIndex = to_vulkan ? queue_family_ : VK_QUEUE_FAMILY_EXTERNAL;
    };
    std::ranges::for_each(buffer_barriers_, direct);
    std::ranges::for_each(image_barriers_, direct);
    const VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .bufferMemoryBarrierCount = static_cast<std::uint32_t>(buffer_barriers_.size()),
        .pBufferMemoryBarriers = buffer_barriers_.data(),
        .imageMemoryBarrierCount = static_cast<std::uint32_t>(image_barriers_.size()),
        .pImageMemoryBarriers = image_barriers_.data()};
    vkCmdPipelineBarrier2(commands, &dependency);
}

} // namespace transom::interop
