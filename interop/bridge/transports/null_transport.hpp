#pragma once

#include "interop/bridge/transports/frame_transport.hpp"

namespace transom::interop {

/// `Transport::none`: viewing is off. Slots are plain device memory, and there is no Vulkan device.
class NullTransport final : public FrameTransport {
public:
    NullTransport(BridgeState& bridge, std::string reason) noexcept
        : FrameTransport(bridge, std::move(reason)) {}

    [[nodiscard]] Transport kind() const noexcept override { return Transport::none; }
    [[nodiscard]] bool shows_frames() const noexcept override { return false; }

    std::unique_ptr<Storage> make_buffer_slot(std::size_t bytes,
                                              const TexturePtr& texture) override {
        std::unique_ptr<Storage> storage = make_empty_slot(bytes, texture);
        add_compute_memory(*storage);
        return storage;
    }
    std::unique_ptr<ConsumerTimeline> make_consumer_timeline() override { return nullptr; }
};

} // namespace transom::interop
