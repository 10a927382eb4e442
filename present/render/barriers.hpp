// Barriers that name what comes before and after them, so that a GPU drains no other stage and
// flushes no other cache.
#pragma once

#include "interop/vulkan/loader.hpp"

namespace transom::present {

/// Some stages, and how they read and write memory.
struct Access {
    VkPipelineStageFlags2 stages = VK_PIPELINE_STAGE_2_NONE;
    VkAccessFlags2 reads = VK_ACCESS_2_NONE;
    VkAccessFlags2 writes = VK_ACCESS_2_NONE;

    constexpr Access operator|(const Access& other) const noexcept {
        return {stages | other.stages, reads | other.reads, writes | other.writes};
    }
};

namespace accesses {

/// Copies, fills and clears.
constexpr Access copying = {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                            VK_ACCESS_2_TRANSFER_WRITE_BIT};
constexpr Access computing = {VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                              VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_SHADER_READ_BIT,
                              VK_ACCESS_2_SHADER_WRITE_BIT};
/// What a draw reads.
constexpr Access drawing = {
    VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT |
        VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
    VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_2_INDEX_READ_BIT |
        VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_2_UNIFORM_READ_BIT |
        VK_ACCESS_2_SHADER_READ_BIT};
/// All that shaders do to buffers, which fragment shaders may write too.
constexpr Access shading = computing | drawing;
constexpr Access colors = {VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                           VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT,
                           VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
constexpr Access depths = {
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
constexpr Access host = {VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};

} // namespace accesses

void barrier(VkCommandBuffer commands, const Access& before, const Access& after);
/// The layouts say which stages use the image before and after.
void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to,
                VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT);

} // namespace transom::present
