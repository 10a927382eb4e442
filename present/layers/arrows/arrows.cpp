#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "interop/api/view_window.hpp"
#include "present/layers/arrows/parameters.h"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/common/numbers.hpp"

#include <spirv/arrows_frag.hpp>
#include <spirv/arrows_vert.hpp>
#include <spirv/outliers_comp.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

class ArrowsLayerSpec final : public BuiltinSpec {
public:
    explicit ArrowsLayerSpec(const Arrows& arrows)
        : BuiltinSpec(base::worded("Arrows", "arrows"), arrows, arrows.vectors), options(arrows) {
        check_number(base::worded("scale", "length"), arrows.scale.value_or(1), 0, true);
        check_number("spacing", arrows.spacing, 0, false);
        const char* option = base::worded("vectors", "field");
        const Attribute& vectors = add_vectors(auxiliary_attribute, option, arrows.vectors);
        if (arrows.positions) {
            add_positions(arrows.positions);
            if (attributes[position_attribute].items() != vectors.items()) {
                throw attributes[position_attribute].mismatch(
                    "it must have one position for each of the " + std::to_string(vectors.items()) +
                    " vectors");
            }
            attributes[auxiliary_attribute].follow(attributes[position_attribute]);
            counts_on = true;
            space = vectors.components() > 2 ? Space::solid : space;
            if (!arrows.coordinates.empty()) {
                throw error("it has both positions and coordinates; leave one out");
            }
        } else {
            std::ignore = cells(arrows.vectors.array().shape());
            const std::size_t axes = vectors.shape().size();
            space = axes == 2 ? Space::flat : Space::solid;
            check_box(arrows.box, axes);
            add_grid(vectors, axes, arrows.box, arrows.coordinates, arrows.values_on);
            rows_run_down =
                axes == 2 && std::ranges::none_of(arrows.coordinates, &View::operator bool);
        }
        add_colors(arrows.color, vectors.items());
        if (!arrows.color.view && !arrows.color.rgb) {
            add(color_attribute, option, first_three(arrows.vectors).magnitude(),
                Attribute::ends_in_vectors(arrows.vectors) ? Attribute::Axis::last
                                                           : Attribute::Axis::none);
        }
        needs_longest = has_strokes = is_picked_nearby = true;
    }

    /// A grid's columns, rows and slabs.
    [[nodiscard]] glm::dvec3 cells(const Shape& whole) const {
        const std::vector<std::size_t> shape = attributes[auxiliary_attribute].shape(whole);
        if (shape.size() != 2 && shape.size() != 3) {
            throw attributes[auxiliary_attribute].mismatch(
                whole, base::worded("without positions it must be {rows, columns} "
                                    "or {slabs, rows, columns} of vectors",
                                    "without positions it must be (rows, columns, components) or "
                                    "(slabs, rows, columns, components)"));
        }
        return {shape.back(), shape[shape.size() - 2], shape.size() == 3 ? shape[0] : 1};
    }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Arrows options;

private:
    /// A float4's last component is no part of its length.
    static View first_three(const View& vectors) {
        const Element element = vectors.element();
        return element.components == 4 && vectors.parts().empty()
                   ? interop::narrowed(vectors, 0, {element.size, element.scalar, 3})
                   : vectors;
    }
};

class ArrowsLayerRenderer final : public BuiltinRenderer {
public:
    ArrowsLayerRenderer(const VulkanDevice& device, const ArrowsLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        const Arrows& options = spec_.options;
        if (options.positions) {
            return BuiltinRenderer::bounds(lease);
        }
        if (lease != nullptr) {
            const glm::dvec3 counts = spec_.cells(lease->get(options.vectors.array()).shape);
            const bool is_flat = spec_.space == LayerSpec::Space::flat;
            const glm::dvec3 spans =
                glm::max(counts - (options.values_on == Location::nodes ? 1.0 : 0.0), 1.0);
            values_ = make_grid(spec_, spec_.grid, placement(), counts,
                                is_flat || placement().has_coordinates()
                                    ? Bounds{{}, {spans.x, spans.y, is_flat ? 0 : spans.z}}
                                    : centred_box(spans));
        }
        return values_.bounds();
    }

