// An offscreen render target. A renderer with a window would use its swapchain in place of this.
#pragma once

#include "examples/embed/device.hpp"

#include <string>

namespace embed {

class Canvas {
public:
    static constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

    Canvas(const Device& device, int width, int height);

    /// Begins rendering to the whole image, cleared. End with vkCmdEndRendering.
    void begin_rendering(VkCommandBuffer commands) const;

    /// Records a copy of the picture to the host. Once that has run, `save` writes it as a PNG.
    void read_back(VkCommandBuffer commands) const;
    void save(const std::string& path) const;

private:
    VkExtent2D extent_;
    Owned<VkDeviceMemory> image_memory_;
    Owned<VkImage> image_;
    Owned<VkImageView> view_;
    Owned<VkDeviceMemory> buffer_memory_;
    Owned<VkBuffer> buffer_;
    void* pixels_ = nullptr;
};

} // namespace embed
