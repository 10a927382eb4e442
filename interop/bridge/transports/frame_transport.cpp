#include "interop/bridge/transports/frame_transport.hpp"

#include "interop/bridge/bridge_state.hpp"

namespace transom::interop {

std::unique_ptr<ConsumerTimeline> FrameTransport::make_consumer_timeline() {
    return std::make_unique<ConsumerTimeline>(*bridge_.gpu(), nullptr);
}

std::unique_ptr<Storage> FrameTransport::make_empty_slot(std::size_t bytes,
                                                         const TexturePtr& texture) {
    auto storage = std::make_unique<Storage>();
    storage->capacity = bytes;
    storage->texture = texture;
    return storage;
}

void FrameTransport::add_vulkan_buffer(Storage& storage, Placement placement) const {
    const VulkanDevice& gpu = *bridge_.gpu();
    // Shaders do not read a texture's buffer: each consumer copies it into an image.
    const VkBufferUsageFlags usage =
        storage.texture ? VkBufferUsageFlags{VK_BUFFER_USAGE_TRANSFER_SRC_BIT} : gpu.buffer_usage();
    storage.buffer = make_buffer(gpu, padded_size(storage.capacity), usage, placement);
}

void FrameTransport::add_compute_memory(Storage& storage) {
    const std::size_t bytes = padded_size(storage.capacity);
    storage.memory = bridge_.device().allocate(bytes);
    storage.counted = {compute_bytes_, bytes};
    storage.data = static_cast<std::byte*>(storage.memory->data());
}

} // namespace transom::interop