    void draw_elements(const DrawContext& context) override {
        bind(context, spirv::arrows_vert, spirv::arrows_frag, {.topology = Topology::triangles});
        vkCmdDraw(context.commands, vertices(arrows_, 12), 1, 0, 0);
    }

    bool finish() override {
        // Scattered arrows are thinned by their bounds, which the first picture does not know.
        const bool had_bounds = measurer().bounds().has_value();
        return BuiltinRenderer::finish() || (!had_bounds && measurer().bounds());
    }

    /// Its own maxima are a lattice cell's sides, negated, and `usual_octaves`.
    std::optional<LayerPart> part() override {
        std::optional<LayerPart> own = BuiltinRenderer::part();
        if (own) {
            own->maxima.own = {-cell_.x, -cell_.y, -cell_.z, measurer().stats().usual_octaves};
        }
        return own;
    }

private:
    [[nodiscard]] double reach(const Bounds& positions, double longest) const override {
        return spec_.options.scale ? *spec_.options.scale * longest
                                   : 0.05 * length_of(positions.high - positions.low);
    }

    /// Which vectors get an arrow, so that arrows keep their spacing on the screen: `counts` of
    /// them along each axis, from cell `first` on, and `steps` cells apart.
    struct Thinning {
        glm::dvec3 first;
        glm::dvec3 counts;
        glm::dvec3 steps;
        /// The length in the world that an arrow has room for.
        double reach;
        /// Of a grid, in the layer's coordinates.
        glm::dvec3 origin = {};
        glm::dvec3 cell_size = {};
        glm::dvec3 lattice_size = {};
    };

    [[nodiscard]] double spacing(const DrawContext& context) const {
        return spec_.options.spacing * context.pixel_scale;
    }

    /// The pixels that a unit covers at the camera's target.
    [[nodiscard]] double zoom(const DrawContext& context) const {
        const double in_world =
            block().focal /
            (context.matrices.is_flat ? local().world_unit() : context.matrices.distance);
        return in_world *
               std::ldexp(local().placement_scale() * local().world_unit(), -local().exponent());
    }

    [[nodiscard]] bool shows_face_on(const DrawContext& context) const {
        return context.matrices.is_face_on() && !placement().transform;
    }

    /// The cells from one arrow to the next along each axis, for arrows that are about equally far
    /// apart along all.
    [[nodiscard]] glm::dvec3 steps_for(const DrawContext& context, glm::dvec3 cell) const {
        // Arrows behind each other crowd a 3D field, and only in 2D is the unseen part left out.
        double apart = spacing(context) * (cells_.z > 1 ? 1.5 : 1) / zoom(context);
        const bool is_limited = !shows_face_on(context) && spacing(context) > 0;
        for (;; apart = std::max(1.05 * apart, DBL_MIN / DBL_EPSILON)) {
            const glm::dvec3 steps =
                glm::clamp(glm::ceil(apart / glm::max(cell, DBL_MIN)), glm::dvec3(1), cells_);
            const glm::dvec3 counts = glm::ceil(cells_ / steps);
            if (!is_limited || !(counts.x * counts.y * counts.z > 50000)) {
                return steps;
            }
        }
    }

    /// 1 along each axis of evenly spaced nodes, which are one more than the gaps between them.
    [[nodiscard]] glm::dvec3 even_nodes() const {
        const auto are_even = [&](std::size_t axis) {
            return values_.axes[axis].is_on_nodes && values_.axes[axis].given.empty();
        };
        return {are_even(0), are_even(1), are_even(2)};
    }

