#pragma once

#include "interop/vulkan/memory.hpp"

#include <span>
#include <vector>

namespace transom::present {

/// The command buffers of one picture, with one picture in flight at most. Its destructor waits for
/// that picture, so declare it after the objects that the commands use.
///
/// A picture is one submission, unless it is so much work that a kernel driver could take it for a
/// hang: amdgpu resets the device after two seconds. Callers declare their work with `make_room`,
/// which starts another submission when one is full. The unit of work is one cell of a volume.
class Commands {
public:
    Commands(interop::VulkanDevice& gpu, bool is_timed);
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;
    ~Commands();

    /// Waits for the last picture, drops one that was never submitted, and starts recording.
    void begin();
    /// The buffer to record into, until the next `make_room`.
    operator VkCommandBuffer() const noexcept { // NOLINT(*-explicit-*)
        return buffers_[used_ - 1];
    }

    /// Labels the commands that follow, for GPU debuggers and profilers. Labels do not nest: each
    /// lasts until the next. The text must outlive the picture, as old Mesa drivers keep no copy.
    void label(const char* text) noexcept;

    /// False if `make_room` has failed, after which the picture can only be abandoned.
    [[nodiscard]] bool is_recording() const noexcept { return is_recording_; }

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
    void end_buffer();

    interop::VulkanDevice& gpu_;
    const bool is_timed_;
    interop::Owned<VkCommandPool, vkDestroyCommandPool> pool_;
    interop::Owned<VkFence, vkDestroyFence> fence_;
    /// Null on a device that has no timestamps, where the host's clock has to do.
    interop::Owned<VkQueryPool, vkDestroyQueryPool> queries_;
    interop::Buffer timestamps_;
    std::vector<VkCommandBuffer> buffers_;
    std::size_t used_ = 0;
    double work_ = 0;
    const char* label_ = nullptr;
    std::chrono::steady_clock::time_point submitted_at_;
    bool is_recording_ = false;
    bool pending_ = false;
};

/// Sets the viewport and the scissor. `reverses_depth` is for a user's shaders: see depth.hpp.
void draw_within(VkCommandBuffer commands, const VkRect2D& area, const VkRect2D& scissor,
                 bool reverses_depth = false);
/// What both cover, which may be nothing.
VkRect2D overlap(const VkRect2D& one, const VkRect2D& other) noexcept;

} // namespace transom::present
