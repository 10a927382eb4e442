// Memory, buffers and images: their types, their export, and what an importer must know of them.
#include "drivers/layer/layer.hpp"

#include <algorithm>

namespace rig::layer {
namespace {

constexpr std::uint32_t discrete_local_type = 1;

core::TexelFormat texel_of(VkFormat format) {
    static const std::map<VkFormat, core::TexelFormat> known = {
        {VK_FORMAT_R8_UNORM, {1, 1, false}},
        {VK_FORMAT_R8G8_UNORM, {2, 1, false}},
        {VK_FORMAT_R8G8B8A8_UNORM, {4, 1, false}},
        {VK_FORMAT_R16_UNORM, {1, 2, false}},
        {VK_FORMAT_R16G16_UNORM, {2, 2, false}},
        {VK_FORMAT_R16G16B16A16_UNORM, {4, 2, false}},
        {VK_FORMAT_R16_SFLOAT, {1, 2, true}},
        {VK_FORMAT_R16G16_SFLOAT, {2, 2, true}},
        {VK_FORMAT_R16G16B16A16_SFLOAT, {4, 2, true}},
        {VK_FORMAT_R32_SFLOAT, {1, 4, true}},
        {VK_FORMAT_R32G32_SFLOAT, {2, 4, true}},
        {VK_FORMAT_R32G32B32A32_SFLOAT, {4, 4, true}}};
    const auto found = known.find(format);
    return found == known.end() ? core::TexelFormat{} : found->second;
}

VkResult allocate(VkDevice handle, const VkMemoryAllocateInfo* info,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* out) {
    Device& device = device_of(handle);
    if (const VkResult injected = enter("vkAllocateMemory", core::Makes::allocation)) {
        return injected;
    }
    VkMemoryAllocateInfo plain = *info;
    plain.memoryTypeIndex = 0;
    if (const VkResult result =
            RIG_NEXT(device, vkAllocateMemory)(handle, &plain, allocator, out)) {
        return result;
    }
    core::track("VkDeviceMemory", *out);
    void* data = nullptr;
    if (RIG_NEXT(device, vkMapMemory)(handle, *out, 0, VK_WHOLE_SIZE, 0, &data) == VK_SUCCESS) {
        core::fill_with_garbage(data, info->allocationSize);
        RIG_NEXT(device, vkUnmapMemory)(handle, *out);
    }
    if (chained<void>(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO) == nullptr) {
        return VK_SUCCESS;
    }
    auto memory = std::make_shared<core::ExportedMemory>();
    memory->uuid = device.face.identity.uuid;
    memory->pci = device.face.identity.pci;
    memory->bytes = info->allocationSize;
    memory->dedicated =
        chained<void>(info->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO) != nullptr;
    memory->device_local =
        !device.settings->discrete_memory || info->memoryTypeIndex == discrete_local_type;
    if (device.settings->dedicated_only && !memory->dedicated) {
        core::breach("vkAllocateMemory", "exported memory must be dedicated on this device");
    }
    const std::scoped_lock lock(device.mutex);
    device.exports[*out] = std::move(memory);
    return VK_SUCCESS;
}

void free_memory(VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    Device& device = device_of(handle);
    core::untrack("VkDeviceMemory", memory);
    {
        const std::scoped_lock lock(device.mutex);
        if (const auto node = device.exports.extract(memory);
            node && node.mapped()->cuda_imports > 0) {
            core::breach("vkFreeMemory", "CUDA's import of this memory still exists");
        }
    }
    RIG_NEXT(device, vkFreeMemory)(handle, memory, allocator);
}

VkResult export_memory(VkDevice handle, const VkMemoryGetFdInfoKHR* info, int* fd) {
    Device& device = device_of(handle);
    if (core::enter("vkGetMemoryFdKHR", core::Makes::allocation, 1) != 0) {
        return VK_ERROR_TOO_MANY_OBJECTS;
    }
    const VkResult result = RIG_NEXT(device, vkGetMemoryFdKHR)(handle, info, fd);
    if (result == VK_SUCCESS) {
        const std::scoped_lock lock(device.mutex);
        core::add_export(*fd, device.exports.at(info->memory));
    }
    return result;
}

VkResult create_buffer(VkDevice handle, const VkBufferCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkBuffer* out) {
    Device& device = device_of(handle);
    if (const VkResult injected = enter("vkCreateBuffer", core::Makes::object)) {
        return injected;
    }
    if (const VkResult result = RIG_NEXT(device, vkCreateBuffer)(handle, info, allocator, out)) {
        return result;
    }
    core::track("VkBuffer", *out);
    const auto* external = chained<VkExternalMemoryBufferCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO);
    // The host's own memory is not shared with the compute API.
    if (external != nullptr &&
        external->handleTypes != VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT) {
        // The compute API is the first to use it.
        const std::scoped_lock lock(device.mutex);
        device.shared[*out] = {Shared::Owner::external};
    }
    return VK_SUCCESS;
}

VkResult create_image(VkDevice handle, const VkImageCreateInfo* info,
                      const VkAllocationCallbacks* allocator, VkImage* out) {
    Device& device = device_of(handle);
    if (const VkResult injected = enter("vkCreateImage", core::Makes::object)) {
        return injected;
    }
    if (const VkResult result = RIG_NEXT(device, vkCreateImage)(handle, info, allocator, out)) {
        return result;
    }
    core::track("VkImage", *out);
    if (chained<void>(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO) ==
        nullptr) {
        return VK_SUCCESS;
    }
    core::ImageLayout layout = {.extent = {info->extent.width, info->extent.height},
                                .format = texel_of(info->format),
                                .color_attachment =
                                    (info->usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT) != 0};
    for (std::uint32_t level = 0; level < info->mipLevels; ++level) {
        const VkImageSubresource which = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0};
        VkSubresourceLayout where = {};
        RIG_NEXT(device, vkGetImageSubresourceLayout)(handle, *out, &which, &where);
        layout.levels.push_back({where.offset, where.rowPitch});
    }
    const std::scoped_lock lock(device.mutex);
    device.shared[*out] = {Shared::Owner::nobody, std::move(layout)};
    return VK_SUCCESS;
}

