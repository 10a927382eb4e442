#include "interop/vulkan/memory.hpp"

#include "base/address_space.hpp"
#include "interop/vulkan/adapter.hpp"

#include <optional>

namespace transom::interop {
namespace {

constexpr auto handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

/// Drivers list the better types first, so the first that fits is the best.
std::optional<std::uint32_t> first_type(const VulkanDevice& gpu, std::uint32_t allowed,
                                        VkMemoryPropertyFlags wanted) {
    const VkPhysicalDeviceMemoryProperties& memory = gpu.adapter().memory;
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
        if ((allowed >> type & 1U) != 0 &&
            (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
            return type;
        }
    }
    return std::nullopt;
}

std::uint32_t choose_type(const VulkanDevice& gpu, std::uint32_t allowed, Placement placement) {
    constexpr VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const bool on_host = placement == Placement::host;
    auto type = first_type(gpu, allowed,
                           on_host ? mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT
                                   : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT});
    if (!type) {
        type = first_type(gpu, allowed, on_host ? mapped : 0);
    }
    if (!type) {
        throw Error("the Vulkan driver has no memory type for this resource; update it");
    }
    return *type;
}

/// Whether exporting needs a dedicated allocation.
bool dedicated_only(const VkExternalMemoryProperties& properties) {
    if ((properties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) == 0) {
        throw Error("the Vulkan driver cannot export this kind of memory");
    }
    return (properties.externalMemoryFeatures & VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT) != 0;
}

struct Request {
    VkMemoryRequirements needs;
    Placement placement;
    bool dedicated;
    VkBuffer buffer = VK_NULL_HANDLE;
    VkImage image = VK_NULL_HANDLE;
    bool addressable = false;
};

Allocation allocate(const VulkanDevice& gpu, const Request& request) {
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = request.needs.size,
        .memoryTypeIndex = choose_type(gpu, request.needs.memoryTypeBits, request.placement)};
    const VkPhysicalDeviceMemoryProperties& memory = gpu.adapter().memory;
    // Mesa 26's CPU driver does not notice when its own mapping fails, and crashes later.
    if (info.allocationSize >
            memory.memoryHeaps[memory.memoryTypes[info.memoryTypeIndex].heapIndex].size ||
        (gpu.is_cpu() && !base::has_address_space(info.allocationSize))) {
        throw VulkanError(VK_ERROR_OUT_OF_DEVICE_MEMORY, "allocate memory");
    }
    const auto chain = [&](auto& link, bool wanted) {
        if (wanted) {
            link.pNext = std::exchange(info.pNext, &link);
        }
    };
    VkMemoryDedicatedAllocateInfo owner = {.sType =
                                               VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                           .image = request.image,
                                           .buffer = request.buffer};
    VkExportMemoryAllocateInfo exported = {.sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                           .handleTypes = handle_type};
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    chain(owner, request.dedicated);
    chain(exported, request.placement == Placement::exported);
    chain(flags, request.addressable);
    Owned<VkDeviceMemory, vkFreeMemory> made(gpu.device(), vkAllocateMemory, info,
                                             "allocate memory");
    // On a CPU, splatting and other scattered access would miss the TLB nearly every time.
    if (void* start = nullptr;
        gpu.is_cpu() && info.allocationSize >= base::huge_page_bytes &&
        (memory.memoryTypes[info.memoryTypeIndex].propertyFlags &
         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0 &&
        vkMapMemory(gpu.device(), made.get(), 0, VK_WHOLE_SIZE, 0, &start) == VK_SUCCESS) {
        base::prefer_huge_pages(start, info.allocationSize);
        vkUnmapMemory(gpu.device(), made.get());
    }
    return {.counted = {gpu.bytes_allocated(), info.allocationSize},
            .memory = std::move(made),
            .bytes = info.allocationSize,
            .dedicated = request.dedicated,
            .is_device_local = (memory.memoryTypes[info.memoryTypeIndex].propertyFlags &
                                VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0};
}

bool buffer_needs_dedicated(const VulkanDevice& gpu, VkBufferUsageFlags usage) {
    const VkPhysicalDeviceExternalBufferInfo info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_BUFFER_INFO,
        .usage = usage,
        .handleType = handle_type};
    VkExternalBufferProperties found = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_BUFFER_PROPERTIES};
    vkGetPhysicalDeviceExternalBufferProperties(gpu.physical(), &info, &found);
    return dedicated_only(found.externalMemoryProperties);
}

bool image_needs_dedicated(const VulkanDevice& gpu, const ImageSpec& spec) {
    const VkPhysicalDeviceExternalImageFormatInfo external = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO,
        .handleType = handle_type};
    const VkPhysicalDeviceImageFormatInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
        .pNext = &external,
        .format = spec.format,
        .type = VK_IMAGE_TYPE_2D,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = spec.usage};
    VkExternalImageFormatProperties found = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
    VkImageFormatProperties2 properties = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2,
                                           .pNext = &found};
    check(vkGetPhysicalDeviceImageFormatProperties2(gpu.physical(), &info, &properties),
          "export an image");
    return dedicated_only(found.externalMemoryProperties);
}

} // namespace

