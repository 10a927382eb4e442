#pragma once

#include "present/layers/common/placement_reader.hpp"
#include "present/layers/layer_fault.hpp"
#include "present/layers/listed_layer.hpp"

namespace transom::present {

/// What the render thread keeps of one layer.
struct DrawnLayer {
    explicit DrawnLayer(const ListedLayer& layer)
        : instance(layer.instance), spec(layer.spec), is_visible(layer.is_visible()),
          prepare_label("prepare " + title()), draw_label("draw " + title()) {}

    [[nodiscard]] bool is_drawn() const noexcept { return is_visible && !fault.has_failed(); }
    [[nodiscard]] bool is_drawn_in(std::size_t panel) const noexcept {
        return is_drawn() && static_cast<std::size_t>(spec->panel) == panel;
    }
    [[nodiscard]] bool is_translucent() const noexcept {
        return spec->alpha == LayerSpec::Alpha::certain ||
               (spec->alpha == LayerSpec::Alpha::possible && has_met_alpha);
    }
    /// Whether a picture of it may turn out to need drawing again, as translucent.
    [[nodiscard]] bool may_meet_alpha() const noexcept {
        return is_drawn() && spec->alpha == LayerSpec::Alpha::possible && !has_met_alpha;
    }

    /// In the world.
    [[nodiscard]] std::optional<Bounds> bounds(const vulkan::Lease* lease) const {
        return renderer->placement().in_world(renderer->bounds(lease));
    }

    /// Calls into the renderer, unless the layer has failed in this picture. What the call throws
    /// becomes the layer's failure.
    template <class Step>
    void attempt(const Commands& commands, Pipelines& pipelines, const Step& step) {
        if (fault.has_failed()) {
            return;
        }
        pipelines.set_label(spec->kind);
        try {
            step();
        } catch (const PipelineMissing& missing) {
            if (!fault.fails_unbuilt()) {
                throw PipelineMissing{[this, missing] { fault.build(*spec, missing); }};
            }
        } catch (...) {
            if (!commands.is_recording()) {
                throw;
            }
            // The commands that the layer has recorded are harmless, as long as its renderer stays
            // alive until they have run.
            fault.take_exception(*spec);
        }
    }

    std::shared_ptr<const LayerInstance> instance;
    std::shared_ptr<const LayerSpec> spec;
    /// Null until the layer is drawn.
    std::unique_ptr<LayerRenderer> renderer;
    PlacementReader placement;
    /// The renderer refers to it.
    std::unique_ptr<LayerCache> cache;
    LayerFault fault;
    bool is_visible;
    /// Whether the camera leaves out strays of it.
    bool has_strays_outside = false;
    /// Whether it is a render of the scene with no depths, which is drawn before all geometry.
    bool lies_behind = false;
    /// Each of these stays set, so that the way of drawing and the margins do not change to and
    /// fro.
    bool has_met_alpha = false;
    bool has_had_tags = false;
    /// For GPU debuggers.
    std::string prepare_label;
    std::string draw_label;

private:
    [[nodiscard]] std::string title() const { return spec->kind + (" \"" + spec->name + '"'); }
};

} // namespace transom::present
