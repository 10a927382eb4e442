#pragma once

#include "interop/vulkan/memory.hpp"

#include <cstddef>

namespace transom::present {

/// One object in a mapped buffer, as the host and the device each reach it. It owns nothing.
template <class T>
struct HostSlice {
    HostSlice(const interop::Buffer& whole, std::size_t start)
        : buffer(whole.handle.get()), offset(start), address(whole.address + start),
          mapped(reinterpret_cast<T*>(static_cast<std::byte*>(whole.mapped) + start)) {}

    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceAddress address;
    T* mapped;
};

} // namespace transom::present
