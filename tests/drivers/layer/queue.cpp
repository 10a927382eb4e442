// Semaphores, submissions and waits: exported timelines, ownership transfers, and device loss.
#include "drivers/layer/layer.hpp"

#include <sys/mman.h>

#include <span>
#include <utility>

namespace rig::layer {

bool Device::is_lost_at(Moment moment) {
    if (!lost && !core::loses_device(moment)) {
        return false;
    }
    // On a lost device the caller may free anything, so lavapipe must be done with it all.
    const std::scoped_lock lock(queue_mutex);
    lost = true;
    RIG_NEXT(*this, vkDeviceWaitIdle)(handle);
    return true;
}

std::shared_ptr<core::Timeline> Device::timeline(VkSemaphore semaphore) {
    const std::scoped_lock lock(mutex);
    const auto found = timelines.find(semaphore);
    return found == timelines.end() ? nullptr : found->second;
}

namespace {

core::Timeline::Backing backing_of(Device& device, VkSemaphore semaphore) {
    return {.value =
                [&device, semaphore] {
                    std::uint64_t value = 0;
                    RIG_NEXT(device, vkGetSemaphoreCounterValue)(device.handle, semaphore, &value);
                    return value;
                },
            .signal =
                [&device, semaphore](std::uint64_t value) {
                    const VkSemaphoreSignalInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                                        nullptr, semaphore, value};
                    RIG_NEXT(device, vkSignalSemaphore)(device.handle, &info);
                },
            .wait =
                [&device, semaphore](std::uint64_t value) {
                    const VkSemaphoreWaitInfo info = {
                        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &semaphore, &value};
                    return RIG_NEXT(device, vkWaitSemaphores)(device.handle, &info, 5'000'000) ==
                           VK_SUCCESS;
                }};
}

VkResult create_semaphore(VkDevice handle, const VkSemaphoreCreateInfo* info,
                          const VkAllocationCallbacks* allocator, VkSemaphore* out) {
    Device& device = device_of(handle);
    if (const VkResult injected = enter("vkCreateSemaphore", core::Makes::object)) {
        return injected;
    }
    // lavapipe is not told of the export.
    VkSemaphoreTypeCreateInfo type = {VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO};
    if (const auto* given = chained<VkSemaphoreTypeCreateInfo>(info->pNext, type.sType)) {
        type = {type.sType, nullptr, given->semaphoreType, given->initialValue};
    }
    const VkSemaphoreCreateInfo plain = {info->sType, &type, info->flags};
    if (const VkResult result =
            RIG_NEXT(device, vkCreateSemaphore)(handle, &plain, allocator, out)) {
        return result;
    }
    core::track("VkSemaphore", *out);
    if (type.semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE) {
        auto timeline =
            std::make_shared<core::Timeline>(backing_of(device, *out), type.initialValue);
        timeline->uuid = device.face.identity.uuid;
        timeline->pci = device.face.identity.pci;
        const std::scoped_lock lock(device.mutex);
        device.timelines[*out] = std::move(timeline);
    }
    return VK_SUCCESS;
}

void destroy_semaphore(VkDevice handle, VkSemaphore semaphore,
                       const VkAllocationCallbacks* allocator) {
    Device& device = device_of(handle);
    core::untrack("VkSemaphore", semaphore);
    if (const auto timeline = device.timeline(semaphore)) {
        if (timeline->cuda_imports > 0) {
            core::breach("vkDestroySemaphore", "CUDA's import of this semaphore still exists");
        }
        timeline->detach();
        const std::scoped_lock lock(device.mutex);
        device.timelines.erase(semaphore);
    }
    RIG_NEXT(device, vkDestroySemaphore)(handle, semaphore, allocator);
}

VkResult export_semaphore(VkDevice handle, const VkSemaphoreGetFdInfoKHR* info, int* fd) {
    const auto timeline = device_of(handle).timeline(info->semaphore);
    if (core::enter("vkGetSemaphoreFdKHR", core::Makes::allocation, 1) != 0 || !timeline) {
        return VK_ERROR_TOO_MANY_OBJECTS;
    }
    *fd = memfd_create("timeline", MFD_CLOEXEC);
    core::add_export(*fd, timeline);
    return VK_SUCCESS;
}

VkResult signal_semaphore(VkDevice handle, const VkSemaphoreSignalInfo* info) {
    Device& device = device_of(handle);
    if (const VkResult injected = enter("vkSignalSemaphore")) {
        return injected;
    }
    if (device.lost) {
        device.timeline(info->semaphore)->force(info->value);
    } else {
        device.timeline(info->semaphore)->signal("vkSignalSemaphore", info->value, false);
    }
    return VK_SUCCESS;
}

VkResult begin_commands(VkCommandBuffer commands, const VkCommandBufferBeginInfo* info) {
    Device& device = device_of(commands);
    {
        const std::scoped_lock lock(device.mutex);
        device.handovers[commands].clear();
    }
    return RIG_NEXT(device, vkBeginCommandBuffer)(commands, info);
}

void barrier(VkCommandBuffer commands, const VkDependencyInfo* info) {
    Device& device = device_of(commands);
    const auto note = [&](const auto& each, const void* resource) {
        const bool to_vulkan = each.srcQueueFamilyIndex == VK_QUEUE_FAMILY_EXTERNAL;
        if (to_vulkan || each.dstQueueFamilyIndex == VK_QUEUE_FAMILY_EXTERNAL) {
            const std::scoped_lock lock(device.mutex);
            device.handovers[commands].push_back({resource, to_vulkan});
        }
    };
    for (const auto& each :
         std::span(info->pBufferMemoryBarriers, info->bufferMemoryBarrierCount)) {
        note(each, each.buffer);
    }
    for (const auto& each : std::span(info->pImageMemoryBarriers, info->imageMemoryBarrierCount)) {
        note(each, each.image);
    }
    RIG_NEXT(device, vkCmdPipelineBarrier2)(commands, info);
}

/// A shared resource must be acquired before it is released, and all must be released by the time
/// that a submission signals anything.
void check_handovers(Device& device, const VkSubmitInfo2& work) {
    using Owner = Shared::Owner;
    const std::scoped_lock lock(device.mutex);
    int& held = device.held;
    for (const auto& commands : std::span(work.pCommandBufferInfos, work.commandBufferInfoCount)) {
        for (const auto& [resource, to_vulkan] : device.handovers[commands.commandBuffer]) {
            const auto found = device.shared.find(resource);
            if (found == device.shared.end()) {
                core::breach("vkQueueSubmit2", "a handover of something that is not exported");
                continue;
            }
            Owner& owner = found->second.owner;
            if (to_vulkan != (owner == Owner::external)) {
                core::breach("vkQueueSubmit2", to_vulkan ? "an acquire without a release"
                                                         : "a release without an acquire");
            }
            held += to_vulkan ? 1 : owner == Owner::vulkan ? -1 : 0;
            owner = to_vulkan ? Owner::vulkan : Owner::external;
            core::count(to_vulkan ? &Counters::ownership_acquires : &Counters::ownership_releases);
        }
    }
    if (work.signalSemaphoreInfoCount > 0 && std::exchange(held, 0) > 0) {
        core::breach("vkQueueSubmit2", "a shared resource is not released to the compute API");
    }
}

void give_turn(bool to_vulkan) {
    if (core::current()->time_sliced) {
        configure([&](Settings& settings) { settings.is_vulkans_turn = to_vulkan; });
    }
}

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* works, VkFence fence) {
    Device& device = device_of(queue);
    if (const VkResult injected = enter("vkQueueSubmit2")) {
        return injected;
    }
    device.is_lost_at(Moment::submit);
    const std::scoped_lock lock(device.queue_mutex);
    if (device.lost) {
        return VK_ERROR_DEVICE_LOST;
    }
    for (const VkSubmitInfo2& work : std::span(works, count)) {
        check_handovers(device, work);
        for (const auto& wait : std::span(work.pWaitSemaphoreInfos, work.waitSemaphoreInfoCount)) {
            const auto timeline = device.timeline(wait.semaphore);
            if (timeline && !timeline->check_wait("vkQueueSubmit2", wait.value)) {
                return VK_ERROR_DEVICE_LOST; // Reported. Submitting could hang the test.
            }
        }
        for (const auto& signal :
             std::span(work.pSignalSemaphoreInfos, work.signalSemaphoreInfoCount)) {
            if (const auto timeline = device.timeline(signal.semaphore)) {
                timeline->promise("vkQueueSubmit2", signal.value);
            }
        }
    }
    give_turn(fence != VK_NULL_HANDLE);
    return RIG_NEXT(device, vkQueueSubmit2)(queue, count, works, fence);
}

