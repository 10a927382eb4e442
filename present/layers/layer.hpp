// What a kind of layer provides: a Recipe from its options, and a Painter from that.
#pragma once

#include "present/camera.hpp"
#include "present/spirv/pipelines.hpp"

#include <transom/layers.hpp>

#include <memory>
#include <vector>

namespace transom::present {

/// One picture in the making. None of a layer's arrays is busy in the lease.
struct Scene {
    VkCommandBuffer commands;
    const vulkan::Lease& lease;
    Pipelines& pipelines;
    VkExtent2D extent;
    const OrbitCamera& camera;
    bool has_depth;
};

/// A layer's state on the device. It is used on the display's thread, and the last picture has
/// always finished by then.
class Painter {
public:
    Painter() = default;
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    virtual ~Painter() = default;

    /// Records what goes before the render pass. True if `draw` will cover every pixel.
    virtual bool prepare(const Scene& scene) = 0;
    virtual void draw(const Scene& scene) = 0;
};

/// A layer's checked options. It never changes, and it outlives its painters.
class Recipe {
public:
    Recipe(std::vector<AnyArray> read, bool in_3d) : arrays(std::move(read)), is_3d(in_3d) {}
    Recipe(const Recipe&) = delete;
    Recipe& operator=(const Recipe&) = delete;
    virtual ~Recipe() = default;

    [[nodiscard]] virtual std::unique_ptr<Painter> make_painter(const Gpu& gpu) const = 0;

    const std::vector<AnyArray> arrays;
    /// Whether it uses the camera and the depth buffer.
    const bool is_3d;
};

} // namespace transom::present
