#pragma once

#include "base/cpu_time.hpp"
#include "interop/vulkan/debug_labels.hpp"
#include "interop/vulkan/features.hpp"
#include "interop/vulkan/vk.hpp"

#include <transom/vulkan.hpp>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

namespace transom::interop {

class Instance;
struct Adapter;

/// A Vulkan 1.3 device: Transom's own, or an embedder's. Thread-safe.
///
/// Transom's own has the features of `choose_features`, every surface extension that the instance
/// offers, and one graphics and compute queue.
class TRANSOM_API VulkanDevice {
public:
    using QueueMutex = std::recursive_timed_mutex;

    VulkanDevice(std::unique_ptr<Instance> instance, const Adapter& adapter);
    VulkanDevice(const vulkan::Device& borrowed, const Adapter& adapter);
    VulkanDevice(const VulkanDevice&) = delete;
    VulkanDevice& operator=(const VulkanDevice&) = delete;
    ~VulkanDevice();

    [[nodiscard]] VkInstance instance() const noexcept { return handles_.instance; }
    [[nodiscard]] VkPhysicalDevice physical() const noexcept { return handles_.physical_device; }
    [[nodiscard]] VkDevice device() const noexcept { return handles_.device; }
    [[nodiscard]] std::uint32_t queue_family() const noexcept { return handles_.queue_family; }
    [[nodiscard]] VkBufferUsageFlags buffer_usage() const noexcept { return handles_.buffer_usage; }
    [[nodiscard]] bool is_borrowed() const noexcept { return instance_ == nullptr; }

    [[nodiscard]] const Adapter& adapter() const noexcept { return *adapter_; }
    [[nodiscard]] const std::string& name() const noexcept;
    [[nodiscard]] const VkPhysicalDeviceLimits& limits() const noexcept;
    [[nodiscard]] const Features& features() const noexcept { return features_; }
    [[nodiscard]] const DebugLabels& labels() const noexcept { return labels_; }
    [[nodiscard]] bool is_cpu() const noexcept;
    [[nodiscard]] bool has_swapchain() const noexcept;
    /// Whether `wrap_host_memory` works, which is only asked of a CPU.
    [[nodiscard]] bool wraps_host_memory() const noexcept;
    [[nodiscard]] bool has_instance_extension(std::string_view extension) const;

    /// The size of all that `make_buffer`, `wrap_host_memory` and `make_image` have made on it.
    [[nodiscard]] std::atomic<std::uint64_t>& bytes_allocated() const noexcept {
        return bytes_allocated_;
    }

    /// For all pipelines of Transom's own device. It is made at the first call.
    [[nodiscard]] VkPipelineCache pipeline_cache() const;
    /// The threads that the driver draws on. There are none unless the device is a CPU.
    [[nodiscard]] base::DriverThreads& driver_threads() noexcept { return driver_threads_; }

    /// Waits while another bridge opens or closes its device; device_list.hpp says why.
    VkResult create_swapchain(const VkSwapchainCreateInfoKHR& info, VkSwapchainKHR& made) const;

    /// Locks the drawing queue for this thread, so that a later `submit` cannot block behind
    /// another viewer's presentation. The result owns no lock if the time ran out.
    [[nodiscard]] std::unique_lock<QueueMutex> hold_queue(std::chrono::milliseconds timeout);

    // These lock their queue for the length of the call. A borrowed device has no such queues.
    // Presentation can block, so it has a queue of its own where the device has three.
    void submit(const VkSubmitInfo2& work, VkFence fence);
    VkResult present(const VkPresentInfoKHR& info);
    VkResult finish_drawing();
    VkResult finish_presenting();

    /// Submits one-off work, such as a new image's layout, without waiting behind a viewer. That
    /// takes a second queue, where the device has one.
    void submit_setup(const VkSubmitInfo2& work, VkFence fence);
    [[nodiscard]] bool can_submit_setup() const noexcept;

private:
    QueueMutex& present_mutex() noexcept;
    std::unique_ptr<Instance> instance_;
    std::unique_ptr<const Adapter> adapter_;
    Features features_;
    vulkan::Device handles_;
    DebugLabels labels_;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkQueue present_queue_ = VK_NULL_HANDLE;
    QueueMutex queue_mutex_;
    QueueMutex present_queue_mutex_;
    std::mutex spare_queue_mutex_;
    mutable std::mutex pipeline_cache_mutex_;
    mutable Owned<VkPipelineCache, vkDestroyPipelineCache> pipeline_cache_;
    base::DriverThreads driver_threads_;
    mutable std::atomic<std::uint64_t> bytes_allocated_ = 0;
};

} // namespace transom::interop
