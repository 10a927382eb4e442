// VK_LAYER_TRANSOM_rig: sits on lavapipe, below the validation layer.
#pragma once

#include "drivers/core/core.hpp"
#include "drivers/core/exports.hpp"
#include "drivers/core/timeline.hpp"

#include <vulkan/vulkan.h>

#include <map>
#include <mutex>
#include <unordered_map>

namespace rig::layer {

struct Instance;

/// A simulated VkPhysicalDevice. The layer hands out several of these for one lavapipe device.
struct Face {
    /// The loader's dispatch table, which must come first in every dispatchable handle.
    void* dispatch;
    Instance* instance;
    int index;
    VulkanDevice identity;
};

class Hooks;

/// The next layer's functions, looked up while their instance or device is being created. A later
/// lookup would get the top of the chain for an instance, and for a device the loader would walk a
/// list that another thread's vkDestroyDevice may be changing.
class Next {
public:
    using LookUp = std::function<PFN_vkVoidFunction(const char*)>;
    /// Looks up the names of `hooks`, and the literals in `others`.
    Next(LookUp function, const Hooks& hooks, std::initializer_list<const char*> others = {});

    /// Throws for a name that was not looked up.
    [[nodiscard]] PFN_vkVoidFunction get(std::string_view name) const { return known_.at(name); }

    const LookUp look_up;

private:
    std::unordered_map<std::string_view, PFN_vkVoidFunction> known_;
};

#define RIG_NEXT(owner, name) reinterpret_cast<PFN_##name>((owner).next.get(#name))

struct Instance {
    VkInstance handle;
    Next next;
    std::shared_ptr<const Settings> settings;
    VkPhysicalDevice lavapipe = VK_NULL_HANDLE;
    std::vector<Face> faces = {};
};

/// An exported buffer or image.
struct Shared {
    enum class Owner : std::uint8_t { nobody, vulkan, external };
    Owner owner;
    std::optional<core::ImageLayout> image = std::nullopt;
};

struct Handover {
    const void* resource;
    bool to_vulkan;
};

struct Swapchain {
    VkExtent2D extent;
    VkPresentModeKHR mode;
};

struct Device {
    VkDevice handle;
    Next next;
    Face face;
    std::shared_ptr<const Settings> settings;

    /// Held while the queue is used, so that losing the device can wait for it.
    std::mutex queue_mutex = {};
    std::atomic<bool> lost = false;

    /// Guards the maps.
    std::mutex mutex = {};
    std::map<VkDeviceMemory, std::shared_ptr<core::ExportedMemory>> exports = {};
    std::map<VkSemaphore, std::shared_ptr<core::Timeline>> timelines = {};
    std::map<const void*, Shared> shared = {};
    std::map<VkCommandBuffer, std::vector<Handover>> handovers = {};
    std::map<VkSwapchainKHR, Swapchain> swapchains = {};
    /// How many shared resources Vulkan has acquired and not released.
    int held = 0;

    /// Counts a call of that kind, and says whether the device is now lost.
    bool is_lost_at(Moment moment);
    std::shared_ptr<core::Timeline> timeline(VkSemaphore semaphore);
};

inline Face& face_of(VkPhysicalDevice device) {
    return *reinterpret_cast<Face*>(device);
}

/// Of a VkDevice, a VkQueue or a VkCommandBuffer.
Device& device_of(const void* dispatchable);

/// Counts a call, and gives the error that a test has armed for it, or VK_SUCCESS.
inline VkResult enter(const char* name, core::Makes makes = core::Makes::nothing) {
    return static_cast<VkResult>(core::enter(name, makes, VK_ERROR_OUT_OF_DEVICE_MEMORY));
}

/// Holds the caller while `Settings::block_call` names it.
inline void hold_if_blocked(std::string_view name) {
    core::hold([name](const Settings& settings) { return settings.block_call == name; },
               core::Clock::now() + std::chrono::hours(24));
}

/// The struct of that type in a pNext chain, or null.
template <class T>
T* chained(const void* next, VkStructureType type) {
    auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(next));
    while (link != nullptr && link->sType != type) {
        link = link->pNext;
    }
    return reinterpret_cast<T*>(link);
}

/// Answers one of Vulkan's two-call queries.
template <class T>
VkResult enumerate(const std::vector<T>& all, std::uint32_t* count, T* out) {
    const auto size = static_cast<std::uint32_t>(all.size());
    *count = out == nullptr ? size : std::min(*count, size);
    std::copy_n(all.begin(), out == nullptr ? 0 : *count, out);
    return *count < size ? VK_INCOMPLETE : VK_SUCCESS;
}

/// Entry points by name. Each file adds its own.
class Hooks {
public:
    template <class Function>
    void add(const char* name, std::type_identity_t<Function> function) {
        functions_[name] = reinterpret_cast<PFN_vkVoidFunction>(function);
    }
    [[nodiscard]] PFN_vkVoidFunction find(std::string_view name) const {
        const auto found = functions_.find(name);
        return found == functions_.end() ? nullptr : found->second;
    }

private:
    friend class Next;
    std::map<std::string_view, PFN_vkVoidFunction> functions_;
};

#define RIG_HOOK(name, ...) hooks.add<PFN_##name>(#name, __VA_ARGS__)

void hook_faces(Hooks& hooks);
void hook_surfaces(Hooks& hooks);
void hook_objects(Hooks& hooks);
void hook_memory(Hooks& hooks);
void hook_queue(Hooks& hooks);
void hook_swapchains(Hooks& hooks);

} // namespace rig::layer
