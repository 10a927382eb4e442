#pragma once

#include "interop/bridge/transports/frame_transport.hpp"

namespace transom::interop {

/// What `shared` and `relayed` have in common: kernels write the memory that Vulkan reads. Vulkan
/// allocates it, and a GPU imports it. Host code writes to it through a mapping.
class ZeroCopyTransport : public FrameTransport {
public:
    struct MemoryProbe {
        /// Why memory cannot be shared; empty if it can.
        std::string obstacle = {};
        /// The memory whose import was tried. Freeing it can wait for every stream of the device,
        /// so the transport keeps it until the bridge closes.
        std::unique_ptr<compute::Object> memory = nullptr;
    };
    /// Tries to share a page between the two devices.
    static MemoryProbe probe_memory(const VulkanDevice& gpu, compute::Device& device);

    std::unique_ptr<Storage> make_buffer_slot(std::size_t bytes, const TexturePtr& texture) final;
    std::unique_ptr<Storage> make_image_slot(const TexturePtr& texture) final;
    void free_probe() noexcept final { probe_.reset(); }

protected:
    ZeroCopyTransport(BridgeState& bridge, std::string reason, MemoryProbe probe) noexcept
        : FrameTransport(bridge, std::move(reason)), probe_(std::move(probe.memory)) {}

private:
    std::unique_ptr<compute::Object> probe_;
};

} // namespace transom::interop
