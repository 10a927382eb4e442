// Handing Vulkan's memory and semaphores to a compute device.
#pragma once

#include "compute/device.hpp"
#include "interop/vulkan/memory.hpp"

#include <chrono>
#include <cstdint>
#include <memory>

namespace transom::interop {

compute::ExportedMemory export_memory(const VulkanDevice& gpu, const Allocation& allocation);

/// Puts a new exported image in the GENERAL layout and releases it to the compute device. Blocks.
void release_to_compute(VulkanDevice& gpu, const Image& image);

/// A timeline semaphore that starts at zero. Thread-safe.
class Timeline {
public:
    /// With an `importer`, that device's streams can signal it and wait for it too.
    Timeline(const VulkanDevice& gpu, compute::Device* importer);

    [[nodiscard]] VkSemaphore handle() const noexcept { return semaphore_.get(); }
    [[nodiscard]] compute::Timeline* imported() const noexcept { return imported_.get(); }

    [[nodiscard]] std::uint64_t value() const;
    /// False if the time runs out.
    [[nodiscard]] bool wait(std::uint64_t value, std::chrono::nanoseconds timeout) const;
    void signal(std::uint64_t value) const;

private:
    VkDevice device_;
    Owned<VkSemaphore, vkDestroySemaphore> semaphore_;
    std::unique_ptr<compute::Timeline> imported_;
};

} // namespace transom::interop
