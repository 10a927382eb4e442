// Frames in flight: the host records one while the device draws the other.
#pragma once

#include "examples/embed/device.hpp"

#include <array>
#include <vector>

namespace embed {

class Flight {
public:
    static constexpr std::uint32_t depth = 2;

    explicit Flight(const Device& device);
    /// Waits for the queue, so destroy it before anything that its commands use.
    ~Flight();

    /// Waits for the oldest frame in flight, and begins its command buffer anew.
    VkCommandBuffer begin();
    void submit(const std::vector<VkSemaphoreSubmitInfo>& waits = {},
                const std::vector<VkSemaphoreSubmitInfo>& signals = {});
    void wait_idle() const;

private:
    const Device& device_;
    Owned<VkCommandPool> pool_;
    std::array<VkCommandBuffer, depth> commands_ = {};
    std::array<Owned<VkFence>, depth> fences_;
    std::uint32_t turn_ = 0;
};

} // namespace embed
