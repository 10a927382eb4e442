#pragma once

#include "interop/memory.hpp"

#include <span>
#include <vector>

namespace transom::present {

using interop::Seconds;

/// Records one picture and submits it, with one in flight at most. Declare it after what it uses,
/// since its destructor waits for that picture.
///
/// A picture is one submission, unless it is so much work that a kernel driver could take it for a
/// hang: amdgpu resets the device after two seconds. Work is counted in samples of a volume.
class Commands {
public:
    Commands(interop::Gpu& gpu, bool is_timed);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands();

    /// Waits for the last picture, drops one that was never submitted, and starts recording.
    void begin();
    /// The buffer to record into, until the next `make_room`.
    operator VkCommandBuffer() const noexcept { // NOLINT(*-explicit-*)
        return buffers_[used_ - 1];
    }

    /// How many of `rows` one submission has room for: all, or a multiple of 8.
    [[nodiscard]] std::uint32_t rows_at_once(std::uint32_t rows, double work_per_row) const;
    /// Outside a render pass: starts another submission if this one is too full for the work.
    /// Nothing stays bound.
    void make_room(double work);

    void submit(std::span<const VkSemaphoreSubmitInfo> waits = {},
                std::span<const VkSemaphoreSubmitInfo> signals = {});
    /// Returns for how long the device worked on the picture. Zero if it is not timed.
    Seconds wait();

private:
    void begin_buffer();

    interop::Gpu& gpu_;
    const bool is_timed_;
    interop::Owned<VkCommandPool, vkDestroyCommandPool> pool_;
    interop::Owned<VkFence, vkDestroyFence> fence_;
    /// Null on a device that has no timestamps, where the host's clock has to do.
    interop::Owned<VkQueryPool, vkDestroyQueryPool> queries_;
    interop::Buffer timestamps_;
    std::vector<VkCommandBuffer> buffers_;
    std::size_t used_ = 0;
    double work_ = 0;
    std::chrono::steady_clock::time_point submitted_at_;
    bool pending_ = false;
};

/// Sets the viewport and the scissor.
void draw_within(VkCommandBuffer commands, const VkRect2D& area, const VkRect2D& scissor);
/// What both cover, which may be nothing.
VkRect2D overlap(const VkRect2D& one, const VkRect2D& other) noexcept;

} // namespace transom::present
