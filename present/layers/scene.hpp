#pragma once

#include "present/camera.hpp"
#include "present/spirv/pipelines.hpp"
#include "present/ui/input.hpp"

namespace transom::present {

/// How the user is looking on.
struct Viewpoint {
    VkExtent2D extent;
    const OrbitCamera& camera;
    Mouse mouse;
    /// Since the viewer opened.
    float seconds;
};

/// One picture in the making. None of a layer's arrays is busy in the lease.
struct Scene : Viewpoint {
    VkCommandBuffer commands;
    const vulkan::Lease& lease;
    Pipelines& pipelines;
};

} // namespace transom::present
