#pragma once

#include "interop/vulkan/vk.hpp"

#include <new>

namespace transom::present {

inline bool is_out_of_memory(const std::exception& error) noexcept {
    const auto* vulkan = dynamic_cast<const interop::VulkanError*>(&error);
    return vulkan != nullptr ? vulkan->result() == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                                   vulkan->result() == VK_ERROR_OUT_OF_HOST_MEMORY
                             : dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
}

} // namespace transom::present
