#pragma once

#include "interop/bridge/bridge_state.hpp"
#include "interop/bridge/transports/zero_copy_transport.hpp"

namespace transom::interop {

/// `Transport::relayed`: memory is shared, but semaphores are not. The host signals a stream's
/// timeline once the frame's event has passed, so only finished frames are leased.
class RelayedTransport final : public ZeroCopyTransport {
public:
    RelayedTransport(BridgeState& bridge, std::string reason, MemoryProbe probe) noexcept
        : ZeroCopyTransport(bridge, std::move(reason), std::move(probe)) {}

    [[nodiscard]] Transport kind() const noexcept override { return Transport::relayed; }

    std::unique_ptr<Timeline> make_stream_timeline() override {
        return std::make_unique<Timeline>(*bridge().gpu(), nullptr);
    }
    void on_finish(const Timeline& timeline, std::uint64_t step) override { timeline.signal(step); }
};

} // namespace transom::interop
