#include "present/layers/common/drawing.hpp"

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

// As in points.glsl.
constexpr float speck = 1;
enum PointsVariant : std::uint32_t {
    wider_than_a_pixel = 1,
    with_radius = 2,
    keeps_bytes = 4,
    reads_first = 8
};

class PointsRecipe final : public Builtin {
public:
    explicit PointsRecipe(const Points& points)
        : Builtin("Points", points, points.positions), options(points) {
        check_choice("style", points.style, PointStyle::density);
        check_number("radius", points.radius.number.value_or(1), 0, true);
        check_number("size in pixels", points.pixels.value_or(1), 0, true);
        add_positions(points.positions);
        add_paint(points.color, channels[places].items());
        if (points.radius.view) {
            add_scalars(extras, "radius", points.radius.view, channels[places].items());
            needs_longest = true;
        }
        if (points.pixels && has_radius()) {
            throw error("it has both a radius and a size in pixels; leave one unset");
        }
    }

    [[nodiscard]] bool has_radius() const noexcept {
        return options.radius.view || options.radius.number;
    }
    [[nodiscard]] bool counts() const noexcept { return options.style == PointStyle::density; }

    [[nodiscard]] Palette make_palette() const override {
        return counts() && !channels[tints] && colormap == Colormap::automatic
                   ? palette(Colormap::inferno)
                   : Builtin::make_palette();
    }

    [[nodiscard]] std::optional<Legend> legend(const Findings& found) const override {
        if (counts() && !channels[tints] && !options.color.rgb && found.densest > 0) {
            return Legend{"1 + count", 1, 1.0 + found.densest, true, make_palette()};
        }
        return Builtin::legend(found);
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override;

    Points options;
};

class PointsPainter final : public Drawing {
public:
    PointsPainter(const Gpu& on, const PointsRecipe& recipe)
        : Drawing(on, recipe), recipe_(recipe) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        std::optional<Bounds> box = Drawing::bounds(lease);
        if (box) {
            const double radius = recipe_.options.radius.number.value_or(
                findings().longest == 0 ? 0 : value_of(findings().longest));
            box = {box->low - radius, box->high + radius};
        }
        return box;
    }

    void draw(const Scene& scene) override {
        if (counts_) {
            bind(scene, spirv::cover_vert, spirv::density_frag, {.blend = Blend::additive});
            vkCmdDraw(scene.commands, 3, 1, 0, 0);
            return;
        }
        if (splats_) {
            resolve(scene);
        }
        if (!rasterises_) {
            return;
        }
        const PointStyle style = recipe_.options.style;
        const bool as_spheres = style == PointStyle::spheres ||
                                (style == PointStyle::automatic && !scene.sight.is_flat);
        bind(scene, spirv::points_vert,
             as_spheres && !scene.picking ? Code(spirv::spheres_frag) : Code(spirv::points_frag),
             {.topology = Topology::triangles});
        if (splats_) {
            vkCmdDrawIndirect(scene.commands, scratch(), pixel_bytes_, 1, 0);
        } else {
            vkCmdDraw(scene.commands, vertices(count_, 6), 1, 0, 0);
        }
    }

private:
    /// Small enough for the points to cover about a tenth of the panel.
    [[nodiscard]] float diameter(const Scene& scene) const {
        const double area = static_cast<double>(scene.area.extent.width) * scene.area.extent.height;
        const double fitting = 0.3 * std::sqrt(area / std::max(count_, 1U)) / scene.pixel_scale;
        return scene.pixel_scale * recipe_.options.pixels.value_or(std::clamp(
                                       std::round(static_cast<float>(fitting)), 1.0F, 12.0F));
    }

    bool arrange(const Scene& scene) override {
        count_ = live_items();
        const float radius = diameter(scene) / 2;
        const interop::Features& has = gpu.features();
        const bool has_atomics =
            has.v10.shaderInt64 != VK_FALSE && has.v12.shaderBufferInt64Atomics != VK_FALSE;
        counts_ = recipe_.counts() && !scene.picking;
        splats_ =
            has_atomics && !counts_ && (scene.picking || recipe_.has_radius() || radius <= speck);
        rasterises_ = !splats_ || (recipe_.has_radius() && !scene.picking);
        pixel_bytes_ = std::size_t{scene.window.extent.width} * scene.window.extent.height *
                       (counts_ ? 16 : 8);
        if (counts_ || splats_) {
            use_scratch(scene, pixel_bytes_ + sizeof(VkDrawIndirectCommand));
        }
        block.own[0] = {recipe_.options.radius.number.value_or(0), radius, as_bits(count_),
                        splats_ ? speck : 0};
        block.own[1] = {scene.sight.is_flat && recipe_.space == Recipe::Space::flat,
                        recipe_.options.color.rgb.has_value(), 0, 0};
        const Channel& tint = recipe_.channels[Builtin::tints];
        const bool is_plain_rgb = feeds[Builtin::tints].lies_in_one_word() &&
                                  tint.channels() >= 3 && recipe_.scale_flags() == 0 &&
                                  recipe_.fixed_range() == glm::vec2(0, 255);
        variant = (recipe_.has_radius() || radius > 0.5F ? wider_than_a_pixel : 0U) |
                  (recipe_.has_radius() ? with_radius : 0U) | (is_plain_rgb ? keeps_bytes : 0U);
        // A read spares a GPU the atomics of hidden points. On a CPU it costs as much as they do.
        variant |= gpu.is_cpu() ? 0U : reads_first;
        return false;
    }

    bool compute(const Scene& scene) override {
        if (counts_) {
            vkCmdFillBuffer(scene.commands, scale(), offsetof(Findings, densest), 4, 0);
        } else if (splats_) {
            // The splatter says whether it has left any point to be drawn as triangles.
            const VkDrawIndirectCommand large = {rasterises_ ? vertices(count_, 6) : 0, 0, 0, 0};
            vkCmdUpdateBuffer(scene.commands, scratch(), pixel_bytes_, sizeof large, &large);
        } else {
            return false;
        }
        vkCmdFillBuffer(scene.commands, scratch(), 0, pixel_bytes_, counts_ ? 0 : UINT32_MAX);
        barrier(scene.commands, accesses::copying, accesses::computing | accesses::drawing);
        dispatch(scene, counts_ ? Code(spirv::density_comp) : Code(spirv::splat_comp),
                 counts_ ? accesses::drawing | accesses::copying : accesses::drawing,
                 groups_for(count_));
        return counts_;
    }

    const PointsRecipe& recipe_;
    std::uint32_t count_ = 0;
    bool counts_ = false;
    bool splats_ = false;
    bool rasterises_ = false;
    std::size_t pixel_bytes_ = 0;
};

std::unique_ptr<Painter> PointsRecipe::make_painter(const Gpu& gpu, Program*) const {
    return std::make_unique<PointsPainter>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Points& points) {
    return std::make_shared<present::PointsRecipe>(points);
}
