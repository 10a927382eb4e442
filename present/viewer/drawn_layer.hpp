#pragma once

#include "present/layers/common/placement_reader.hpp"
#include "present/layers/layer_fault.hpp"
#include "present/layers/listed_layer.hpp"

#include <span>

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

    /// In the world. Among ranks these are of the whole.
    [[nodiscard]] std::optional<Bounds> bounds(const vulkan::Lease* lease) const {
        return whole ? whole->bounds : renderer->placement().in_world(renderer->bounds(lease));
    }
    [[nodiscard]] std::optional<Bounds> bounds_without_strays() const {
        return whole ? whole->rest
                     : renderer->placement().in_world(renderer->bounds_without_strays());
    }

    /// From the same instance in an earlier list.
    void take_over(DrawnLayer& earlier) noexcept {
        if (earlier.spec == spec) {
            renderer = std::move(earlier.renderer);
            placement = std::move(earlier.placement);
        }
        fault = std::move(earlier.fault);
        has_met_alpha = earlier.has_met_alpha;
        has_had_tags = earlier.has_had_tags;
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
    /// Null unless it is one rank's part.
    std::unique_ptr<WholeLayer> whole;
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
    /// Among ranks, until all have heard of it.
    bool has_just_met_alpha = false;
    /// For GPU debuggers.
    std::string prepare_label;
    std::string draw_label;

private:
    [[nodiscard]] std::string title() const { return spec->kind + (" \"" + spec->name + '"'); }
};

/// The layers' indices, with those that lie behind first.
inline std::vector<std::size_t> drawing_order(std::span<const DrawnLayer> layers) {
    std::vector<std::size_t> order;
    for (const bool is_behind : {true, false}) {
        for (std::size_t index = 0; index < layers.size(); ++index) {
            if (layers[index].lies_behind == is_behind) {
                order.push_back(index);
            }
        }
    }
    return order;
}

} // namespace transom::present
