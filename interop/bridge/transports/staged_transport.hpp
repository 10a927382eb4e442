#pragma once

#include "interop/bridge/transports/frame_transport.hpp"
#include "interop/bridge/transports/stager.hpp"

namespace transom::interop {

/// `Transport::staged`: nothing is shared, so it works between any two devices and needs no probe.
/// Kernels write the compute device's own memory. Each slot also has a mirror in host memory, which
/// the stager fills and Vulkan reads.
class StagedTransport final : public FrameTransport {
public:
    StagedTransport(BridgeState& bridge, std::string reason);

    [[nodiscard]] Transport kind() const noexcept override { return Transport::staged; }
    [[nodiscard]] bool survives_vulkan() const noexcept override;

    std::unique_ptr<Storage> make_buffer_slot(std::size_t bytes,
                                              const TexturePtr& texture) override;

    [[nodiscard]] bool copies_frames() const noexcept override { return true; }
    [[nodiscard]] bool is_readable(const BridgeLock& lock, const Version& version,
                                   std::size_t bytes) const noexcept override;
    void notify(const BridgeLock& lock) noexcept override { stager_.notify(lock); }
    void stop() noexcept override { stager_.stop(); }

private:
    Stager stager_;
};

} // namespace transom::interop
