#pragma once

#include "interop/memory.hpp"
#include "present/commands.hpp"

#include <transom/viewer.hpp>

namespace transom::present {

/// One picture on its way to the host. One thread may start it and another wait for it.
class Download {
public:
    explicit Download(interop::Gpu& gpu) : gpu_(gpu), commands_(gpu) {}

    /// The image is in the TRANSFER_SRC_OPTIMAL layout.
    void start(VkImage image, VkExtent2D extent);

    /// Blue, green, red and one byte of no meaning for each pixel.
    std::span<const std::uint8_t> wait();
    Picture wait_for_picture();

private:
    interop::Gpu& gpu_;
    interop::Buffer pixels_;
    VkExtent2D extent_ = {};
    Commands commands_;
};

} // namespace transom::present
