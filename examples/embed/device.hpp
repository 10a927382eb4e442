// The instance and device that a renderer already has, created with what a bridge needs.
#pragma once

#include <transom/vulkan.hpp>

#include <functional>
#include <memory>
#include <type_traits>

namespace embed {

/// Throws unless `result` is VK_SUCCESS.
void check(VkResult result, const char* what);

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

class Device {
public:
    Device(transom::Stream stream, const transom::BridgeOptions& options);

    [[nodiscard]] VkInstance instance() const { return instance_.get(); }
    [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
    [[nodiscard]] VkDevice handle() const { return device_.get(); }
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }

    template <class Handle>
    using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);
    template <class Info, class Handle>
    using Create = VkResult (*)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*);

    template <class Handle>
    [[nodiscard]] Owned<Handle> adopt(Handle object, Destroy<Handle> destroy) const {
        return {object,
                [device = handle(), destroy](Handle old) { destroy(device, old, nullptr); }};
    }

    template <class Info, class Handle>
    [[nodiscard]] Owned<Handle> create(Create<Info, Handle> make, Destroy<Handle> destroy,
                                       const std::type_identity_t<Info>& info) const {
        Handle object = VK_NULL_HANDLE;
        check(make(handle(), &info, nullptr, &object), "creating a Vulkan object");
        return adopt(object, destroy);
    }

    [[nodiscard]] Owned<VkDeviceMemory> allocate(const VkMemoryRequirements& needs,
                                                 VkMemoryPropertyFlags properties) const;

private:
    Owned<VkInstance> instance_;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    std::uint32_t queue_family_ = 0;
    Owned<VkDevice> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
};

} // namespace embed
