#include "interop/vulkan/device.hpp"

#include "interop/vulkan/adapter.hpp"
#include "interop/vulkan/device_list.hpp"
#include "interop/vulkan/instance.hpp"

#include <algorithm>

namespace transom::interop {

VulkanDevice::VulkanDevice(std::unique_ptr<Instance> instance, const Adapter& adapter)
    : instance_(std::move(instance)), adapter_(std::make_unique<Adapter>(adapter)),
      features_(choose_features(adapter.handle)) {
    handles_.instance = instance_->get();
    handles_.physical_device = adapter.handle;
    handles_.queue_family = adapter.queue_family;
    handles_.buffer_usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                            VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                            VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                            VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (is_cpu()) {
        handles_.buffer_usage |= VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
    }

    std::vector<const char*> extensions = export_extensions(adapter);
    if (has_swapchain()) {
        extensions.push_back(VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    }
    if (wraps_host_memory()) {
        extensions.push_back(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME);
    }
    Features chain = features_;
    chain.v11.pNext = &chain.v12;
    chain.v12.pNext = &chain.v13;
    const float priorities[3] = {0.5F, 0.5F, 0.5F};
    const VkDeviceQueueCreateInfo queues = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                            .queueFamilyIndex = adapter.queue_family,
                                            .queueCount = std::min(adapter.queue_count, 3U),
                                            .pQueuePriorities = priorities};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &chain.v11,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queues,
                                     .enabledExtensionCount =
                                         static_cast<std::uint32_t>(extensions.size()),
                                     .ppEnabledExtensionNames = extensions.data(),
                                     .pEnabledFeatures = &chain.v10};
    const DeviceListChange change;
    check(vkCreateDevice(adapter.handle, &info, nullptr, &handles_.device), "open " + adapter.name);
    labels_ = {handles_.instance, adapter.handle, handles_.device};
    vkGetDeviceQueue(handles_.device, adapter.queue_family, 0, &queue_);
    vkGetDeviceQueue(handles_.device, adapter.queue_family, queues.queueCount > 2 ? 2 : 0,
                     &present_queue_);
    if (queues.queueCount > 1) {
        vkGetDeviceQueue(handles_.device, adapter.queue_family, 1, &handles_.spare_queue);
    }
}

VulkanDevice::VulkanDevice(const vulkan::Device& borrowed, const Adapter& adapter)
    : adapter_(std::make_unique<Adapter>(adapter)), handles_(borrowed),
      labels_(borrowed.instance, borrowed.physical_device, borrowed.device) {}

VulkanDevice::~VulkanDevice() {
    if (!is_borrowed()) {
        vkDeviceWaitIdle(handles_.device);
        pipeline_cache_ = {};
        const DeviceListChange change;
        vkDestroyDevice(handles_.device, nullptr);
    }
}

const std::string& VulkanDevice::name() const noexcept {
    return adapter_->name;
}

const VkPhysicalDeviceLimits& VulkanDevice::limits() const noexcept {
    return adapter_->properties.limits;
}

bool VulkanDevice::is_cpu() const noexcept {
    return adapter_->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

bool VulkanDevice::has_swapchain() const noexcept {
    return adapter_->has_swapchain && has_instance_extension(VK_KHR_SURFACE_EXTENSION_NAME);
}

bool VulkanDevice::wraps_host_memory() const noexcept {
    return !is_borrowed() && is_cpu() && adapter_->imports_host_memory;
}

bool VulkanDevice::has_instance_extension(std::string_view extension) const {
    return instance_ != nullptr && instance_->has_extension(extension);
}

VkPipelineCache VulkanDevice::pipeline_cache() const {
    const std::scoped_lock lock(pipeline_cache_mutex_);
    if (!pipeline_cache_) {
        const VkPipelineCacheCreateInfo info = {.sType =
                                                    VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
        pipeline_cache_ = {device(), vkCreatePipelineCache, info, "create a pipeline cache"};
    }
    return pipeline_cache_.get();
}

void VulkanDevice::submit(const VkSubmitInfo2& work, VkFence fence) {
    const std::scoped_lock lock(queue_mutex_);
    check(vkQueueSubmit2(queue_, 1, &work, fence), "submit work");
}

std::unique_lock<VulkanDevice::QueueMutex>
VulkanDevice::hold_queue(std::chrono::milliseconds timeout) {
    // ThreadSanitizer follows a timed lock on the system clock only.
    return {queue_mutex_, std::chrono::system_clock::now() + timeout};
}

VulkanDevice::QueueMutex& VulkanDevice::present_mutex() noexcept {
    return present_queue_ == queue_ ? queue_mutex_ : present_queue_mutex_;
}

VkResult VulkanDevice::create_swapchain(const VkSwapchainCreateInfoKHR& info,
                                        VkSwapchainKHR& made) const {
    const DeviceListWalk walk;
    return vkCreateSwapchainKHR(handles_.device, &info, nullptr, &made);
}

VkResult VulkanDevice::present(const VkPresentInfoKHR& info) {
    const std::scoped_lock lock(present_mutex());
    return vkQueuePresentKHR(present_queue_, &info);
}

VkResult VulkanDevice::finish_drawing() {
    const std::scoped_lock lock(queue_mutex_);
    return vkQueueWaitIdle(queue_);
}

VkResult VulkanDevice::finish_presenting() {
    const std::scoped_lock lock(present_mutex());
    return vkQueueWaitIdle(present_queue_);
}

void VulkanDevice::submit_setup(const VkSubmitInfo2& work, VkFence fence) {
    if (handles_.spare_queue == VK_NULL_HANDLE) {
        submit(work, fence);
        return;
    }
    const std::scoped_lock lock(spare_queue_mutex_);
    check(vkQueueSubmit2(handles_.spare_queue, 1, &work, fence), "submit work");
}

bool VulkanDevice::can_submit_setup() const noexcept {
    return queue_ != VK_NULL_HANDLE || handles_.spare_queue != VK_NULL_HANDLE;
}

} // namespace transom::interop
