// The layer's place in the loader's chains: instances, devices and looking functions up.
#include "drivers/layer/layer.hpp"

#include <vulkan/vk_layer.h>

#include <shared_mutex>

namespace rig::layer {
namespace {

struct Registry {
    std::shared_mutex mutex;
    std::map<void*, std::unique_ptr<Instance>> instances;
    std::map<void*, std::unique_ptr<Device>> devices;
};

Registry& registry() {
    return core::immortal<Registry>();
}

const Hooks& instance_hooks();
const Hooks& device_hooks();

void* key_of(const void* dispatchable) {
    return *static_cast<void* const*>(dispatchable);
}

Instance& instance_of(VkInstance instance) {
    const std::shared_lock lock(registry().mutex);
    return *registry().instances.at(key_of(instance));
}

template <class Link>
Link& find_link(const void* next, VkStructureType type) {
    Link* link = chained<Link>(next, type);
    while (link->function != VK_LAYER_LINK_INFO) {
        link = chained<Link>(link->pNext, type);
    }
    return *link;
}

void make_faces(Instance& instance) {
    std::uint32_t count = 16;
    std::vector<VkPhysicalDevice> real(count);
    if (RIG_NEXT(instance, vkEnumeratePhysicalDevices)(instance.handle, &count, real.data()) < 0) {
        return;
    }
    real.resize(count);
    for (VkPhysicalDevice device : real) {
        VkPhysicalDeviceProperties properties = {};
        RIG_NEXT(instance, vkGetPhysicalDeviceProperties)(device, &properties);
        if (properties.vendorID == VK_VENDOR_ID_MESA) {
            instance.lavapipe = device;
        }
    }
    for (const VulkanDevice& identity : instance.settings->vulkan_devices) {
        if (instance.lavapipe != VK_NULL_HANDLE) {
            instance.faces.push_back({key_of(instance.lavapipe), &instance,
                                      static_cast<int>(instance.faces.size()), identity});
        }
    }
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* out) {
    if (const VkResult injected = enter("vkCreateInstance", core::Makes::object)) {
        return injected;
    }
    hold_if_blocked("vkCreateInstance");
    auto& link = find_link<VkLayerInstanceCreateInfo>(
        info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    const PFN_vkGetInstanceProcAddr next = link.u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link.u.pLayerInfo = link.u.pLayerInfo->pNext;
    const auto create = reinterpret_cast<PFN_vkCreateInstance>(next(nullptr, "vkCreateInstance"));
    if (const VkResult result = create(info, allocator, out)) {
        return result;
    }
    const auto look_up = [next, handle = *out](const char* name) { return next(handle, name); };
    std::unique_ptr<Instance> instance(
        new Instance{*out, Next(look_up, instance_hooks()), core::current()});
    make_faces(*instance);
    core::track("VkInstance", *out);
    const std::scoped_lock lock(registry().mutex);
    registry().instances[key_of(*out)] = std::move(instance);
    return VK_SUCCESS;
}

void destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
    core::untrack("VkInstance", handle);
    std::unique_lock lock(registry().mutex);
    const auto node = registry().instances.extract(key_of(handle));
    lock.unlock();
    RIG_NEXT(*node.mapped(), vkDestroyInstance)(handle, allocator);
}

VkResult enumerate_faces(VkInstance handle, std::uint32_t* count, VkPhysicalDevice* out) {
    std::vector<VkPhysicalDevice> all;
    for (Face& face : instance_of(handle).faces) {
        all.push_back(reinterpret_cast<VkPhysicalDevice>(&face));
    }
    return enumerate(all, count, out);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* out) {
    if (const VkResult injected = enter("vkCreateDevice", core::Makes::object)) {
        return injected;
    }
    hold_if_blocked("vkCreateDevice");
    const Face& face = face_of(physical);
    auto& link = find_link<VkLayerDeviceCreateInfo>(info->pNext,
                                                    VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const PFN_vkGetDeviceProcAddr next = link.u.pLayerInfo->pfnNextGetDeviceProcAddr;
    const auto create = reinterpret_cast<PFN_vkCreateDevice>(
        link.u.pLayerInfo->pfnNextGetInstanceProcAddr(face.instance->handle, "vkCreateDevice"));
    link.u.pLayerInfo = link.u.pLayerInfo->pNext;
    // The loader leaves out the extensions that lavapipe does not have.
    if (const VkResult result = create(face.instance->lavapipe, info, allocator, out)) {
        return result;
    }
    core::track("VkDevice", *out);
    core::opened_device(face.index);
    const auto look_up = [next, handle = *out](const char* name) { return next(handle, name); };
    std::unique_ptr<Device> device(
        new Device{*out,
                   Next(look_up, device_hooks(),
                        {"vkMapMemory", "vkUnmapMemory", "vkGetImageSubresourceLayout"}),
                   face, face.instance->settings});
    const std::scoped_lock lock(registry().mutex);
    registry().devices[key_of(*out)] = std::move(device);
    return VK_SUCCESS;
}

void destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
    core::untrack("VkDevice", handle);
    std::unique_lock lock(registry().mutex);
    const auto node = registry().devices.extract(key_of(handle));
    lock.unlock();
    RIG_NEXT(*node.mapped(), vkDestroyDevice)(handle, allocator);
    hold_if_blocked("vkDestroyDevice");
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name);
PFN_vkVoidFunction device_function(VkDevice device, const char* name);

struct AllHooks {
    AllHooks() {
        Hooks& hooks = instance;
        RIG_HOOK(vkGetInstanceProcAddr, instance_function);
        RIG_HOOK(vkCreateInstance, create_instance);
        RIG_HOOK(vkDestroyInstance, destroy_instance);
        RIG_HOOK(vkEnumeratePhysicalDevices, enumerate_faces);
        RIG_HOOK(vkCreateDevice, create_device);
        hook_faces(instance);
        hook_surfaces(instance);

        device.add<PFN_vkGetDeviceProcAddr>("vkGetDeviceProcAddr", device_function);
        device.add<PFN_vkDestroyDevice>("vkDestroyDevice", destroy_device);
        hook_objects(device);
        hook_memory(device);
        hook_queue(device);
        hook_swapchains(device);
    }

