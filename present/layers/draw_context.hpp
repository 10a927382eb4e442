#pragma once

#include "present/camera/view_matrices.hpp"
#include "present/render/barriers.hpp"
#include "present/render/commands.hpp"
#include "present/render/fragments.h"
#include "present/render/pipelines.hpp"

#include <transom/controls.hpp>

namespace transom::present {

/// All of a DrawContext but its commands.
struct PanelContext {
    const vulkan::Lease& lease;
    Pipelines& pipelines;
    ViewMatrices matrices;
    /// Where the panel lies in the target, and the part of the target that is drawn.
    VkRect2D area;
    VkRect2D scissor;
    /// The pixels that make one of the viewer's own: 3 in a 4K shot of a 720p viewer.
    float pixel_scale = 1;
    /// From the panel's top left corner.
    glm::vec2 cursor = {};
    std::uint32_t buttons = 0;
    /// Since the viewer opened.
    float seconds = 0;
    /// Whether `matrices` are of the camera that an image was rendered with.
    bool has_frames_camera = false;

    /// Whether the pass has a depth buffer, and an image of element ids.
    bool has_depth = false;
    bool has_ids = false;
    /// Among the viewer's layers.
    std::uint32_t layer_number = 0;
    /// Whether any layer of the panel `has_strokes`.
    bool has_strokes = false;
    /// Whether to find the box round the data and all of the `Findings`, if the data has changed.
    bool measures_all = false;
    /// Whether the layer is not going to be drawn, so that it need only be measured.
    bool only_measures = false;
    /// Whether the camera leaves out strays of the layer.
    bool marks_strays = false;
    /// Whether to count its values for the control panel.
    bool wants_histogram = false;
    /// Whether the picture has alpha in place of its background, and whether it has a dark one.
    bool is_transparent = false;
    bool is_on_dark = true;

    /// How far the geometry is shifted in this pass, in pixels.
    glm::dvec2 jitter = {};
    /// Whether its elements are drawn with their alpha. With a depth buffer that takes two passes:
    /// see fragment_buffer.hpp.
    bool is_translucent = false;
    /// As `Raster` has it. That goes for a translucent layer with no depth buffer.
    bool is_precise = false;
    std::uint32_t fragment_step = glsl::sorts_fragments;
    /// For what is drawn after the opaque layers: a copy of their depths, and FragmentBuffer's two
    /// parts. Each is zero if the picture has none. All have `target_width` pixels in a row.
    VkDeviceAddress depths = 0;
    VkDeviceAddress fragments = 0;
    VkDeviceAddress shadows = 0;
    std::uint32_t target_width = 0;
};

/// One panel of one picture in the making. None of a layer's arrays is busy in the lease.
struct DrawContext : PanelContext {
    Commands& commands;
};

} // namespace transom::present