    /// Makes the lattice that of all ranks, if there are several. Returns the cells of it that lie
    /// before this part, and in it.
    std::pair<glm::dvec3, glm::dvec3> join_lattice() {
        const WholeLayer* whole = known_whole();
        glm::dvec3 skipped = {};
        glm::dvec3 own_cells = cells_;
        const Bounds own = values_.bounds();
        for (int axis = 0; axis < 3 && whole != nullptr && whole->box; ++axis) {
            const double side = -whole->maxima.own[static_cast<std::size_t>(axis)];
            if (side <= 0) {
                continue;
            }
            const auto cells_in = [&](double length) {
                return std::clamp(std::round(length / side), 0.0, 0x1p24);
            };
            cell_[axis] = side;
            cells_[axis] = std::max(
                cells_in(whole->box->high[axis] - whole->box->low[axis]) + even_nodes()[axis], 1.0);
            skipped[axis] =
                cells_in(values_.unit()[axis] > 0 ? own.low[axis] - whole->box->low[axis]
                                                  : whole->box->high[axis] - own.high[axis]);
        }
        return {skipped, own_cells};
    }

    Thinning thin_grid(const DrawContext& context) {
        bounds(&context.lease);
        // A stretched grid is thinned as an even lattice that is as fine as its finest cells.
        cells_ = values_.counts();
        for (int axis = 0; axis < 3 && spacing(context) > 0; ++axis) {
            cells_[axis] =
                std::max(cells_[axis],
                         std::min(std::round(cells_[axis] /
                                             values_.axes[static_cast<std::size_t>(axis)].finest()),
                                  0x1p20));
        }
        cell_ = glm::abs(values_.unit()) * values_.counts() / (cells_ - even_nodes());
        const auto [skipped, own_cells] = join_lattice();
        const glm::dvec3 lattice = values_.counts() / own_cells;
        const glm::dvec3 steps = steps_for(context, cell_);
        const glm::dvec3 counts = glm::ceil(cells_ / steps);
        // An arrow has room up to its nearest neighbour.
        const glm::dvec3 gaps = steps * cell_;
        double room = std::max({gaps.x, gaps.y, gaps.z});
        for (int axis = 0; axis < 3; ++axis) {
            room = counts[axis] > 1 ? std::min(room, gaps[axis]) : room;
        }
        // The arrows are centred in the grid.
        const glm::dvec3 first =
            glm::mod(glm::floor(glm::mod(cells_ - 1.0, steps) / 2.0) - skipped, steps);
        Thinning thinning = {first,
                             glm::max(glm::ceil((own_cells - first) / steps), 0.0),
                             steps,
                             0.9 * room,
                             values_.corner(),
                             values_.unit(),
                             lattice};
        const glm::dvec2 panel(context.area.extent.width, context.area.extent.height);
        for (int axis = 0; axis < 2 && shows_face_on(context) && !spec_.options.scale &&
                           (spacing(context) > 0 || values_.has_uniform_cells());
             ++axis) {
            const double start = context.matrices.to_pixels(values_.corner(), panel)[axis];
            const double per_cell =
                (context.matrices.to_pixels(values_.corner() + values_.unit() * values_.counts(),
                                            panel)[axis] -
                 start) /
                own_cells[axis];
            const auto arrow_at = [&](double pixel) {
                return ((pixel - start) / per_cell - thinning.first[axis]) / steps[axis];
            };
            const auto [low, high] = std::minmax({arrow_at(0), arrow_at(panel[axis])});
            const double unseen = std::clamp(std::floor(low) - 1, 0.0, thinning.counts[axis]);
            thinning.counts[axis] =
                std::clamp(std::ceil(high) + 1, unseen, thinning.counts[axis]) - unseen;
            thinning.first[axis] += unseen * steps[axis];
        }
        set_grid(values_);
        return thinning;
    }

