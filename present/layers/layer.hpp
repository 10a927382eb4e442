// What a kind of layer provides: a Recipe from its options, and a Painter from that.
#pragma once

#include "present/layers/scene.hpp"

#include <transom/layers.hpp>

#include <memory>
#include <vector>

namespace transom::present {

class Program;
struct ProgramSpec;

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

/// A layer's checked options. It never changes once it is made, and it outlives its painters.
class Recipe {
public:
    Recipe(std::vector<AnyArray> read, bool in_3d) : arrays(std::move(read)), is_3d(in_3d) {}
    Recipe(const Recipe&) = delete;
    Recipe& operator=(const Recipe&) = delete;
    virtual ~Recipe() = default;

    /// `program` is made from `shaders`, and is null without them.
    [[nodiscard]] virtual std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                                Program* program) const = 0;

    const std::vector<AnyArray> arrays;
    /// Whether it uses the camera, and draws in a pass with the depth buffer.
    const bool is_3d;
    /// The user's own, if there are any.
    std::shared_ptr<const ProgramSpec> shaders;
};

} // namespace transom::present
