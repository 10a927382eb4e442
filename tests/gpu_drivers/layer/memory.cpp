// Nothing writes the results that the host reads back, and on NVK's shim it finds other data in
// their place. Here each allocation is mapped to zeros of its own.
#include "gpu_drivers/layer/layer.hpp"

namespace shim {
namespace {

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
    const VkResult result = NEXT(device, vkAllocateMemory)(device, info, allocator, memory);
    if (result == VK_SUCCESS) {
        Device& state = state_of(device);
        const std::scoped_lock lock(state.mutex);
        state.allocations[*memory].size = info->allocationSize;
    }
    return result;
}

VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void** mapped) {
    const VkResult result = NEXT(device, vkMapMemory)(device, memory, offset, size, flags, mapped);
    Device& state = state_of(device);
    const std::scoped_lock lock(state.mutex);
    Allocation& allocation = state.allocations[memory];
    allocation.blocks.resize(allocation.size / sizeof(Allocation::Block) + 1);
    *mapped = reinterpret_cast<std::byte*>(allocation.blocks.data()) + offset;
    return result;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
    Device& state = state_of(device);
    const std::scoped_lock lock(state.mutex);
    state.allocations.erase(memory);
    NEXT(device, vkFreeMemory)(device, memory, allocator);
}

} // namespace

PFN_vkVoidFunction memory_function(std::string_view name) {
    return name == "vkAllocateMemory" ? hook(allocate)
           : name == "vkMapMemory"    ? hook(map_memory)
           : name == "vkFreeMemory"   ? hook(free_memory)
                                      : nullptr;
}

} // namespace shim
