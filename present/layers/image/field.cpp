// An image with coordinates, nodes, contours or a transform is a field: a plane in the world, at a
// z of zero in its own coordinates, which field.frag draws from any side. Its cells may differ in
// size, so it has no tiles, and each picture reads all values that are in view.
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/common/footprint.hpp"
#include "present/layers/image/image_spec.hpp"
#include "present/layers/image/parameters.h"

#include <spirv/cover_vert.hpp>
#include <spirv/field_frag.hpp>
#include <spirv/field_texture_frag.hpp>

#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

class FieldRenderer final : public BuiltinRenderer {
public:
    FieldRenderer(const VulkanDevice& device, const ImageLayerSpec& spec, Program* coloring)
        : BuiltinRenderer(device, spec, coloring), spec_(spec) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            const Region all = spec_.region_in(lease->get(spec_.options.pixels.array()).shape);
            // With no box, nodes lie at whole numbers.
            const double less = spec_.grid.values_on == Location::nodes ? 1 : 0;
            cells_ = make_grid(
                spec_, spec_.grid, placement(), {all.width, all.height, 1},
                {{}, {std::max(all.width - less, 1.0), std::max(all.height - less, 1.0), 0}});
        }
        return cells_.bounds();
    }

    void draw_elements(const DrawContext& context) override {
        const VkRect2D scissor = overlap(part_, context.scissor);
        if (scissor.extent.width == 0 || scissor.extent.height == 0) {
            return;
        }
        const bool is_opaque = spec_.attributes[color_attribute].channels() != 4 &&
                               (variant & glsl::image::is_part) == 0;
        bind(context, spirv::cover_vert,
             reads_texture() ? Code(spirv::field_texture_frag) : Code(spirv::field_frag),
             {.blend = is_opaque ? Blend::none : Blend::alpha, .blends_with_depth = true});
        vkCmdSetScissor(context.commands, 0, 1, &scissor);
        vkCmdDraw(context.commands, 3, 1, 0, 0);
    }

private:
    [[nodiscard]] glm::dvec3 cell_sides() const override {
        return spec_.has_contours() ? cells_.cell_sides() : glm::dvec3();
    }

    /// Shaders count places from near the camera's target, where they then have all their digits.
    [[nodiscard]] glm::dvec3 shift() const {
        const glm::dvec2 target =
            (local().origin() - cells_.corner()) / glm::dvec3(glm::dvec2(cells_.unit()), 1);
        return {glm::clamp(target, glm::dvec2(0), glm::dvec2(cells_.counts())), 0};
    }

    /// As in the parameters.
    [[nodiscard]] glm::vec4 inner_sides() const {
        const WholeLayer* whole = known_whole();
        glm::vec4 sides = {};
        for (int axis = 0; axis < 2 && whole != nullptr && whole->box; ++axis) {
            const GridAxis& own = cells_.axes[static_cast<std::size_t>(axis)];
            const double margin = 0.01 * std::abs(cells_.unit()[axis]);
            const auto is_inner = [&](double side) {
                return side > whole->box->low[axis] + margin &&
                       side < whole->box->high[axis] - margin;
            };
            sides[axis] = is_inner(own.start) ? 1 : 0;
            sides[2 + axis] = is_inner(own.end) ? 1 : 0;
        }
        return sides;
    }

    bool configure(const DrawContext& context) override {
        const std::optional<Bounds> box = placement().in_world(bounds(&context.lease));
        set_grid(cells_, shift());
        block().row_pitch = block().grid.x;

        // From the grid's plane to pixels, which count from the panel's middle.
        const glm::dmat4 to_seen = local().view() * grid_to_local();
        const glm::dmat4 to_clip = local().projection() * to_seen;
        const glm::dvec2 half_panel = size_of(context.area.extent) / 2.0;
        const auto in_pixels = [&](glm::dvec4 clip) {
            return glm::dvec3(glm::dvec2(clip) * half_panel, clip.w);
        };
        glm::dmat4 to_grid = glm::inverse(
            glm::dmat3(in_pixels(to_clip[0]), in_pixels(to_clip[1]), in_pixels(to_clip[3])));
        const glm::dvec3 normal = glm::cross(glm::dvec3(to_seen[0]), glm::dvec3(to_seen[1]));
        to_grid[3] = {normal / length_of(normal), 0};
        // A plane that is seen edge on, or has shrunk to nothing, covers no pixel.
        const bool is_seen = box && std::isfinite(length_of(to_grid[0]) + length_of(to_grid[1]) +
                                                  length_of(to_grid[2]) + length_of(to_grid[3]));
        part_ = !is_seen                                      ? VkRect2D{}
                : context.has_depth || !placement().transform ? part_covered(context, local(), *box)
                                                              : context.scissor;
        set_parameters(glsl::image::Parameters{.pixel_to_grid = is_seen ? to_grid : glm::dmat4(1),
                                               .inner_sides = inner_sides(),
                                               .exposure_factor = std::exp2(spec_.options.exposure),
                                               .inverse_gamma = 1 / spec_.options.gamma});
        const bool is_part = spec_.abuts && !context.has_depth && known_whole() != nullptr;
        variant = spec_.curve() | (is_part ? glsl::image::is_part : 0U) |
                  (cells_.axes[0].is_on_nodes ? glsl::image::has_nodes_across : 0U) |
                  (cells_.axes[1].is_on_nodes ? glsl::image::has_nodes_down : 0U);
        return false;
    }

    const ImageLayerSpec& spec_;
    Grid cells_;
    VkRect2D part_ = {};
};

} // namespace

std::unique_ptr<LayerRenderer> ImageLayerSpec::make_field_renderer(const VulkanDevice& gpu,
                                                                   Program* program) const {
    return std::make_unique<FieldRenderer>(gpu, *this, program);
}

} // namespace transom::present
