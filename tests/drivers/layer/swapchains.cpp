// A window system that is slow, stuck, or always resizing.
#include "drivers/layer/layer.hpp"

namespace rig::layer {
namespace {

/// What the settings make of a swapchain, before any injected count.
VkResult state_of(Device& device, VkSwapchainKHR swapchain) {
    const auto settings = core::current();
    if (settings->surface_lost) {
        return VK_ERROR_SURFACE_LOST_KHR;
    }
    const std::scoped_lock lock(device.mutex);
    const VkExtent2D made = device.swapchains.at(swapchain).extent;
    const auto& wanted = settings->surface_extent;
    return wanted && (wanted->width != made.width || wanted->height != made.height)
               ? VK_ERROR_OUT_OF_DATE_KHR
               : VK_SUCCESS;
}

VkPresentModeKHR mode_of(Device& device, VkSwapchainKHR swapchain) {
    const std::scoped_lock lock(device.mutex);
    return device.swapchains.at(swapchain).mode;
}

VkResult adjust(VkResult result, int Settings::*suboptimal) {
    // The test overrode the surface's size, so drop lavapipe's complaint about the real one.
    if (result == VK_SUBOPTIMAL_KHR && core::current()->surface_extent) {
        result = VK_SUCCESS;
    }
    return result == VK_SUCCESS && core::count_down(suboptimal) ? VK_SUBOPTIMAL_KHR : result;
}

VkResult create(VkDevice handle, const VkSwapchainCreateInfoKHR* info,
                const VkAllocationCallbacks* allocator, VkSwapchainKHR* out) {
    Device& device = device_of(handle);
    if (const VkResult injected = enter("vkCreateSwapchainKHR", core::Makes::object)) {
        return injected;
    }
    hold_if_blocked("vkCreateSwapchainKHR");
    if (info->imageExtent.width == 0 || info->imageExtent.height == 0) {
        core::breach("vkCreateSwapchainKHR", "the extent is empty");
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    const VkResult result = RIG_NEXT(device, vkCreateSwapchainKHR)(handle, info, allocator, out);
    if (result == VK_SUCCESS) {
        core::track("VkSwapchainKHR", *out);
        const std::scoped_lock lock(device.mutex);
        device.swapchains[*out] = {info->imageExtent, info->presentMode};
        if (info->presentMode == VK_PRESENT_MODE_IMMEDIATE_KHR) {
            core::count(&Counters::tearing_swapchains);
        }
    }
    return result;
}

void destroy(VkDevice handle, VkSwapchainKHR swapchain, const VkAllocationCallbacks* allocator) {
    Device& device = device_of(handle);
    core::untrack("VkSwapchainKHR", swapchain);
    {
        const std::scoped_lock lock(device.mutex);
        device.swapchains.erase(swapchain);
    }
    RIG_NEXT(device, vkDestroySwapchainKHR)(handle, swapchain, allocator);
}

VkResult acquire(VkDevice handle, VkSwapchainKHR swapchain, std::uint64_t timeout,
                 VkSemaphore semaphore, VkFence fence, std::uint32_t* image) {
    using namespace std::chrono_literals;
    Device& device = device_of(handle);
    if (const VkResult injected = enter("vkAcquireNextImageKHR")) {
        return injected;
    }
    const auto never = core::Clock::now() + 24h;
    core::hold(&Settings::block_acquire, never);
    const std::chrono::nanoseconds patience(std::min<std::uint64_t>(timeout, INT64_MAX / 2));
    if (!core::hold(&Settings::acquire_times_out, std::min(never, core::Clock::now() + patience))) {
        return timeout == 0 ? VK_NOT_READY : VK_TIMEOUT;
    }
    if (device.is_lost_at(Moment::acquire)) {
        return VK_ERROR_DEVICE_LOST;
    }
    if (const VkResult state = state_of(device, swapchain)) {
        return state;
    }
    if (core::count_down(&Settings::out_of_date_acquires)) {
        return VK_ERROR_OUT_OF_DATE_KHR;
    }
    return adjust(RIG_NEXT(device, vkAcquireNextImageKHR)(handle, swapchain, timeout, semaphore,
                                                          fence, image),
                  &Settings::suboptimal_acquires);
}

VkResult present(VkQueue queue, const VkPresentInfoKHR* info) {
    Device& device = device_of(queue);
    if (const VkResult injected = enter("vkQueuePresentKHR")) {
        return injected;
    }
    core::hold(&Settings::block_present, core::Clock::now() + std::chrono::hours(24));
    if (mode_of(device, info->pSwapchains[0]) == VK_PRESENT_MODE_FIFO_KHR) {
        core::hold(&Settings::block_fifo, core::Clock::now() + std::chrono::hours(24));
    }
    core::delay(&Settings::present_delay);
    if (device.is_lost_at(Moment::present)) {
        return VK_ERROR_DEVICE_LOST;
    }
    // Even a present that is refused waits for its semaphores and gives its image back.
    std::unique_lock lock(device.queue_mutex);
    const VkResult result = RIG_NEXT(device, vkQueuePresentKHR)(queue, info);
    lock.unlock();
    if (const VkResult state = state_of(device, info->pSwapchains[0])) {
        return state;
    }
    return core::count_down(&Settings::out_of_date_presents)
               ? VK_ERROR_OUT_OF_DATE_KHR
               : adjust(result, &Settings::suboptimal_presents);
}

} // namespace

void hook_swapchains(Hooks& hooks) {
    RIG_HOOK(vkCreateSwapchainKHR, create);
    RIG_HOOK(vkDestroySwapchainKHR, destroy);
    RIG_HOOK(vkAcquireNextImageKHR, acquire);
    RIG_HOOK(vkQueuePresentKHR, present);
}

} // namespace rig::layer