VkResult reset_fences(VkDevice handle, std::uint32_t count, const VkFence* fences) {
    give_turn(false);
    return RIG_NEXT(device_of(handle), vkResetFences)(handle, count, fences);
}

} // namespace

#define RIG_WAITS(name)                                                                            \
    RIG_HOOK(name, [](auto handle, auto... rest) {                                                 \
        Device& device = device_of(handle);                                                        \
        const VkResult injected = enter(#name);                                                    \
        return injected != VK_SUCCESS            ? injected                                        \
               : device.is_lost_at(Moment::wait) ? VK_ERROR_DEVICE_LOST                            \
                                                 : RIG_NEXT(device, name)(handle, rest...);        \
    })

void hook_queue(Hooks& hooks) {
    RIG_HOOK(vkCreateSemaphore, create_semaphore);
    RIG_HOOK(vkDestroySemaphore, destroy_semaphore);
    RIG_HOOK(vkGetSemaphoreFdKHR, export_semaphore);
    RIG_HOOK(vkSignalSemaphore, signal_semaphore);
    RIG_HOOK(vkBeginCommandBuffer, begin_commands);
    RIG_HOOK(vkCmdPipelineBarrier2, barrier);
    RIG_HOOK(vkQueueSubmit2, submit);
    RIG_HOOK(vkResetFences, reset_fences);
    RIG_WAITS(vkWaitSemaphores);
    RIG_WAITS(vkGetSemaphoreCounterValue);
    RIG_WAITS(vkWaitForFences);
    RIG_WAITS(vkGetFenceStatus);
    RIG_WAITS(vkQueueWaitIdle);
    RIG_WAITS(vkDeviceWaitIdle);
}

} // namespace rig::layer
