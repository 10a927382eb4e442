#pragma once

#include "present/barriers.hpp"
#include "present/commands.hpp"
#include "present/spirv/pipelines.hpp"
#include "present/view/sight.hpp"

#include <transom/controls.hpp>

namespace transom::present {

/// One panel of one picture in the making. None of a layer's arrays is busy in the lease.
struct Scene {
    Commands& commands;
    const vulkan::Lease& lease;
    Pipelines& pipelines;
    Sight sight;
    /// Where the panel lies in the target, and the part of the target that is drawn.
    VkRect2D area;
    VkRect2D window;
    /// The pixels that make one of the viewer's own: 3 in a 4K shot of a 720p viewer.
    float pixel_scale = 1;
    /// From the panel's top left corner.
    glm::vec2 cursor = {};
    std::uint32_t buttons = 0;
    /// Since the viewer opened.
    float seconds = 0;
    /// Whether `sight` is the camera that an image was rendered with.
    bool has_frames_camera = false;

    /// Whether the pass has a depth buffer.
    bool has_depth = false;
    /// Each fragment is to be its element's index.
    bool picking = false;
    /// Whether to find the box round the data, and whether to count NaNs.
    bool wants_bounds = false;
    bool wants_nans = false;
    /// For a late layer: the target's depths so far, and how many make a row.
    VkDeviceAddress depths = 0;
    std::uint32_t depths_in_row = 0;
};

} // namespace transom::present
