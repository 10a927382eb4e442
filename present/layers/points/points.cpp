// Points are drawn in up to three ways:
//
// - Splatted. splat.comp draws specks, of up to a pixel in radius, with 64-bit atomics.
// - Rasterised. points.vert makes two triangles of each larger point, and of every point on a
//   device without those atomics. Points with a radius in the world may be of either size, so they
//   go through both.
// - Counted, for a density plot. density.comp adds up the points in each pixel.
#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/points/parameters.h"

#include <spirv/cover_vert.hpp>
#include <spirv/density_comp.hpp>
#include <spirv/density_frag.hpp>
#include <spirv/points_frag.hpp>
#include <spirv/points_vert.hpp>
#include <spirv/spheres_frag.hpp>
#include <spirv/splat_comp.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

class PointsLayerSpec final : public BuiltinSpec {
public:
    explicit PointsLayerSpec(const Points& points)
        : BuiltinSpec(base::worded("Points", "points"), points, points.positions), options(points) {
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
        if (points.pixels && has_radius()) {
            throw error(base::worded("it has both a radius and a size in pixels; leave one unset",
                                     "it has both `radius` and `pixels`; leave one out"));
        }
    }

    [[nodiscard]] bool has_radius() const noexcept {
        return options.radius.view || options.radius.number;
    }
    [[nodiscard]] bool is_density() const noexcept { return options.style == PointStyle::density; }

    [[nodiscard]] Palette make_palette() const override {
        return is_density() && !attributes[color_attribute] && colormap == Colormap::automatic
                   ? palette(Colormap::inferno)
                   : BuiltinSpec::make_palette();
    }

    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Points options;
};

class PointsLayerRenderer final : public BuiltinRenderer {
public:
    PointsLayerRenderer(const VulkanDevice& device, const PointsLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec) {}

    [[nodiscard]] Report report() const override {
        Report found = BuiltinRenderer::report();
        if (spec_.is_density() && !spec_.attributes[color_attribute] && !spec_.options.color.rgb &&
            measurer().densest() > 0) {
            found.legend = {"1 + count", 1, 1.0L + measurer().densest(), true,
                            spec_.make_palette()};
        }
        return found;
    }

    void draw_elements(const DrawContext& context) override {
        if (counts_) {
            bind(context, spirv::cover_vert, spirv::density_frag, {.blend = Blend::additive});
            vkCmdDraw(context.commands, 3, 1, 0, 0);
            return;
        }
        if (splats_) {
            resolve(context);
        }
        if (!rasterises_) {
            return;
        }
        const PointStyle style = spec_.options.style;
        const bool as_spheres = style == PointStyle::spheres ||
                                (style == PointStyle::automatic && !context.matrices.is_face_on());
        bind(context, spirv::points_vert,
             as_spheres && !context.picking ? Code(spirv::spheres_frag) : Code(spirv::points_frag),
             {.topology = Topology::triangles});
        if (splats_) {
            vkCmdDrawIndirect(context.commands, scratch.handle(), pixel_bytes_, 1, 0);
        } else {
            vkCmdDraw(context.commands, vertices(count_, 6), 1, 0, 0);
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
        const double fitting = 0.3 * std::sqrt(area / std::max(count_, 1U)) / context.pixel_scale;
        return context.pixel_scale * spec_.options.pixels.value_or(std::clamp(
                                         std::round(static_cast<float>(fitting)), 1.0F, 12.0F));
    }

    bool configure(const DrawContext& context) override {
        count_ = trim_to_live_items();
        const float radius = diameter(context) / 2;
        const interop::Features& has = gpu.features();
        const bool has_atomics =
            has.v10.shaderInt64 != VK_FALSE && has.v12.shaderBufferInt64Atomics != VK_FALSE;
        counts_ = spec_.is_density() && !context.picking;
        splats_ = has_atomics && !counts_ &&
                  (context.picking || spec_.has_radius() || radius <= glsl::points::speck_radius);
        rasterises_ = !splats_ || (spec_.has_radius() && !context.picking);
        pixel_bytes_ = std::size_t{context.scissor.extent.width} * context.scissor.extent.height *
                       (counts_ ? 16 : 8);
        if (counts_ || splats_) {
            scratch.reserve(context, pixel_bytes_ + sizeof(VkDrawIndirectCommand));
        }
        set_parameters(glsl::points::Parameters{
            .world_radius = local().length(spec_.options.radius.number.value_or(0)),
            .pixel_radius = radius,
            .count = count_,
            .splatted_radius = splats_ ? glsl::points::speck_radius : 0,
            .later_on_top = context.matrices.is_face_on() && spec_.space == LayerSpec::Space::flat,
            .has_solid_color = spec_.options.color.rgb.has_value()});
        const Attribute& colors = spec_.attributes[color_attribute];
        const bool is_plain_rgb = bindings[color_attribute].format.is_one_word &&
                                  colors.channels() >= 3 && spec_.color_range().flags() == 0 &&
                                  spec_.color_range().fixed_ends() == glm::dvec2(0, 255);
        variant = (spec_.has_radius() || radius > 0.5F ? glsl::points::wider_than_a_pixel : 0U) |
                  (spec_.has_radius() ? glsl::points::with_radius : 0U) |
                  (is_plain_rgb ? glsl::points::keeps_bytes : 0U);
        // A read spares a GPU the atomics of hidden points. On a CPU it costs as much as they do.
        variant |= gpu.is_cpu() ? 0U : glsl::points::reads_first;
        return false;
    }

    bool compute(const DrawContext& context) override {
        if (counts_) {
            vkCmdFillBuffer(context.commands, measurer().buffer(),
                            DataMeasurer::stats_offset + offsetof(glsl::DataStats, densest), 4, 0);
        } else if (splats_) {
            // splat.comp gives this draw an instance if it leaves any point to be rasterised.
            const VkDrawIndirectCommand large = {rasterises_ ? vertices(count_, 6) : 0, 0, 0, 0};
            vkCmdUpdateBuffer(context.commands, scratch.handle(), pixel_bytes_, sizeof large,
                              &large);
        } else {
            return false;
        }
        vkCmdFillBuffer(context.commands, scratch.handle(), 0, pixel_bytes_,
                        counts_ ? 0 : UINT32_MAX);
        barrier(context.commands, accesses::copying, accesses::computing | accesses::drawing);
        dispatch(context, counts_ ? Code(spirv::density_comp) : Code(spirv::splat_comp),
                 counts_ ? accesses::drawing | accesses::copying : accesses::drawing,
                 groups_for(count_));
        return counts_;
    }

    const PointsLayerSpec& spec_;
    std::uint32_t count_ = 0;
    bool counts_ = false;
    bool splats_ = false;
    bool rasterises_ = false;
    /// Of the scratch buffer's pixels, which the indirect draw follows.
    std::size_t pixel_bytes_ = 0;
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
