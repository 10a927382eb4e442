#pragma once

#include "interop/cpu_time.hpp"
#include "interop/features.hpp"
#include "interop/vk.hpp"

#include <transom/vulkan.hpp>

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
class TRANSOM_API Gpu {
public:
    using Turn = std::recursive_timed_mutex;

    Gpu(std::unique_ptr<Instance> instance, const Adapter& adapter);
    Gpu(const vulkan::Device& borrowed, const Adapter& adapter);
    Gpu(const Gpu&) = delete;
    Gpu& operator=(const Gpu&) = delete;
    ~Gpu();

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
    [[nodiscard]] bool is_cpu() const noexcept;
    [[nodiscard]] bool has_swapchain() const noexcept;
    /// Whether `wrap_host_memory` works, which is only asked of a CPU.
    [[nodiscard]] bool wraps_host_memory() const noexcept;
    [[nodiscard]] bool has_instance_extension(std::string_view extension) const;

    /// For all pipelines of Transom's own device. It is made at the first call.
    [[nodiscard]] VkPipelineCache pipeline_cache() const;
    /// None unless the device is a CPU.
    [[nodiscard]] DriverThreads& driver_threads() noexcept { return driver_threads_; }

    /// Waits while another bridge opens or closes its device; device_list.hpp says why.
    VkResult create_swapchain(const VkSwapchainCreateInfoKHR& info, VkSwapchainKHR& made) const;

    /// Keeps the displays' queue for this thread, so that its `submit` will not have to wait for
    /// another display's presentation. The result holds nothing if the time ran out.
    [[nodiscard]] std::unique_lock<Turn> hold_queue(std::chrono::milliseconds timeout);

    // The displays' queues, locked for the length of each call. A borrowed device has none.
    // Presentation can block, so it has a queue of its own where the device has three.
    void submit(const VkSubmitInfo2& work, VkFence fence);
    VkResult present(const VkPresentInfoKHR& info);
    VkResult finish_drawing();
    VkResult finish_presenting();

    /// Submits without queueing behind a display, where the device has a second queue.
    void submit_setup(const VkSubmitInfo2& work, VkFence fence);
    [[nodiscard]] bool can_submit_setup() const noexcept;

private:
    Turn& present_turn() noexcept;
    std::unique_ptr<Instance> instance_;
    std::unique_ptr<const Adapter> adapter_;
    Features features_;
    vulkan::Device handles_;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkQueue present_queue_ = VK_NULL_HANDLE;
    Turn queue_mutex_;
    Turn present_queue_mutex_;
    std::mutex spare_queue_mutex_;
    mutable std::mutex making_cache_;
    mutable Owned<VkPipelineCache, vkDestroyPipelineCache> pipeline_cache_;
    DriverThreads driver_threads_;
};

} // namespace transom::interop