    Hooks instance;
    Hooks device;
};

const Hooks& instance_hooks() {
    return core::immortal<AllHooks>().instance;
}

const Hooks& device_hooks() {
    return core::immortal<AllHooks>().device;
}

PFN_vkVoidFunction instance_function(VkInstance instance, const char* name) {
    if (const PFN_vkVoidFunction own = instance_hooks().find(name)) {
        return own;
    }
    // Hide physical-device functions with no hook: lavapipe would take a Face for its own handle.
    if (instance == VK_NULL_HANDLE || std::string_view(name).starts_with("vkGetPhysicalDevice")) {
        return nullptr;
    }
    return instance_of(instance).next.look_up(name);
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
    const PFN_vkVoidFunction own = device_hooks().find(name);
    const PFN_vkVoidFunction next = device_of(device).next.look_up(name);
    const bool added = std::string_view(name) == "vkGetSemaphoreFdKHR";
    return own != nullptr && (next != nullptr || added) ? own : next;
}

} // namespace

Next::Next(LookUp function, const Hooks& hooks, std::initializer_list<const char*> others)
    : look_up(std::move(function)) {
    for (const auto& [name, own] : hooks.functions_) {
        known_[name] = look_up(name.data());
    }
    for (const char* name : others) {
        known_[name] = look_up(name);
    }
}

Device& device_of(const void* dispatchable) {
    const std::shared_lock lock(registry().mutex);
    return *registry().devices.at(key_of(dispatchable));
}

} // namespace rig::layer

extern "C" [[gnu::visibility("default")]] VkResult vkNegotiateLoaderLayerInterfaceVersion(
    VkNegotiateLayerInterface* version) { // NOLINT(readability-*)
    version->loaderLayerInterfaceVersion = 2;
    version->pfnGetInstanceProcAddr = rig::layer::instance_function;
    version->pfnGetDeviceProcAddr = rig::layer::device_function;
    version->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
