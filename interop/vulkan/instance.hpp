#pragma once

#include "interop/vulkan/vk.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace transom::interop {

/// A Vulkan 1.3 instance with every surface extension that there is, and with debug labels.
class Instance {
public:
    Instance();
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    ~Instance();

    [[nodiscard]] VkInstance get() const noexcept { return handle_; }
    [[nodiscard]] bool has_extension(std::string_view name) const;

private:
    VkInstance handle_ = VK_NULL_HANDLE;
    std::vector<std::string_view> extensions_;
};

} // namespace transom::interop
