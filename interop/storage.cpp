#include "interop/storage.hpp"

#include "interop/core.hpp"

#include <fmt/format.h>

namespace transom::interop {

Counted::~Counted() {
    if (total_ != nullptr) {
        *total_ -= bytes_;
    }
}

void Counted::count(std::atomic<std::uint64_t>& total, std::uint64_t bytes) noexcept {
    total_ = &total;
    bytes_ = bytes;
    total += bytes;
}

std::shared_ptr<Storage> make_buffer_storage(Core& core, std::size_t bytes,
                                             std::shared_ptr<const TextureLayout> texture) {
    const Gpu& gpu = *core.gpu;
    const std::size_t padded = padded_size(bytes);
    const VkBufferUsageFlags usage =
        texture ? VkBufferUsageFlags{VK_BUFFER_USAGE_TRANSFER_SRC_BIT} : gpu.buffer_usage();
    const bool staged = core.transport == Transport::staged;

    auto storage = std::make_unique<Storage>();
    storage->capacity = bytes;
    storage->texture = std::move(texture);
    storage->exported = !staged && !core.device->info().is_cpu;
    storage->buffer =
        make_buffer(gpu, padded, usage, storage->exported ? Placement::exported : Placement::host);
    if (storage->exported) {
        storage->memory =
            core.device->import_memory(export_memory(gpu, storage->buffer.allocation));
    } else if (staged) {
        storage->memory = core.device->allocate(padded);
        storage->pinned = core.device->pin(storage->buffer.mapped, padded);
    }
    storage->data =
        static_cast<std::byte*>(storage->memory ? storage->memory->data() : storage->buffer.mapped);
    storage->count(core.bytes_allocated, storage->buffer.allocation.bytes + (staged ? padded : 0));
    return core.reaper.manage(std::move(storage));
}

std::shared_ptr<Storage> make_image_storage(Core& core,
                                            std::shared_ptr<const TextureLayout> texture) {
    auto storage = std::make_unique<Storage>();
    const ImageSpec& spec = texture->image;
    storage->capacity = texture->bytes;
    storage->exported = true;
    storage->image = make_image(*core.gpu, spec, Placement::exported);
    hand_over(*core.gpu, storage->image);
    storage->surfaces = core.device->import_image(
        export_memory(*core.gpu, storage->image.allocation),
        {spec.extent.width, spec.extent.height, spec.levels, texture->element});
    storage->texture = std::move(texture);
    storage->count(core.bytes_allocated, storage->image.allocation.bytes);
    return core.reaper.manage(std::move(storage));
}

std::shared_ptr<DeviceCopy> make_device_copy(Core& core, const Storage& storage) {
    const Gpu& gpu = *core.gpu;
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
    copy->count(core.bytes_allocated, copy->image.allocation.bytes + copy->buffer.allocation.bytes);
    return core.reaper.manage(std::move(copy));
}

std::string describe_bytes(std::uint64_t bytes) {
    if (bytes < 1024) {
        return fmt::format("{} bytes", bytes);
    }
    constexpr const char* units[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = static_cast<double>(bytes) / 1024;
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.4g} {}", amount, units[unit]);
}

} // namespace transom::interop