    Thinning thin_scattered(const DrawContext& context, double own_count) {
        const WholeLayer* whole = known_whole();
        const double count = whole != nullptr ? static_cast<double>(whole->elements) : own_count;
        // Zooming in spreads the data over more than the panel, which makes room for more arrows.
        const Bounds own = measurer().rest().value_or(measurer().bounds().value_or(Bounds{}));
        const Bounds box = whole != nullptr ? whole->box.value_or(own) : own;
        const glm::dvec3 sides = (box.high - box.low) * zoom(context);
        const double panel =
            static_cast<double>(context.area.extent.width) * context.area.extent.height;
        const double area = std::clamp(
            std::max({sides.x * sides.y, sides.y * sides.z, sides.z * sides.x}), panel, 64 * panel);
        const double step =
            std::clamp(std::ceil(count * spacing(context) * spacing(context) / area), 1.0,
                       std::max(count, 1.0));
        const double shown = std::ceil(count / step);
        const double pixels =
            std::min(0.6 * std::sqrt(area / std::max(shown, 1.0)), 80.0 * context.pixel_scale);
        // Past 32 bits, each rank counts its vectors from zero.
        const bool counts_on = whole != nullptr && count <= UINT32_MAX;
        const double before = counts_on ? static_cast<double>(whole->elements_before) : 0;
        const double first = std::floor(before / step);
        return {{first * step, 0, 0},
                {std::ceil((before + own_count) / step) - first, 1, 1},
                {std::min<double>(step, UINT32_MAX), before, counts_on ? count : own_count},
                pixels / zoom(context)};
    }

    bool configure(const DrawContext& context) override {
        const std::uint32_t count = trim_to_live_items();
        const Thinning thinning =
            spec_.options.positions ? thin_scattered(context, count) : thin_grid(context);
        arrows_ =
            static_cast<std::size_t>(thinning.counts.x * thinning.counts.y * thinning.counts.z);
        int scale_exponent = 0;
        const double scale = std::frexp(spec_.options.scale.value_or(0), &scale_exponent);
        set_parameters(
            glsl::arrows::Parameters{.origin = local().point(thinning.origin),
                                     .unit_length = static_cast<float>(scale),
                                     .cell_size = local().vector(thinning.cell_size),
                                     .longest_length = local().length(thinning.reach),
                                     .first_cell = thinning.first,
                                     .shaft_width = 2 * context.pixel_scale,
                                     .cell_steps = thinning.steps,
                                     .vector_exponent = local().exponent() - scale_exponent,
                                     .lattice_size = thinning.lattice_size,
                                     .counts = glm::dvec2(thinning.counts)});
        variant = (spec_.options.scale ? 0 : glsl::arrows::is_fitted) |
                  (spec_.options.spacing == 0 ? glsl::arrows::takes_all : 0);
        return false;
    }

    [[nodiscard]] bool measures_in_compute() const override { return true; }

    /// As outliers.comp does for one rank.
    void fit_to_whole(const DrawContext& context, const Maxima& whole) {
        const Key longest =
            whole.extremes[context.marks_strays ? glsl::longest_inside : glsl::longest_vector];
        const double usual = whole.own[3];
        const double excess =
            usual > glsl::arrows::no_octaves
                ? std::log2(static_cast<double>(value_of(Scalar::f64, longest))) - usual
                : 0;
        const auto octaves =
            static_cast<float>(-std::clamp(2 * excess - 4, 0.0, std::max(excess, 0.0)));
        vkCmdUpdateBuffer(context.commands, measurer().buffer(),
                          DataMeasurer::stats_offset + offsetof(glsl::DataStats, arrow_octaves),
                          sizeof octaves, &octaves);
        barrier(context.commands, accesses::copying, accesses::drawing | accesses::copying);
    }

    bool compute_once(const DrawContext& context) override {
        if (!spec_.options.scale && known_whole() != nullptr) {
            fit_to_whole(context, known_whole()->maxima);
        } else if (!spec_.options.scale) {
            inputs().dispatch(context, spirv::outliers_comp, accesses::drawing | accesses::copying,
                              {1, 1});
        }
        return false;
    }

    const ArrowsLayerSpec& spec_;
    Grid values_;
    /// Of the lattice that is thinned.
    glm::dvec3 cells_ = {1, 1, 1};
    glm::dvec3 cell_ = {};
    std::size_t arrows_ = 0;
};

std::unique_ptr<LayerRenderer> ArrowsLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                              Program*) const {
    return std::make_unique<ArrowsLayerRenderer>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Arrows& arrows) {
    return base::make_owned<present::ArrowsLayerSpec>(arrows);
}
