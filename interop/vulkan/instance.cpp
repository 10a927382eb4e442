#include "interop/vulkan/instance.hpp"

#include "interop/vulkan/device_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace transom::interop {

Instance::Instance() {
    std::uint32_t count = 0;
    vkEnumerateInstanceExtensionProperties(nullptr, &count, nullptr);
    std::vector<VkExtensionProperties> offered(count);
    vkEnumerateInstanceExtensionProperties(nullptr, &count, offered.data());

    // A bridge is made before it is known whether a window will follow, or on which system.
    std::vector<const char*> enabled;
    for (const char* name : {"VK_KHR_surface", "VK_KHR_xcb_surface", "VK_KHR_xlib_surface",
                             "VK_KHR_wayland_surface", "VK_EXT_debug_utils"}) {
        // With no Wayland session, Mesa would print an error on looking for one.
        if (std::string_view(name).ends_with("wayland_surface") &&
            std::getenv("WAYLAND_DISPLAY") == nullptr &&
            std::getenv("XDG_RUNTIME_DIR") == nullptr) {
            continue;
        }
        if (std::ranges::any_of(offered, [&](const VkExtensionProperties& extension) {
                return std::string_view(extension.extensionName) == name;
            })) {
            enabled.push_back(name);
            extensions_.emplace_back(name);
        }
    }

    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "Transom",
                                           .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application,
                                       .enabledExtensionCount =
                                           static_cast<std::uint32_t>(enabled.size()),
                                       .ppEnabledExtensionNames = enabled.data()};
    const DeviceListChange change;
    const VkResult result = vkCreateInstance(&info, nullptr, &handle_);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        throw Error(fmt::format("no Vulkan driver; {}", vulkan_remedy));
    }
    check(result, "start");
}

Instance::~Instance() {
    vkDestroyInstance(handle_, nullptr);
}

bool Instance::has_extension(std::string_view name) const {
    return std::ranges::find(extensions_, name) != extensions_.end();
}

} // namespace transom::interop
