#include "interop/bridge/transports/staged_transport.hpp"

#include "interop/bridge/bridge_state.hpp"
#include "interop/vulkan/pairing.hpp"

namespace transom::interop {

StagedTransport::StagedTransport(BridgeState& bridge, std::string reason)
    : FrameTransport(bridge, std::move(reason)), stager_(bridge) {}

bool StagedTransport::survives_vulkan() const noexcept {
    // The loss of the card that computes puts its memory in doubt, whatever the transport.
    const compute::DeviceInfo& device = bridge().device().info();
    return !device.is_cpu && !shares_device(*bridge().gpu(), device);
}

std::unique_ptr<Storage> StagedTransport::make_buffer_slot(std::size_t bytes,
                                                           const TexturePtr& texture) {
    // Once Vulkan has failed nothing will be drawn, and the simulation goes on without mirrors.
    const bool has_mirror = !bridge().errors().have_consumers_failed();
    std::unique_ptr<Storage> storage = make_empty_slot(bytes, texture);
    if (has_mirror) {
        add_vulkan_buffer(*storage, Placement::host);
    }
    add_compute_memory(*storage);
    if (has_mirror) {
        storage->pinned = bridge().device().pin(storage->buffer.mapped, padded_size(bytes));
    }
    return storage;
}

bool StagedTransport::is_readable(const BridgeLock&, const Version& version,
                                  std::size_t bytes) const noexcept {
    return static_cast<const Storage&>(*version.slot).mirror.bytes_of(version) >= bytes;
}

} // namespace transom::interop
