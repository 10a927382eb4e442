// What a kind of layer provides. `detail::make_spec` checks its options on the program's thread,
// and gives a LayerSpec. A viewer's render thread makes a LayerRenderer from that, to draw with.
// Each kind has a folder here. All but shader/ build on common/builtin_renderer.hpp.
#pragma once

#include "present/layers/array_chart.hpp"
#include "present/layers/colormaps.hpp"
#include "present/layers/draw_context.hpp"
#include "present/layers/findings.hpp"
#include "present/layers/placement.hpp"
#include "present/layers/style.hpp"
#include "present/layers/whole_layer.hpp"

#include <transom/layers.hpp>

#include <memory>
#include <span>
#include <vector>

namespace transom::present {

struct Border;
class Inquiry;
struct Placing;
class Program;
struct ProgramSpec;

/// The values at the low and the high end of a colormap. A double cannot hold every 64-bit integer.
using Ends = glm::vec<2, long double>;

/// What a colour bar shows.
struct Legend {
    std::string label;
    Ends ends;
    bool is_logarithmic;
    Palette palette;
    /// Whether its steps are the colours of whole numbers.
    bool has_labels = false;

    bool operator==(const Legend&) const = default;
};

/// How a layer's values are spread, in bins that are equally wide on its scale.
struct Histogram {
    double low;
    double high;
    bool is_logarithmic;
    std::vector<std::uint64_t> counts;
};

/// What the corners of a layer's bounds stand for, where that is not their place in the world.
struct Units {
    Bounds corners;
    bool has_logarithmic_y = false;

    bool operator==(const Units&) const = default;
};

/// What the last picture showed of a layer.
struct Report {
    std::optional<Legend> legend = std::nullopt;
    Findings findings = {};
    /// If the picture's context asked for one.
    std::optional<Histogram> histogram = std::nullopt;
    /// Those of the colormap, even if it has no bar. They count in place of the legend's.
    std::optional<Ends> ends = std::nullopt;
    /// In the world.
    std::optional<Bounds> bounds = std::nullopt;
    /// The least and the greatest value that an isosurface can have, if those are not `ends`.
    std::optional<Ends> levels = std::nullopt;
    /// Null unless it is a Curve or a Histogram.
    std::shared_ptr<const ArrayChart> chart = nullptr;
    /// Why the layer was left out.
    std::string error = {};
};

struct Pick {
    Picked picked;
    /// Its numbers, in their shortest exact form.
    std::string text;
    /// Reversed, and zero if it has none.
    float depth;
    /// From the cursor's pixel to the one that shows it.
    glm::ivec2 shift;
    /// What a click on it looks through.
    std::optional<Camera> camera = std::nullopt;
};

/// The ids of the pixels round the cursor, row by row, in a buffer.
struct IdWindow {
    VkDeviceAddress address = 0;
    glm::ivec2 size = {};
    /// The cursor's pixel among them.
    glm::ivec2 cursor = {};
    /// How far from there an element may be, if its layer `is_picked_nearby`.
    int reach = 0;
};

/// What a layer has worked out at great cost, and keeps when its options or its renderer change. It
/// holds only what finished submissions have made.
class LayerCache {
public:
    LayerCache() = default;
    LayerCache(const LayerCache&) = delete;
    LayerCache& operator=(const LayerCache&) = delete;
    virtual ~LayerCache() = default;
};

/// A layer's state on the device. Only the render thread uses it, and the last picture has always
/// finished before the next is recorded, so its buffers can be rewritten or freed.
class LayerRenderer {
public:
    LayerRenderer() = default;
    LayerRenderer(const LayerRenderer&) = delete;
    LayerRenderer& operator=(const LayerRenderer&) = delete;
    virtual ~LayerRenderer() = default;

    // Before a picture is recorded, and in this order.
    void set_placement(std::shared_ptr<const Placement> now) noexcept {
        placement_ = std::move(now);
    }
    [[nodiscard]] const Placement& placement() const noexcept { return *placement_; }
    /// For a layer that `is_block`: the box round all blocks of its group, in their own
    /// coordinates.
    virtual void join(const Bounds& /*whole*/) {}
    /// For a layer that `is_pooled`, in the layers' order. `first` is the first such layer of its
    /// panel and its translucency, which may be itself.
    virtual void pool(const vulkan::Lease&, LayerRenderer& /*first*/) {}
    /// For a layer that `inquires`. It takes the answers to its last questions, and opens the
    /// inquiry if it has more, after which it is called again. The context's commands are the
    /// inquiry's.
    virtual void inquire(const DrawContext&, Inquiry&, std::unique_ptr<LayerCache>&) {}

    // Outside a render pass, and in this order. All layers take one step before any takes the next.
    /// Binds the frame, and measures it. True if `draw` will cover the scissor.
    virtual bool prepare(const DrawContext& context) = 0;
    /// For the first layer of a range's group: gives all of them one scale. `all` starts with
    /// itself.
    virtual void share_scale(const DrawContext&, std::span<LayerRenderer* const> /*all*/) {}
    /// Records the work that all of the picture's passes share.
    virtual void compute(const DrawContext&) {}

