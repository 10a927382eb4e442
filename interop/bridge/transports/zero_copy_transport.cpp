#include "interop/bridge/transports/zero_copy_transport.hpp"

#include "interop/bridge/bridge_state.hpp"
#include "interop/vulkan/pairing.hpp"

#include <fmt/format.h>

namespace transom::interop {
namespace {

class ImportedPage final : public compute::Object {
public:
    ImportedPage(const VulkanDevice& gpu, compute::Device& device)
        : buffer_(make_buffer(gpu, 4096, gpu.buffer_usage(), Placement::exported)),
          imported_(device.import_memory(export_memory(gpu, buffer_.allocation))) {
        // This page belongs to opening the device, so a bridge with no arrays holds zero bytes.
        buffer_.allocation.counted = {};
    }

private:
    Buffer buffer_;
    std::unique_ptr<compute::Memory> imported_;
};

} // namespace

ZeroCopyTransport::MemoryProbe ZeroCopyTransport::probe_memory(const VulkanDevice& gpu,
                                                               compute::Device& device) {
    const compute::DeviceInfo& info = device.info();
    if (info.is_cpu) {
        return {};
    }
    if (!shares_device(gpu, info)) {
        return {fmt::format("the Vulkan device, {}, is not the card that computes, {} ({}); if "
                            "that card has a Vulkan driver, install it and leave vulkan_device "
                            "unset",
                            gpu.name(), info.name,
                            info.uuid  ? "UUID " + to_string(*info.uuid)
                            : info.pci ? "PCI " + to_string(*info.pci)
                                       : "no known address")};
    }
    if (!gpu.adapter().exports_memory) {
        return {"the Vulkan driver lacks VK_KHR_external_memory_fd"};
    }
    try {
        return {.memory = std::make_unique<ImportedPage>(gpu, device)};
    } catch (const Error& error) {
        return {error.what()};
    }
}

std::unique_ptr<Storage> ZeroCopyTransport::make_buffer_slot(std::size_t bytes,
                                                             const TexturePtr& texture) {
    compute::Device& device = bridge().device();
    std::unique_ptr<Storage> storage = make_empty_slot(bytes, texture);
    if (device.info().is_cpu) {
        add_vulkan_buffer(*storage, Placement::host);
        storage->data = static_cast<std::byte*>(storage->buffer.mapped);
        return storage;
    }
    add_vulkan_buffer(*storage, Placement::exported);
    storage->exported = true;
    storage->memory =
        device.import_memory(export_memory(*bridge().gpu(), storage->buffer.allocation));
    storage->data = static_cast<std::byte*>(storage->memory->data());
    return storage;
}

std::unique_ptr<Storage> ZeroCopyTransport::make_image_slot(const TexturePtr& texture) {
    VulkanDevice& gpu = *bridge().gpu();
    if (!bridge().device().info().imports_images || !gpu.can_submit_setup()) {
        return nullptr;
    }
    const ImageSpec& spec = texture->image;
    std::unique_ptr<Storage> storage = make_empty_slot(texture->bytes, texture);
    storage->exported = true;
    storage->image = make_image(gpu, spec, Placement::exported);
    release_to_compute(gpu, storage->image);
    storage->surfaces = bridge().device().import_image(
        export_memory(gpu, storage->image.allocation),
        {spec.extent.width, spec.extent.height, spec.levels, texture->element});
    return storage;
}

} // namespace transom::interop
