#pragma once

#include "interop/bridge/transports/zero_copy_transport.hpp"

namespace transom::interop {

/// `Transport::shared`: semaphores are shared as well as memory, so the host is in neither path.
/// A stream signals its frames to Vulkan, and under `lockstep` waits for Vulkan's reads.
class SharedTransport final : public ZeroCopyTransport {
public:
    /// Tries to share a timeline semaphore. Returns why that fails; empty if it works.
    static std::string probe_timelines(const VulkanDevice& gpu, compute::Device& device);

    SharedTransport(BridgeState& bridge, std::string reason, MemoryProbe probe) noexcept
        : ZeroCopyTransport(bridge, std::move(reason), std::move(probe)) {}

    [[nodiscard]] Transport kind() const noexcept override { return Transport::shared; }
    [[nodiscard]] bool signals_in_stream() const noexcept override { return true; }

    std::unique_ptr<Timeline> make_stream_timeline() override;
    void on_publish(const Timeline& timeline, compute::StreamHandle stream,
                    std::uint64_t step) override;
    void on_stream_failure(const Timeline& timeline, std::uint64_t last_step) override;
    std::unique_ptr<ConsumerTimeline> make_consumer_timeline() override;
};

} // namespace transom::interop