Buffer make_buffer(const VulkanDevice& gpu, VkDeviceSize bytes, VkBufferUsageFlags usage,
                   Placement placement) {
    const bool exported = placement == Placement::exported;
    const bool must_dedicate = exported && buffer_needs_dedicated(gpu, usage);
    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = handle_type};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .pNext = exported ? &external : nullptr,
                                     .size = bytes,
                                     .usage = usage};
    Buffer buffer;
    buffer.handle = {gpu.device(), vkCreateBuffer, info, "create a buffer"};

    const VkBufferMemoryRequirementsInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_REQUIREMENTS_INFO_2,
        .buffer = buffer.handle.get()};
    VkMemoryDedicatedRequirements alone = {.sType =
                                               VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2,
                                   .pNext = &alone};
    vkGetBufferMemoryRequirements2(gpu.device(), &query, &needs);

    const bool addressable = (usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) != 0;
    buffer.allocation =
        allocate(gpu, {.needs = needs.memoryRequirements,
                       .placement = placement,
                       .dedicated = must_dedicate || alone.requiresDedicatedAllocation == VK_TRUE,
                       .buffer = buffer.handle.get(),
                       .addressable = addressable});
    VkDeviceMemory memory = buffer.allocation.memory.get();
    check(vkBindBufferMemory(gpu.device(), buffer.handle.get(), memory, 0), "bind a buffer");
    if (placement == Placement::host) {
        check(vkMapMemory(gpu.device(), memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped), "map memory");
    }
    if (addressable) {
        const VkBufferDeviceAddressInfo where = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer.handle.get()};
        buffer.address = vkGetBufferDeviceAddress(gpu.device(), &where);
    }
    return buffer;
}

Buffer wrap_host_memory(const VulkanDevice& gpu, void* address, VkDeviceSize bytes,
                        VkBufferUsageFlags usage) {
    constexpr auto kind = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
    const auto describe = reinterpret_cast<PFN_vkGetMemoryHostPointerPropertiesEXT>(
        vkGetDeviceProcAddr(gpu.device(), "vkGetMemoryHostPointerPropertiesEXT"));
    VkMemoryHostPointerPropertiesEXT allowed = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    check(describe(gpu.device(), kind, address, &allowed), "import host memory");

    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = kind};
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .pNext = &external,
                                     .size = bytes,
                                     .usage = usage};
    Buffer buffer;
    buffer.handle = {gpu.device(), vkCreateBuffer, info, "create a buffer"};
    VkMemoryRequirements needs = {};
    vkGetBufferMemoryRequirements(gpu.device(), buffer.handle.get(), &needs);

    const VkImportMemoryHostPointerInfoEXT import = {
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
        .handleType = kind,
        .pHostPointer = address};
    const VkMemoryAllocateInfo memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &import,
        .allocationSize = bytes,
        .memoryTypeIndex =
            choose_type(gpu, allowed.memoryTypeBits & needs.memoryTypeBits, Placement::host)};
    buffer.allocation = {.counted = {gpu.bytes_allocated(), bytes},
                         .memory = {gpu.device(), vkAllocateMemory, memory, "import host memory"},
                         .bytes = bytes};
    check(vkBindBufferMemory(gpu.device(), buffer.handle.get(), buffer.allocation.memory.get(), 0),
          "bind a buffer");
    buffer.mapped = address;
    return buffer;
}

Image make_image(const VulkanDevice& gpu, const ImageSpec& spec, Placement placement) {
    const bool exported = placement == Placement::exported;
    const bool must_dedicate = exported && image_needs_dedicated(gpu, spec);
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .handleTypes = handle_type};
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .pNext = exported ? &external : nullptr,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = spec.format,
                                    .extent = {spec.extent.width, spec.extent.height, 1},
                                    .mipLevels = spec.levels,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .tiling = VK_IMAGE_TILING_OPTIMAL,
                                    .usage = spec.usage};
    Image image;
    image.handle = {gpu.device(), vkCreateImage, info, "create an image"};

    const VkImageMemoryRequirementsInfo2 query = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, .image = image.handle.get()};
    VkMemoryDedicatedRequirements alone = {.sType =
                                               VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
    VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2,
                                   .pNext = &alone};
    vkGetImageMemoryRequirements2(gpu.device(), &query, &needs);

    image.allocation =
        allocate(gpu, {.needs = needs.memoryRequirements,
                       .placement = placement,
                       .dedicated = must_dedicate || alone.requiresDedicatedAllocation == VK_TRUE ||
                                    alone.prefersDedicatedAllocation == VK_TRUE,
                       .image = image.handle.get()});
    check(vkBindImageMemory(gpu.device(), image.handle.get(), image.allocation.memory.get(), 0),
          "bind an image");
    const VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                        .image = image.handle.get(),
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                        .format = spec.format,
                                        .subresourceRange = {spec.aspect, 0, spec.levels, 0, 1}};
    image.view = {gpu.device(), vkCreateImageView, view, "create an image view"};
    return image;
}

} // namespace transom::interop
