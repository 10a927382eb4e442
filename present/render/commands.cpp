#include "present/render/commands.hpp"

#include "present/render/barriers.hpp"
#include "present/render/depth.hpp"

#include <algorithm>

namespace transom::present {
namespace {

using interop::check;

/// The most work in one submission: about half a second on an integrated GPU, and a few
/// milliseconds on a large one.
constexpr double most_work = 1U << 28U;

} // namespace

Commands::Commands(interop::VulkanDevice& gpu, bool is_timed)
    : gpu_(gpu), is_timed_(is_timed),
      pool_(gpu.device(), vkCreateCommandPool,
            VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = gpu.queue_family()},
            "create a command pool"),
      fence_(gpu.device(), vkCreateFence,
             VkFenceCreateInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "create a fence") {
    if (is_timed && gpu.limits().timestampComputeAndGraphics == VK_TRUE) {
        const VkQueryPoolCreateInfo two = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = 2};
        queries_ = {gpu.device(), vkCreateQueryPool, two, "create a query pool"};
        timestamps_ =
            interop::make_buffer(gpu, 2 * sizeof(std::uint64_t), VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                                 interop::Placement::host);
        gpu.labels().name(timestamps_.handle.get(), "timestamps");
    }
}

Commands::~Commands() {
    if (pending_) {
        VkFence fence = fence_.get();
        vkWaitForFences(gpu_.device(), 1, &fence, VK_TRUE, UINT64_MAX);
    }
}

void Commands::begin() {
    wait();
    check(vkResetCommandPool(gpu_.device(), pool_.get(), 0), "reset a command pool");
    used_ = 0;
    begin_buffer();
    if (queries_) {
        vkCmdResetQueryPool(*this, queries_.get(), 0, 2);
        vkCmdWriteTimestamp2(*this, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_.get(), 0);
    }
}

void Commands::begin_buffer() {
    if (used_ == buffers_.size()) {
        const VkCommandBufferAllocateInfo one = {.sType =
                                                     VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                 .commandPool = pool_.get(),
                                                 .commandBufferCount = 1};
        VkCommandBuffer made = VK_NULL_HANDLE;
        check(vkAllocateCommandBuffers(gpu_.device(), &one, &made), "allocate a command buffer");
        buffers_.push_back(made);
    }
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(buffers_[used_++], &info), "begin a command buffer");
    is_recording_ = true;
    work_ = 0;
    label_ = nullptr;
}

void Commands::end_buffer() {
    label(nullptr);
    check(vkEndCommandBuffer(*this), "end a command buffer");
}

void Commands::label(const char* text) noexcept {
    if (label_ != nullptr) {
        gpu_.labels().end(*this);
    }
    label_ = text != nullptr && gpu_.labels().begin(*this, text) ? text : nullptr;
}

// A CPU driver has no watchdog, so its work is never split.
std::uint32_t Commands::rows_at_once(std::uint32_t rows, double work_per_row) const {
    return gpu_.is_cpu() || rows * work_per_row <= most_work
               ? rows
               : 8 * std::max(static_cast<std::uint32_t>(most_work / work_per_row / 8), 1U);
}

void Commands::make_room(double work) {
    if (!gpu_.is_cpu() && work_ > 0 && work_ + work > most_work) {
        is_recording_ = false;
        const char* open_label = label_;
        end_buffer();
        begin_buffer();
        label(open_label);
    }
    work_ += work;
}

void Commands::submit(std::span<const VkSemaphoreSubmitInfo> waits,
                      std::span<const VkSemaphoreSubmitInfo> signals) {
    if (queries_) {
        vkCmdWriteTimestamp2(*this, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, queries_.get(), 1);
        // The timestamp already waits for all work, but version 1.3.239 of the validation layer
        // wants a barrier.
        barrier(*this, accesses::drawing, accesses::copying);
        // Mesa's CPU driver idles the whole device in vkGetQueryPoolResults.
        vkCmdCopyQueryPoolResults(*this, queries_.get(), 0, 2, timestamps_.handle.get(), 0,
                                  sizeof(std::uint64_t),
                                  VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
        barrier(*this, accesses::copying, accesses::host);
    }
    end_buffer();
    submitted_at_ = std::chrono::steady_clock::now();
    // Only the first part waits and only the last signals, since a wait holds for all later
    // submissions and a signal follows all earlier ones. Each part is a call of its own, as a
    // driver may merge the batches of one call.
    for (std::size_t part = 0; part < used_; ++part) {
        const bool is_last = part + 1 == used_;
        const VkCommandBufferSubmitInfo commands = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = buffers_[part]};
        try {
            gpu_.submit(
                {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                 .waitSemaphoreInfoCount = part == 0 ? static_cast<std::uint32_t>(waits.size()) : 0,
                 .pWaitSemaphoreInfos = waits.data(),
                 .commandBufferInfoCount = 1,
                 .pCommandBufferInfos = &commands,
                 .signalSemaphoreInfoCount =
                     is_last ? static_cast<std::uint32_t>(signals.size()) : 0,
                 .pSignalSemaphoreInfos = signals.data()},
                is_last ? fence_.get() : VK_NULL_HANDLE);
        } catch (const Error&) {
            if (part > 0) {
                gpu_.finish_drawing();
            }
            throw;
        }
    }
    pending_ = true;
}

Seconds Commands::wait() {
    if (!pending_) {
        return {};
    }
    VkFence fence = fence_.get();
    check(vkWaitForFences(gpu_.device(), 1, &fence, VK_TRUE, UINT64_MAX), "finish drawing");
    pending_ = false;
    check(vkResetFences(gpu_.device(), 1, &fence), "reset a fence");
    const Seconds waited = std::chrono::steady_clock::now() - submitted_at_;
    if (!queries_) {
        return is_timed_ ? waited : Seconds{};
    }
    // The host's clock bounds the result, in case the device's counter has wrapped round.
    const auto* ticks = static_cast<const std::uint64_t*>(timestamps_.mapped);
    return std::min(waited, Seconds(1e-9 * gpu_.limits().timestampPeriod *
                                    static_cast<double>(ticks[1] - ticks[0])));
}

void draw_within(VkCommandBuffer commands, const VkRect2D& area, const VkRect2D& scissor,
                 bool reverses_depth) {
    const VkViewport viewport = {static_cast<float>(area.offset.x),
                                 static_cast<float>(area.offset.y),
                                 static_cast<float>(area.extent.width),
                                 static_cast<float>(area.extent.height),
                                 reverses_depth ? 1.0F : 0.0F,
                                 reverses_depth ? static_cast<float>(far_plane_depth) : 1.0F};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &scissor);
}

VkRect2D overlap(const VkRect2D& one, const VkRect2D& other) noexcept {
    const auto end = [](std::int32_t start, std::uint32_t length) {
        return start + static_cast<std::int32_t>(length);
    };
    const std::int32_t left = std::max(one.offset.x, other.offset.x);
    const std::int32_t top = std::max(one.offset.y, other.offset.y);
    const std::int32_t right =
        std::min(end(one.offset.x, one.extent.width), end(other.offset.x, other.extent.width));
    const std::int32_t bottom =
        std::min(end(one.offset.y, one.extent.height), end(other.offset.y, other.extent.height));
    return {{left, top},
            {static_cast<std::uint32_t>(std::max(right - left, 0)),
             static_cast<std::uint32_t>(std::max(bottom - top, 0))}};
}

} // namespace transom::present
