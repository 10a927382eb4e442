// Ownership and error checking for Vulkan's C API.
#pragma once

#include "interop/vulkan/loader.hpp"

#include <transom/error.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace transom::interop {

/// The Error that a failed Vulkan call throws.
class TRANSOM_API VulkanError : public Error {
public:
    VulkanError(VkResult result, std::string_view action);

    [[nodiscard]] VkResult result() const noexcept { return result_; }

private:
    VkResult result_;
};

/// Throws on an error code. `action` completes "Vulkan could not ...".
inline VkResult check(VkResult result, std::string_view action) {
    if (result < 0) {
        throw VulkanError(result, action);
    }
    return result;
}

/// The one owner of a child of a VkDevice: `Owned<VkFence, vkDestroyFence>`.
template <class Handle, auto Destroy>
class Owned {
public:
    Owned() = default;
    Owned(VkDevice device, Handle handle) noexcept : device_(device), handle_(handle) {}

    /// `Owned<VkFence, vkDestroyFence> fence(device, vkCreateFence, info, "create a fence");`
    template <class Create, class Info>
    Owned(VkDevice device, Create create, const Info& info, std::string_view action)
        : device_(device) {
        Handle handle = VK_NULL_HANDLE;
        check(create(device, &info, nullptr, &handle), action);
        handle_ = handle;
    }

    Owned(Owned&& other) noexcept
        : device_(other.device_), handle_(std::exchange(other.handle_, VK_NULL_HANDLE)) {}

    Owned& operator=(Owned&& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(handle_, other.handle_);
        return *this;
    }

    ~Owned() {
        if (handle_ != VK_NULL_HANDLE) {
            Destroy(device_, handle_, nullptr);
        }
    }

    [[nodiscard]] Handle get() const noexcept { return handle_; }
    explicit operator bool() const noexcept { return handle_ != VK_NULL_HANDLE; }

private:
    VkDevice device_ = VK_NULL_HANDLE;
    Handle handle_ = VK_NULL_HANDLE;
};

} // namespace transom::interop
