// drm-shim ends every wait at once, but leaves the counters of timeline semaphores at zero, so a
// viewer would never learn that it has finished reading a frame. Here a counter has the value of
// its last submitted signal.
#include "gpu_drivers/layer/layer.hpp"

#include <algorithm>
#include <span>

namespace shim {
namespace {

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo2* batches, VkFence fence) {
    const VkResult result = NEXT(queue, vkQueueSubmit2)(queue, count, batches, fence);
    Device& state = state_of(queue);
    const std::scoped_lock lock(state.mutex);
    for (const VkSubmitInfo2& batch : std::span(batches, result == VK_SUCCESS ? count : 0)) {
        for (const VkSemaphoreSubmitInfo& signal :
             std::span(batch.pSignalSemaphoreInfos, batch.signalSemaphoreInfoCount)) {
            state.signalled[signal.semaphore] = signal.value;
        }
    }
    return result;
}

VkResult get_counter(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
    const VkResult result = NEXT(device, vkGetSemaphoreCounterValue)(device, semaphore, value);
    Device& state = state_of(device);
    const std::scoped_lock lock(state.mutex);
    *value = std::max(*value, state.signalled[semaphore]);
    return result;
}

void destroy_semaphore(VkDevice device, VkSemaphore semaphore,
                       const VkAllocationCallbacks* allocator) {
    Device& state = state_of(device);
    const std::scoped_lock lock(state.mutex);
    state.signalled.erase(semaphore);
    NEXT(device, vkDestroySemaphore)(device, semaphore, allocator);
}

} // namespace

PFN_vkVoidFunction timeline_function(std::string_view name) {
    return name == "vkQueueSubmit2"               ? hook(submit)
           : name == "vkGetSemaphoreCounterValue" ? hook(get_counter)
           : name == "vkDestroySemaphore"         ? hook(destroy_semaphore)
                                                  : nullptr;
}

} // namespace shim
