#include "probe/device.hpp"

#include "base/address_space.hpp"

#include <fmt/format.h>

#include <vector>

namespace probe {
namespace {

constexpr VkBufferUsageFlags usage =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

std::uint32_t graphics_family(VkPhysicalDevice physical) {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
    std::uint32_t family = 0;
    while (family + 1 < count && (families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) {
        ++family;
    }
    return family;
}

/// As the library does on a CPU driver, so that a baseline's memory is as fast as a viewer's.
void prefer_huge_pages(const Context& context, VkDeviceMemory memory, std::size_t bytes) {
    VkPhysicalDeviceProperties properties = {};
    vkGetPhysicalDeviceProperties(context.physical, &properties);
    if (void* start = nullptr;
        properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
        vkMapMemory(context.device, memory, 0, VK_WHOLE_SIZE, 0, &start) == VK_SUCCESS) {
        transom::base::prefer_huge_pages(start, bytes);
        vkUnmapMemory(context.device, memory);
    }
}

} // namespace

void check(VkResult result, const char* what) {
    if (result != VK_SUCCESS) {
        throw transom::Error(fmt::format("{} failed: VkResult {}", what, static_cast<int>(result)));
    }
}

Owned<VkDeviceMemory> Context::allocate(const VkMemoryRequirements& needs, bool on_host) const {
    constexpr VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkPhysicalDeviceMemoryProperties memory = {};
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    for (const VkMemoryPropertyFlags wanted :
         {on_host ? mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : local, on_host ? mapped : 0}) {
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((needs.memoryTypeBits >> type & 1U) != 0 &&
                (memory.memoryTypes[type].propertyFlags & wanted) == wanted) {
                Owned<VkDeviceMemory> made =
                    create(vkAllocateMemory, vkFreeMemory,
                           {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type});
                if ((memory.memoryTypes[type].propertyFlags & mapped) == mapped) {
                    prefer_huge_pages(*this, made.get(), needs.size);
                }
                return made;
            }
        }
    }
    throw transom::Error("the Vulkan device has no suitable memory type");
}

Buffer Context::make_buffer(std::size_t bytes, bool on_host) const {
    Buffer buffer = {.bytes = bytes};
    buffer.handle = create(vkCreateBuffer, vkDestroyBuffer,
                           {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .size = bytes,
                            .usage = usage | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT});
    VkMemoryRequirements needs = {};
    vkGetBufferMemoryRequirements(device, buffer.handle.get(), &needs);
    buffer.memory = allocate(needs, on_host);
    check(vkBindBufferMemory(device, buffer.handle.get(), buffer.memory.get(), 0), "binding");
    if (on_host) {
        check(vkMapMemory(device, buffer.memory.get(), 0, VK_WHOLE_SIZE, 0, &buffer.mapped),
              "mapping");
    }
    const VkBufferDeviceAddressInfo which = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = buffer.handle.get()};
    buffer.address = vkGetBufferDeviceAddress(device, &which);
    return buffer;
}

Device::Device(transom::Stream stream, const transom::BridgeOptions& options) {
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo about = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                        .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    check(vkCreateInstance(&about, nullptr, &instance), "vkCreateInstance");
    instance_ = {instance, [](VkInstance old) { vkDestroyInstance(old, nullptr); }};

    transom::vulkan::Requirements needs = transom::vulkan::requirements(stream, instance, options);
    needs.features12.bufferDeviceAddress = VK_TRUE;
    needs.features13.dynamicRendering = VK_TRUE;
    needs.features12.pNext = &needs.features13;
    const float priority = 0.5F;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex =
                                               graphics_family(needs.physical_device),
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &needs.features12,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount =
                                         static_cast<std::uint32_t>(needs.extensions.size()),
                                     .ppEnabledExtensionNames = needs.extensions.data()};
    VkDevice device = VK_NULL_HANDLE;
    check(vkCreateDevice(needs.physical_device, &info, nullptr, &device), "vkCreateDevice");
    device_ = {device, [](VkDevice old) { vkDestroyDevice(old, nullptr); }};
    vkGetDeviceQueue(device, queue.queueFamilyIndex, 0, &queue_);
    context_ = {needs.physical_device, device, queue.queueFamilyIndex,
                [queue = queue_](const VkSubmitInfo2& work, VkFence fence) {
                    check(vkQueueSubmit2(queue, 1, &work, fence), "vkQueueSubmit2");
                }};
}

transom::vulkan::Device Device::description(std::uint32_t frames_in_flight) const {
    return {.instance = instance_.get(),
            .physical_device = context_.physical,
            .device = context_.device,
            .queue_family = context_.queue_family,
            .frames_in_flight = frames_in_flight,
            .buffer_usage = usage};
}

Commands::Commands(Context context)
    : context_(std::move(context)),
      pool_(context_.create(vkCreateCommandPool, vkDestroyCommandPool,
                            {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                             .queueFamilyIndex = context_.queue_family})),
      fence_(context_.create(vkCreateFence, vkDestroyFence,
                             {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})) {
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool_.get(),
                                             .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(context_.device, &one, &buffer_), "vkAllocateCommandBuffers");
}

Commands::~Commands() {
    if (VkFence fence = fence_.get(); pending_) {
        vkWaitForFences(context_.device, 1, &fence, VK_TRUE, UINT64_MAX);
    }
}

VkCommandBuffer Commands::begin() {
    wait();
    check(vkResetCommandPool(context_.device, pool_.get(), 0), "vkResetCommandPool");
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(buffer_, &info), "vkBeginCommandBuffer");
    return buffer_;
}

void Commands::submit(std::span<const VkSemaphoreSubmitInfo> waits,
                      std::span<const VkSemaphoreSubmitInfo> signals) {
    check(vkEndCommandBuffer(buffer_), "vkEndCommandBuffer");
    const VkCommandBufferSubmitInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = buffer_};
    context_.submit({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                     .waitSemaphoreInfoCount = static_cast<std::uint32_t>(waits.size()),
                     .pWaitSemaphoreInfos = waits.data(),
                     .commandBufferInfoCount = 1,
                     .pCommandBufferInfos = &commands,
                     .signalSemaphoreInfoCount = static_cast<std::uint32_t>(signals.size()),
                     .pSignalSemaphoreInfos = signals.data()},
                    fence_.get());
    pending_ = true;
}

void Commands::submit(transom::vulkan::Lease& lease) {
    lease.record_release(buffer_);
    submit(lease.waits(), lease.signals());
    lease.submitted();
}

void Commands::wait() {
    if (VkFence fence = fence_.get(); pending_) {
        check(vkWaitForFences(context_.device, 1, &fence, VK_TRUE, UINT64_MAX), "vkWaitForFences");
        pending_ = false;
        check(vkResetFences(context_.device, 1, &fence), "vkResetFences");
    }
}

void barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier2 all = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2,
        .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_2_HOST_BIT,
        .dstAccessMask =
            VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT | VK_ACCESS_2_HOST_READ_BIT};
    const VkDependencyInfo info = {.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                   .memoryBarrierCount = 1,
                                   .pMemoryBarriers = &all};
    vkCmdPipelineBarrier2(commands, &info);
}

} // namespace probe