    /// Before each pass over the layer. A picture can have several, which differ in the context's
    /// `jitter` and `fragment_step`.
    virtual void begin_pass(const DrawContext&) {}
    /// For the first of some translucent layers that overlap, once all have begun: works out
    /// what they look like together, which its `draw` then shows. `all` starts with itself.
    virtual void mix(const DrawContext&, std::span<LayerRenderer* const> /*all*/) {}
    /// After `prepare`: whether it has sorted out by itself which of its elements hide which, so
    /// that it needs a depth buffer only for other layers' sake.
    [[nodiscard]] virtual bool is_sorted() const { return false; }
    virtual void draw(const DrawContext& context) = 0;
    /// Draws what must show on top of everything, such as rare NaNs.
    virtual void draw_marks(const DrawContext&) {}
    /// Once a picture that it was drawn in has finished. True if what that has measured changes how
    /// the layer is drawn.
    virtual bool finish() { return false; }

    /// Once a picture that drew it as opaque has finished: whether a colour had an alpha below 1.
    [[nodiscard]] virtual bool has_met_alpha() const { return false; }

    /// In its own coordinates: from the leased shapes, or else as it was last measured.
    [[nodiscard]] virtual std::optional<Bounds> bounds(const vulkan::Lease*) {
        return std::nullopt;
    }
    /// Those of all but its strays, if it has any.
    [[nodiscard]] virtual std::optional<Bounds> bounds_without_strays() const {
        return std::nullopt;
    }
    /// `ends` are those of its report.
    [[nodiscard]] virtual std::optional<Units> units(const std::optional<Ends>& /*ends*/) const {
        return std::nullopt;
    }
    /// After `bounds`: the direction in the world that it says is up, of length 1.
    [[nodiscard]] virtual std::optional<glm::dvec3> up() const { return std::nullopt; }
    /// Whether it has to be drawn again before its bounds are known.
    [[nodiscard]] virtual bool is_searching() const { return false; }
    /// The camera that its picture was rendered with, and the frame that last changed that.
    struct Rendering {
        Camera camera;
        std::uint64_t frame;
    };
    [[nodiscard]] virtual std::optional<Rendering> rendering(const vulkan::Lease&) const {
        return std::nullopt;
    }
    [[nodiscard]] virtual Report report() const { return {}; }
    /// Whether the picture that was just recorded measures anything, which could change the report
    /// or the bounds.
    [[nodiscard]] virtual bool is_measuring() const { return false; }
    /// Whether measuring all of that picture's data could have changed the picture, or with
    /// `has_legends` its report.
    [[nodiscard]] virtual bool has_skipped_measuring(bool /*has_legends*/) const { return false; }

    // In a viewer that spans ranks: see whole_layer.hpp.
    /// It outlives the renderer.
    void set_whole(const WholeLayer* layer) noexcept { whole_layer_ = layer; }
    /// Before a survey: forgets what depends on the other ranks.
    virtual void measure_again() {}
    /// Once a survey has finished. Unset if the rank has no data.
    [[nodiscard]] virtual std::optional<LayerPart> part() { return LayerPart{}; }
    /// Once a stage of digits or of contributions has finished: what it has made.
    [[nodiscard]] virtual std::vector<std::int64_t> contribution() const { return {}; }
    /// Once a stage of borders has finished, for a layer that `has_border`. It lies in the cache.
    [[nodiscard]] virtual Border* border() { return nullptr; }

    /// Looks for its element under the cursor, and reads that one's numbers. `is_prepared` says
    /// that it has been drawn in this submission, and not only in the last one that drew this
    /// frame.
    virtual void probe(const DrawContext&, const IdWindow&, bool /*is_prepared*/) {}
    /// Once the picture has finished.
    [[nodiscard]] virtual std::optional<Pick> pick() const { return std::nullopt; }
    /// In the world, where the picked element's id does not have its depth.
    [[nodiscard]] virtual std::optional<glm::dvec3> place_of(const Picked&) const {
        return std::nullopt;
    }

protected:
    /// It is another pointer whenever its numbers have been read again.
    [[nodiscard]] const std::shared_ptr<const Placement>& shared_placement() const noexcept {
        return placement_;
    }
    /// Both are null unless the viewer spans ranks, and the second in a survey too.
    [[nodiscard]] const WholeLayer* whole_layer() const noexcept { return whole_layer_; }
    [[nodiscard]] const WholeLayer* known_whole() const noexcept {
        return whole_layer_ != nullptr && whole_layer_->is_known() ? whole_layer_ : nullptr;
    }

private:
    const WholeLayer* whole_layer_ = nullptr;
    std::shared_ptr<const Placement> placement_ = std::make_shared<const Placement>();
};

/// A layer's checked options. It never changes once it is made, and it outlives its renderers.
class LayerSpec {
public:
    /// A `flat` layer alone makes a 2D panel, and a `solid` one a 3D panel. A `backdrop` is flat,
    /// and in 3D has no place in the world.
    enum class Space { none, backdrop, flat, solid };
    /// Splats and translucent volumes are drawn after all other layers, so as to see their depths.
    /// Those of one kind are mixed where they overlap, and the kinds lie over each other in this
    /// order.
    enum class Translucency { none, splats, splat_depths, projection, medium };
    /// Whether its elements let others show through: never, if a colour turns out to have alpha, or
    /// always.
    enum class Alpha { none, possible, certain };
    /// How it takes part in antialiasing. A `fixed` layer is only ever sampled at pixels' centres.
    /// A `soft` one has no edges of its own, and follows the samples of the layers that have.
    enum class Sampling { fixed, soft, edges };
    /// How the parts of several ranks become one. Each draws its own, or else rank 0 draws what
    /// their contributions make.
    enum class Merging { pictures, tallies, colored_tallies, splats };

