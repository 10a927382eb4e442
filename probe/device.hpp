// Plain Vulkan, as a renderer with its own device has it. Failures throw transom::Error.
#pragma once

#include "interop/vulkan/loader.hpp"

#include <transom/vulkan.hpp>

#include <functional>
#include <memory>
#include <span>
#include <type_traits>

namespace probe {

// The command must start on a machine with no Vulkan loader, so it links none.
TRANSOM_USE_VULKAN_LOADER

void check(VkResult result, const char* what);

template <class Handle>
using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

struct Buffer {
    Owned<VkDeviceMemory> memory;
    Owned<VkBuffer> handle;
    std::size_t bytes = 0;
    /// Set for host memory.
    void* mapped = nullptr;
    VkDeviceAddress address = 0;
};

/// A borrowed device and its queue.
struct Context {
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    std::uint32_t queue_family = 0;
    std::function<void(const VkSubmitInfo2&, VkFence)> submit = {};

    template <class Handle>
    using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);
    template <class Info, class Handle>
    using Create = VkResult (*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*);

    template <class Handle>
    [[nodiscard]] Owned<Handle> adopt(Handle object, Destroy<Handle> destroy) const {
        return {object, [owner = device, destroy](Handle old) { destroy(owner, old, nullptr); }};
    }

    template <class Info, class Handle>
    [[nodiscard]] Owned<Handle> create(Create<Info, Handle> make, Destroy<Handle> destroy,
                                       const std::type_identity_t<Info>& info) const {
        Handle object = VK_NULL_HANDLE;
        check(make(device, &info, nullptr, &object), "creating an object");
        return adopt(object, destroy);
    }

    [[nodiscard]] Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs,
                                                 bool on_host) const;
    /// For transfers both ways, and for shaders to read: by address, as a block or as vertices.
    [[nodiscard]] Buffer make_buffer(std::size_t bytes, bool on_host) const;
};

/// An instance and a device as `vulkan::requirements` asks, with dynamic rendering and addresses.
class Device {
public:
    explicit Device(transom::Stream stream, const transom::BridgeOptions& options = {});

    [[nodiscard]] const Context& context() const noexcept { return context_; }
    [[nodiscard]] VkQueue queue() const noexcept { return queue_; }
    /// For `vulkan::make_bridge`.
    [[nodiscard]] transom::vulkan::Device description(std::uint32_t frames_in_flight) const;

private:
    Owned<VkInstance> instance_;
    Owned<VkDevice> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    Context context_;
};

/// One command buffer, with one submission in flight at most. Its destructor waits for that.
class Commands {
public:
    explicit Commands(Context context);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands();

    /// Waits for the last submission, and starts recording.
    VkCommandBuffer begin();
    void submit(std::span<const VkSemaphoreSubmitInfo> waits = {},
                std::span<const VkSemaphoreSubmitInfo> signals = {});
    /// Records the lease's release, submits, and ends the lease.
    void submit(transom::vulkan::Lease& lease);
    void wait();

private:
    Context context_;
    Owned<VkCommandPool> pool_;
    Owned<VkFence> fence_;
    VkCommandBuffer buffer_ = VK_NULL_HANDLE;
    bool pending_ = false;
};

/// Orders all earlier work before all later work, and before the host's reads.
void barrier(VkCommandBuffer commands);

} // namespace probe
