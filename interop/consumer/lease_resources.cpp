#include "interop/reading.hpp"

#include <algorithm>

namespace transom::interop {

vulkan::Leased Reading::describe(const ArrayState& array, const Version* version) {
    const Version& known = version != nullptr ? *version : array.last();
    return {.format = array.texture ? array.texture->image.format : VK_FORMAT_UNDEFINED,
            .shape = known.shape,
            .count = known.count,
            .bytes = known.count * array.element.size,
            .frame = known.frame,
            .busy = version == nullptr};
}

void Reading::seal(std::uint32_t queue_family) {
    queue_family_ = queue_family;
    for (Entry& entry : entries) {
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
            images_.push_back({.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                               .oldLayout = VK_IMAGE_LAYOUT_GENERAL,
                               .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                               .image = storage.image.handle.get(),
                               .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0,
                                                    storage.texture->image.levels, 0, 1}});
        } else if (storage.exported) {
            buffers_.push_back({.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                .buffer = storage.buffer.handle.get(),
                                .size = VK_WHOLE_SIZE});
        }
    }
}

void Reading::clear() noexcept {
    entries.clear();
    waits.clear();
    signals.clear();
    buffers_.clear();
    images_.clear();
    recorded_copies = false;
}

const Reading::Entry* Reading::find(std::uint64_t array) const noexcept {
    const auto found = std::ranges::lower_bound(entries, array, {}, &Entry::array);
    return found != entries.end() && found->array == array ? &*found : nullptr;
}

void Reading::record_acquire(VkCommandBuffer commands) {
    record_handover(commands, true);
    bool has_uploaded = false;
    for (const Entry& entry : entries) {
        if (!entry.is_stale()) {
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
    recorded_copies = true;
}

void Reading::record_release(VkCommandBuffer commands) {
    record_handover(commands, false);
}

// Host memory needs no barrier: a submission makes earlier host writes visible.
void Reading::record_handover(VkCommandBuffer commands, bool to_vulkan) {
    if (buffers_.empty() && images_.empty()) {
        return;
    }
    const auto direct = [&](auto& barrier) {
        barrier.srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
        barrier.dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
        barrier.dstAccessMask = to_vulkan ? VK_ACCESS_2_MEMORY_READ_BIT : VK_ACCESS_2_NONE;
        barrier.srcQueueFamilyIndex = to_vulkan ? VK_QUEUE_FAMILY_EXTERNAL : queue_family_;
        barrier.dstQueueFamilyIndex = to_vulkan ? queue_family_ : VK_QUEUE_FAMILY_EXTERNAL;
    };
    std::ranges::for_each(buffers_, direct);
    std::ranges::for_each(images_, direct);
    const VkDependencyInfo dependency = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
        .bufferMemoryBarrierCount = static_cast<std::uint32_t>(buffers_.size()),
        .pBufferMemoryBarriers = buffers_.data(),
        .imageMemoryBarrierCount = static_cast<std::uint32_t>(images_.size()),
        .pImageMemoryBarriers = images_.data()};
    vkCmdPipelineBarrier2(commands, &dependency);
}

} // namespace transom::interop
