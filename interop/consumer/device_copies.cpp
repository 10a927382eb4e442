#include "interop/consumer/device_copies.hpp"

#include "interop/bridge/bridge_state.hpp"

namespace transom::interop {

std::shared_ptr<DeviceCopy> make_device_copy(BridgeState& bridge, const Storage& storage) {
    const VulkanDevice& gpu = *bridge.gpu();
    auto copy = std::make_unique<DeviceCopy>();
    if (storage.texture) {
        copy->image = make_image(gpu, storage.texture->image);
    } else {
        try {
            copy->buffer = make_buffer(gpu, padded_size(storage.capacity),
                                       gpu.buffer_usage() | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                       Placement::device);
        } catch (const VulkanError& error) {
            if (error.result() != VK_ERROR_OUT_OF_DEVICE_MEMORY) {
                throw;
            }
            return nullptr;
        }
        copy->capacity = storage.capacity;
    }
    gpu.labels().name(copy->image.handle.get(), "device copy");
    gpu.labels().name(copy->buffer.handle.get(), "device copy");
    return bridge.deletions().manage(std::move(copy));
}

} // namespace transom::interop
