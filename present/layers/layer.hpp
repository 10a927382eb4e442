// What a kind of layer provides: a Recipe from its options, and a Painter from that.
#pragma once

#include "present/layers/common/colormaps.hpp"
#include "present/layers/scene.hpp"

#include <transom/layers.hpp>

#include <memory>
#include <vector>

namespace transom::present {

class Program;
struct ProgramSpec;

constexpr int most_panels = 16;

/// What a colour bar shows.
struct Legend {
    std::string label;
    double low;
    double high;
    bool is_logarithmic;
    Palette palette;

    bool operator==(const Legend&) const = default;
};

/// What the last picture showed of a layer.
struct Report {
    std::optional<Legend> legend = std::nullopt;
    std::uint64_t nans = 0;
};

struct Pick {
    Picked picked;
    /// Its numbers, in their shortest exact form.
    std::string text;
    float depth;
};

/// A layer's state on the device. It is used on the display's thread, and the last picture has
/// always finished by then.
class Painter {
public:
    Painter() = default;
    Painter(const Painter&) = delete;
    Painter& operator=(const Painter&) = delete;
    virtual ~Painter() = default;

    /// Records what goes before the render pass. True if `draw` will cover the window.
    virtual bool prepare(const Scene& scene) = 0;
    virtual void draw(const Scene& scene) = 0;

    /// From the leased shapes, or else as it was last measured.
    [[nodiscard]] virtual std::optional<Bounds> bounds(const vulkan::Lease*) {
        return std::nullopt;
    }
    /// The camera that its picture was rendered with.
    [[nodiscard]] virtual std::optional<Camera> camera(const vulkan::Lease&) const {
        return std::nullopt;
    }
    [[nodiscard]] virtual Report report() const { return {}; }
    /// Whether the picture that was just painted measures anything, which could change the report
    /// or the bounds.
    [[nodiscard]] virtual bool is_measuring() const { return false; }

    /// Where the renderer is to copy the index and the depth that a picking `draw` leaves. A layer
    /// with no buffer cannot be picked.
    [[nodiscard]] virtual std::pair<VkBuffer, VkDeviceSize> probe_buffer() const { return {}; }
    /// After that copy. In a scene that is not picking, it reads the last element again.
    virtual void probe(const Scene&) {}
    /// Once the picture has finished.
    [[nodiscard]] virtual std::optional<Pick> pick() const { return std::nullopt; }
};

/// A layer's checked options. It never changes once it is made, and it outlives its painters.
class Recipe {
public:
    /// A `flat` layer alone makes a 2D panel, and a `solid` one a 3D panel. A `backdrop` is flat,
    /// and in 3D has no place in the world.
    enum class Space { none, backdrop, flat, solid };

    Recipe(const char* layer_kind, std::string label, int in_panel);
    Recipe(const Recipe&) = delete;
    Recipe& operator=(const Recipe&) = delete;
    virtual ~Recipe() = default;

    /// `program` is made from `shaders`, and is null without them.
    [[nodiscard]] virtual std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                                Program* program) const = 0;

    /// An error that starts with the layer's kind and name.
    [[nodiscard]] Error error(std::string_view what) const;

    [[nodiscard]] bool has_depth(const Sight& sight) const noexcept {
        return space == Space::solid || (space == Space::flat && !sight.is_flat);
    }

    const char* kind;
    std::string name;
    int panel;
    std::vector<AnyArray> arrays;
    Space space = Space::none;
    /// Whether its rows run down the screen, and whether its bounds have to be measured.
    bool rows_run_down = false;
    bool is_measured = false;
    /// Whether it is drawn after all others, so as to see their depths.
    bool is_late = false;
    /// The user's own, if there are any.
    std::shared_ptr<const ProgramSpec> shaders;
};

} // namespace transom::present
