// Points are drawn in up to three ways:
//
// - Splatted (splatter.hpp), if they are many and have up to a few pixels of radius.
// - Rasterised. points.vert makes two triangles of each of the others. A size in pixels is the same
//   for all. Points with a radius in the world may be of either size, so the splatter lists the
//   large ones.
// - Counted, for a density plot. density.comp adds up the points in each pixel.
#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/points/parameters.h"
#include "present/layers/points/tally_exchange.hpp"

#include <spirv/cover_vert.hpp>
#include <spirv/density_comp.hpp>
#include <spirv/density_frag.hpp>
#include <spirv/points_frag.hpp>
#include <spirv/points_vert.hpp>
#include <spirv/splat_comp.hpp>
#include <spirv/splats_frag.hpp>
#include <spirv/splats_vert.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

class PointsLayerSpec final : public BuiltinSpec {
public:
    explicit PointsLayerSpec(const Points& points, float enlargement = 1)
        : BuiltinSpec(base::worded("Points", "points"), points, points.positions), options(points),
          size_factor(enlargement) {
        check_choice("style", points.style, PointStyle::density);
        check_number("radius", points.radius.number.value_or(1), 0, true);
        check_number(base::worded("size in pixels", "size in `pixels`"), points.pixels.value_or(1),
                     0, true);
        add_positions(points.positions);
        add_colors(points.color, attributes[position_attribute].items());
        if (points.radius.view) {
            add_scalars(auxiliary_attribute, "radius", points.radius.view,
                        attributes[position_attribute].items());
            needs_longest = true;
        }
        has_strokes = !has_radius() || points.style == PointStyle::flat;
        is_picked_nearby = true;
        if (is_density()) {
            alpha = Alpha::none;
            sampling = Sampling::fixed;
            blends = true;
            merging = attributes[color_attribute] ? Merging::colored_tallies : Merging::tallies;
        }
        if (points.pixels && has_radius()) {
            throw error(base::worded("it has both a radius and a size in pixels; leave one unset",
                                     "it has both `radius` and `pixels`; leave one out"));
        }
    }

    [[nodiscard]] bool has_radius() const noexcept {
        return options.radius.view || options.radius.number;
    }
    [[nodiscard]] bool is_density() const noexcept { return options.style == PointStyle::density; }

    /// Whether its colours stand for how many points a pixel has.
    [[nodiscard]] bool maps_counts() const noexcept {
        return is_density() && !attributes[color_attribute] && !options.color.rgb;
    }

    [[nodiscard]] Palette make_palette() const override {
        return maps_counts() ? palette_or(Colormap::inferno) : BuiltinSpec::make_palette();
    }

    [[nodiscard]] std::optional<Bar> bar() const override {
        return maps_counts() ? Bar{} : BuiltinSpec::bar();
    }

    [[nodiscard]] Style style() const override {
        Style own = BuiltinSpec::style();
        own.colormap = maps_counts() ? colormap : own.colormap;
        own.point_size = is_density() ? std::nullopt : std::optional(size_factor);
        return own;
    }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return base::make_owned<PointsLayerSpec>(style.applied_to(options),
                                                 style.point_size.value_or(1));
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Points options;
    float size_factor;
};

class PointsLayerRenderer final : public BuiltinRenderer {
public:
    PointsLayerRenderer(const VulkanDevice& device, const PointsLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec), exchange_(device) {}

    [[nodiscard]] Report report() const override {
        Report found = BuiltinRenderer::report();
        if (spec_.maps_counts() && measurer().stats().densest > 0) {
            found.ends = {1, 1.0L + measurer().stats().densest};
            found.legend = {spec_.label.empty() ? "1 + count" : spec_.label, *found.ends, true,
                            spec_.make_palette()};
        }
        return found;
    }

    [[nodiscard]] bool is_sorted() const override {
        return (variant & (glsl::is_splatted | glsl::lists_large)) == glsl::is_splatted;
    }

    void draw_elements(const DrawContext& context) override {
        if (spec_.is_density()) {
            bind(context, spirv::cover_vert, spirv::density_frag, {.blend = Blend::premultiplied});
            vkCmdDraw(context.commands, 3, 1, 0, 0);
            return;
        }
        if (count_ == 0) {
            return;
        }
        const Raster triangles = {.topology = Topology::triangles};
        if ((variant & glsl::is_splatted) == 0) {
            bind(context, spirv::points_vert, spirv::points_frag, triangles);
            vkCmdDraw(context.commands, vertices(count_, 6), 1, 0, 0);
            return;
        }
        if (!context.is_translucent ||
            (context.has_ids && context.fragment_step == glsl::blends_fragments)) {
            bind(context, spirv::splats_vert, spirv::splats_frag, triangles);
            Splatter::draw_cover(context);
        }
        if ((variant & glsl::lists_large) != 0) {
            bind(context, spirv::points_vert, spirv::points_frag, triangles);
            splatter.draw_large(context);
        }
    }

private:
    [[nodiscard]] double reach(const Bounds&, double longest) const override {
        return spec_.options.radius.number.value_or(longest);
    }