void check_binding(Device& device, const char* call, const void* resource, VkDeviceMemory memory) {
    const std::scoped_lock lock(device.mutex);
    const auto shared = device.shared.find(resource);
    const auto exported = device.exports.find(memory);
    if ((shared != device.shared.end()) != (exported != device.exports.end())) {
        core::breach(call, "the handle type must be named on both the resource and the memory");
    } else if (shared != device.shared.end()) {
        exported->second->image = shared->second.image;
    }
}

void forget(Device& device, const char* kind, const void* resource) {
    core::untrack(kind, resource);
    const std::scoped_lock lock(device.mutex);
    device.shared.erase(resource);
}

VkMemoryRequirements& needs_in(VkMemoryRequirements* needs) {
    return *needs;
}

VkMemoryRequirements& needs_in(VkMemoryRequirements2* needs) {
    return needs->memoryRequirements;
}

} // namespace

#define RIG_OFFERS_TYPES(name)                                                                     \
    RIG_HOOK(name, [](VkDevice handle, auto what, auto needs) {                                    \
        Device& device = device_of(handle);                                                        \
        RIG_NEXT(device, name)(handle, what, needs);                                               \
        needs_in(needs).memoryTypeBits = device.settings->discrete_memory ? 0xf : 1;               \
    })

#define RIG_RESOURCE(kind)                                                                         \
    RIG_HOOK(vkDestroy##kind, [](VkDevice handle, auto resource, auto allocator) {                 \
        forget(device_of(handle), "Vk" #kind, resource);                                           \
        RIG_NEXT(device_of(handle), vkDestroy##kind)(handle, resource, allocator);                 \
    });                                                                                            \
    RIG_HOOK(vkBind##kind##Memory, [](VkDevice handle, auto resource, auto memory, auto offset) {  \
        Device& device = device_of(handle);                                                        \
        check_binding(device, "vkBind" #kind "Memory", resource, memory);                          \
        return RIG_NEXT(device, vkBind##kind##Memory)(handle, resource, memory, offset);           \
    });                                                                                            \
    RIG_OFFERS_TYPES(vkGet##kind##MemoryRequirements);                                             \
    RIG_OFFERS_TYPES(vkGet##kind##MemoryRequirements2)

void hook_memory(Hooks& hooks) {
    RIG_HOOK(vkAllocateMemory, allocate);
    RIG_HOOK(vkFreeMemory, free_memory);
    RIG_HOOK(vkGetMemoryFdKHR, export_memory);
    RIG_HOOK(vkCreateBuffer, create_buffer);
    RIG_HOOK(vkCreateImage, create_image);
    RIG_RESOURCE(Buffer);
    RIG_RESOURCE(Image);
}

} // namespace rig::layer
