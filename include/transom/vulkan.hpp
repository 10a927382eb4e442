// For a renderer that has its own VkDevice. Needs only transom::interop.
#pragma once

#include <transom/bridge.hpp>

#include <vulkan/vulkan.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace transom::interop {
class Consumer;
}

namespace transom::vulkan {

/// How to create a VkDevice that a bridge can use.
struct Requirements {
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    /// Device extensions to enable. The strings are static.
    std::vector<const char*> extensions = {};
    /// Features to enable: add your own, and chain both into VkDeviceCreateInfo.
    VkPhysicalDeviceVulkan12Features features12 = {};
    VkPhysicalDeviceVulkan13Features features13 = {};
};

/// `instance` must have been created for Vulkan 1.3 or later. It needs no extension.
TRANSOM_API Requirements requirements(Stream stream, VkInstance instance,
                                      const BridgeOptions& options = {});

/// A renderer's device, created as `requirements` asked. All handles are borrowed.
struct Device {
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    /// The family of the one queue to which leases are submitted. Transom never submits to it.
    std::uint32_t queue_family = 0;
    /// How many submitted leases may be unfinished at once, from 1 to 8.
    std::uint32_t frames_in_flight = 2;
    /// How the renderer reads arrays. With SHADER_DEVICE_ADDRESS, enable bufferDeviceAddress.
    VkBufferUsageFlags buffer_usage =
        VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
    /// Another queue of that family, for Transom alone. Without one, textures cost one copy.
    VkQueue spare_queue = VK_NULL_HANDLE;
};

/// Close or destroy the bridge before the device. It takes no Viewer.
TRANSOM_API Bridge make_bridge(Stream stream, const Device& device,
                               const BridgeOptions& options = {});

/// One array or texture as of a leased frame. It converts to true when there is memory to read.
/// An array that no frame has written has none, and counts as zeros.
struct Leased {
    /// An array's memory, from offset 0. Read only.
    VkBuffer buffer = VK_NULL_HANDLE;
    /// Zero unless the buffer usage has SHADER_DEVICE_ADDRESS.
    VkDeviceAddress address = 0;
    /// A texture's memory, for sampling or as a transfer source, and a view of all its levels.
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;
    VkFormat format = VK_FORMAT_UNDEFINED;
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;

    Shape shape = {};
    /// The live elements, and their size. What lies beyond them is unspecified.
    std::size_t count = 0;
    VkDeviceSize bytes = 0;
    /// The last frame that changed the contents, the count or the shape.
    std::uint64_t frame = 0;
    /// The contents exist but cannot be read now, as while `lockstep` overwrites them.
    /// Keep showing the last picture.
    bool busy = false;
    /// What `Frame::set_camera` said in the frame that wrote it.
    std::optional<Camera> camera = std::nullopt;
    /// Set only after `Frame::copy_strided`. The element at index zero is then at byte `origin`.
    std::optional<Strides> strides = std::nullopt;
    VkDeviceSize origin = 0;

    explicit operator bool() const noexcept {
        return buffer != VK_NULL_HANDLE || image != VK_NULL_HANDLE;
    }
};

/// The right to read one published frame in one queue submission:
///
///     auto lease = transom::vulkan::acquire(bridge);
///     lease.record_acquire(commands);
///     if (auto field = lease.get(array)) { /* bind field.buffer and draw */ }
///     lease.record_release(commands);
///     /* vkQueueSubmit2 with lease.waits() and lease.signals() */
///     lease.submitted();
///
/// A lease destroyed without `submitted()` is cancelled, and its commands must not be submitted.
class TRANSOM_API Lease {
public:
    Lease(Lease&& other) noexcept;
    Lease& operator=(Lease&& other) noexcept;
    ~Lease();

    /// The frame's number as `publish()` returned it; zero while none has finished.
    [[nodiscard]] std::uint64_t frame() const noexcept { return frame_; }

    [[nodiscard]] Leased get(const AnyArray& array) const;

    /// Record the barriers that go before the first read and after the last, outside a render pass.
    void record_acquire(VkCommandBuffer commands) const;
    void record_release(VkCommandBuffer commands) const;

    /// Timeline semaphores for the submission. Every wait's signal has already been enqueued.
    [[nodiscard]] const std::vector<VkSemaphoreSubmitInfo>& waits() const;
    [[nodiscard]] const std::vector<VkSemaphoreSubmitInfo>& signals() const;

    /// Call once the submission has succeeded. It ends the lease.
    void submitted();

private:
    friend struct detail::Access;
    Lease(std::shared_ptr<interop::Consumer> consumer, std::uint64_t frame) noexcept;

    std::shared_ptr<interop::Consumer> consumer_;
    std::uint64_t frame_;
};

/// Leases the newest frame that can be drawn, which may be the same as last time. Never blocks.
/// One lease is open at a time. The renderer counts as watching from its first call.
[[nodiscard]] TRANSOM_API Lease acquire(const Bridge& bridge);

/// Waits until `acquire` has a frame that has not been submitted yet. False if `timeout` passes.
/// A renderer that also produces the frames calls it before `acquire` under `lockstep`.
TRANSOM_API bool wait(const Bridge& bridge, std::chrono::nanoseconds timeout);

} // namespace transom::vulkan