    /// In pixels. Unless the user has set it, it is small enough for the points to cover about a
    /// tenth of the panel.
    [[nodiscard]] float diameter(const DrawContext& context) const {
        const double area =
            static_cast<double>(context.area.extent.width) * context.area.extent.height;
        const auto all =
            static_cast<double>(known_whole() != nullptr ? known_whole()->elements : count_);
        const double fitting = 0.3 * std::sqrt(area / std::max(all, 1.0)) / context.pixel_scale;
        return context.pixel_scale * spec_.size_factor *
               spec_.options.pixels.value_or(
                   std::clamp(std::round(static_cast<float>(fitting)), 1.0F, 12.0F));
    }

    [[nodiscard]] std::uint32_t shape_flags(const DrawContext& context, float radius) const {
        const PointStyle style = spec_.options.style;
        const bool is_round = spec_.has_radius() || radius > glsl::points::speck_radius;
        const bool as_spheres = style == PointStyle::spheres ||
                                (style == PointStyle::automatic && !context.matrices.is_face_on());
        return (is_round || radius > 0.5F ? glsl::points::is_wide : 0U) |
               (is_round ? glsl::points::is_round : 0U) |
               (is_round && as_spheres ? glsl::points::as_spheres : 0U);
    }

    bool configure(const DrawContext& context) override {
        count_ = trim_to_live_items();
        const float radius = diameter(context) / 2;
        set_parameters(glsl::points::Parameters{
            .world_radius =
                spec_.size_factor * block().placement_scale *
                (spec_.options.radius.number ? local().length(*spec_.options.radius.number) : 1),
            .pixel_radius = radius,
            .has_solid_color = spec_.options.color.rgb.has_value(),
            .covering = context.is_on_dark ? 0.0F : 1.0F});
        variant = spec_.has_radius() ? glsl::points::with_radius : 0U;
        if (spec_.is_density()) {
            variant |= context.has_ids ? glsl::points::keeps_index : 0U;
            scratch.reserve(tally_bytes(context));
            return false;
        }
        const bool is_plain_rgb = bindings[color_attribute].format.is_one_word &&
                                  spec_.attributes[color_attribute].channels() >= 3 &&
                                  spec_.color_range().flags() == 0 &&
                                  spec_.color_range().fixed_ends() == glm::dvec2(0, 255);
        variant |= shape_flags(context, radius) | (is_plain_rgb ? glsl::points::keeps_bytes : 0U);
        // With no depths, translucent points have to be blended in their order.
        if ((spec_.has_radius() || radius <= glsl::points::largest_splat_radius) &&
            (context.has_depth || !context.is_translucent) &&
            splatter.repays(context, bindings[position_attribute].capacity(), 256)) {
            variant |= glsl::is_splatted | (spec_.has_radius() ? glsl::lists_large : 0U);
            block().splatting = splatter.plan(context, count_);
        }
        return false;
    }

    static std::size_t tally_bytes(const DrawContext& context) noexcept {
        return std::size_t{4} * glsl::points::tally_words * context.scissor.extent.width *
               context.scissor.extent.height;
    }

    bool compute_once(const DrawContext& context) override {
        if (!spec_.is_density()) {
            return false;
        }
        const auto set_densest = [&](std::uint32_t count) {
            vkCmdFillBuffer(context.commands, measurer().buffer(),
                            DataMeasurer::stats_offset + offsetof(glsl::DataStats, densest), 4,
                            count);
            barrier(context.commands, accesses::copying, accesses::shading | accesses::copying);
        };
        const WholeLayer* whole = known_whole();
        const bool has_colors = spec_.merging == LayerSpec::Merging::colored_tallies;
        if (whole != nullptr && whole->stage == WholeLayer::Stage::drawing) {
            set_densest(exchange_.upload(context, scratch, has_colors, whole->contributions));
            return true;
        }
        vkCmdFillBuffer(context.commands, scratch.handle(), 0, tally_bytes(context), 0);
        set_densest(0);
        inputs().dispatch(context, spirv::density_comp, accesses::drawing | accesses::copying,
                          {std::min(count_ / 2048 + 1, 65535U), 1});
        if (whole != nullptr) {
            exchange_.download(context, scratch, has_colors);
        }
        return true;
    }

    [[nodiscard]] std::vector<std::int64_t> own_contribution() const override {
        return exchange_.contribution();
    }

    void compute_pass(const DrawContext& context) override {
        if (count_ > 0 && (variant & glsl::is_splatted) != 0) {
            splatter.splat(context, inputs(), spirv::splat_comp);
        }
    }

    const PointsLayerSpec& spec_;
    std::uint32_t count_ = 0;
    TallyExchange exchange_;
};

std::unique_ptr<LayerRenderer> PointsLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                              Program*) const {
    return std::make_unique<PointsLayerRenderer>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Points& points) {
    return base::make_owned<present::PointsLayerSpec>(points);
}