    LayerSpec(const char* layer_kind, std::string label, int in_panel);
    LayerSpec(const LayerSpec&) = delete;
    LayerSpec& operator=(const LayerSpec&) = delete;
    virtual ~LayerSpec() = default;

    /// `program` is made from `shaders`, and is null without them.
    [[nodiscard]] virtual std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                                       Program* program) const = 0;

    /// Its values of the options that apply to it.
    [[nodiscard]] virtual Style style() const { return {}; }
    /// The same layer in another style. Null if it has none.
    [[nodiscard]] virtual std::shared_ptr<const LayerSpec> restyled(const Style&) const {
        return nullptr;
    }
    /// Its colour bar, if it has one, as far as that is known without its data.
    struct Bar {
        /// Unset if an end is measured.
        std::optional<Legend> fixed;
    };
    [[nodiscard]] virtual std::optional<Bar> bar() const { return std::nullopt; }
    /// Whether its scale is fitted together with those of its `group`.
    [[nodiscard]] virtual bool shares_scale() const { return false; }

    /// The ends of its range that are percentiles of its values, as `Measuring::shares`, and how
    /// many bytes their keys have.
    struct Percentiles {
        std::array<std::optional<std::uint32_t>, 2> shares = {};
        std::uint32_t bytes = 0;
    };
    [[nodiscard]] virtual Percentiles percentiles() const { return {}; }
    /// The types of its values, in words. Those of all ranks must be the same.
    [[nodiscard]] virtual std::string types() const { return {}; }

    /// An error that starts with the layer's kind and name.
    [[nodiscard]] Error error(std::string_view what) const;

    [[nodiscard]] bool has_depth(const ViewMatrices& matrices) const noexcept {
        return space == Space::solid || (space == Space::flat && !matrices.is_face_on());
    }

    const char* kind;
    std::string name;
    int panel;
    std::vector<AnyArray> arrays;
    Space space = Space::none;
    /// Whether its rows run down the screen, and whether its bounds have to be measured.
    bool rows_run_down = false;
    bool is_measured = false;
    /// Whether it is an image with no box, coordinates or transform, so that its unit is a pixel.
    bool is_in_pixels = false;
    Translucency translucency = Translucency::none;
    Alpha alpha = Alpha::none;
    Sampling sampling = Sampling::fixed;
    /// Whether it blends with what has been drawn before it, in the order of the layers.
    bool blends = false;
    /// Whether it is an opaque image with no depths. In 2D, one rank's part then has as its alpha
    /// how much of each pixel it covers, so that nothing is lost where shrunk parts meet.
    bool abuts = false;
    /// The group whose scale it shares, if any.
    std::string group;
    /// Whether the values on that scale are integers.
    bool groups_integers = false;
    /// Whether it has elements that are flat on the screen, and that a surface must not swallow.
    bool has_strokes = false;
    /// Whether its passes write ids while the cursor hovers, and whether its elements are too small
    /// to be hit exactly.
    bool writes_ids = false;
    bool is_picked_nearby = false;
    /// Whether a 2D panel is fitted to it with no room to spare, as to a backdrop.
    bool fills_panel = false;
    /// Whether it may be a part of a field, whose other parts are the layers of its `group`.
    bool is_block = false;
    /// Whether it is sorted together with the others of its kind in its panel.
    bool is_pooled = false;
    bool inquires = false;
    /// Whether it is a Curve or a Histogram, which the legends draw over its whole panel.
    bool is_chart = false;
    Merging merging = Merging::pictures;
    /// Whether it is a grid that lies where nothing else was said, as every rank's then would.
    bool is_unplaced = false;
    /// Whether its parts count their elements on from each other's.
    bool counts_on = false;
    /// Whether it draws the outer faces of a solid, some of which may lie between two ranks' parts.
    bool has_border = false;
    /// Its transform and its coordinates, if it has any. placement_reader.hpp reads them.
    std::shared_ptr<Placing> placing;
    /// The user's shaders or coloring, if there are any.
    std::shared_ptr<const ProgramSpec> shaders;
};

} // namespace transom::present
