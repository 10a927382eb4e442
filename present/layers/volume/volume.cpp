#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/common/numbers.hpp"
#include "present/layers/volume/parameters.h"

#include <spirv/volume_comp.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

static_assert(VolumeMode{glsl::volume::ray_march} == VolumeMode::ray_march &&
              VolumeMode{glsl::volume::maximum} == VolumeMode::maximum &&
              VolumeMode{glsl::volume::isosurface} == VolumeMode::isosurface &&
              VolumeMode{glsl::volume::slices} == VolumeMode::slices);

class VolumeLayerSpec final : public BuiltinSpec {
public:
    explicit VolumeLayerSpec(const Volume& volume)
        : BuiltinSpec(base::worded("Volume", "volume"), volume, volume.values), options(volume) {
        check_choice("mode", volume.mode, VolumeMode::slices);
        check_number("density", volume.density, 0, true);
        check_number("level", volume.level.value_or(0), -DBL_MAX, false);
        check_box(volume.box, 3);
        const auto is_fraction = [](float number) { return number >= 0 && number <= 1; };
        if (volume.opacity.empty() || !std::ranges::all_of(volume.opacity, is_fraction)) {
            throw error("its opacity must be one or more numbers from 0 to 1");
        }
        if (!std::ranges::all_of(volume.slices,
                                 [&](auto at) { return is_fraction(at.value_or(0)); })) {
            throw error(std::string("each of its slices must lie from 0 to 1, or be ") +
                        base::worded("unset", "None"));
        }
        add_field("values", volume.values, 3, expected());
        space = Space::solid;
        is_late = true;
    }

    /// Columns, rows and slabs.
    [[nodiscard]] glm::dvec3 cells(const Shape& whole) const {
        const std::vector<std::size_t> shape = attributes[color_attribute].shape(whole);
        if (shape.size() != 3) {
            throw attributes[color_attribute].mismatch(whole, expected());
        }
        return {shape[2], shape[1], shape[0]};
    }

    /// The colormap, with the opacities interpolated into its alpha.
    [[nodiscard]] Palette make_palette() const override {
        Palette colors = BuiltinSpec::make_palette();
        const std::vector<float>& opacity = options.opacity;
        for (std::size_t entry = 0; entry < colors.size(); ++entry) {
            const double at = static_cast<double>(entry * (opacity.size() - 1)) / 255;
            const auto below = static_cast<std::size_t>(at);
            const double alpha = std::lerp(double{opacity[below]},
                                           double{opacity[std::min(below + 1, opacity.size() - 1)]},
                                           at - std::floor(at));
            colors[entry] = (colors[entry] & 0xffffffU) |
                            static_cast<std::uint32_t>(std::lround(255 * alpha)) << 24U;
        }
        return colors;
    }

    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Volume options;

private:
    static const char* expected() noexcept {
        return base::worded("it must be {slabs, rows, columns}",
                            "it must be (slabs, rows, columns)");
    }
};

class VolumeLayerRenderer final : public BuiltinRenderer {
public:
    VolumeLayerRenderer(const VulkanDevice& device, const VolumeLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            cells_ = spec_.cells(lease->get(spec_.arrays[0]).shape);
        }
        return spec_.options.box ? bounds_of(*spec_.options.box) : centred_box(cells_);
    }

    void draw_elements(const DrawContext& context) override {
        const VolumeMode mode = spec_.options.mode;
        const bool is_translucent = mode == VolumeMode::ray_march || mode == VolumeMode::maximum;
        resolve(context, is_translucent ? Blend::premultiplied : Blend::none);
    }

private:
    [[nodiscard]] glm::vec3 slice_positions() const {
        glm::vec3 positions(-1);
        for (int axis = 0; axis < 3; ++axis) {
            if (const auto at = spec_.options.slices[static_cast<std::size_t>(axis)]) {
                // Through the middle of a voxel, so that rounding cannot mix two layers of them.
                positions[axis] = static_cast<float>(
                    std::min(std::floor(*at * cells_[axis]), cells_[axis] - 1) + 0.5);
            }
        }
        return positions;
    }

    bool configure(const DrawContext& context) override {
        const Volume& options = spec_.options;
        const Bounds box = *bounds(&context.lease);
        const glm::dvec3 size = local().vector(box.high - box.low);
        const glm::dvec3 voxel = (box.high - box.low) / cells_;
        scratch.reserve(context, std::size_t{8} * context.scissor.extent.width *
                                     context.scissor.extent.height);
        variant = static_cast<std::uint32_t>(options.mode);
        set_grid(cells_, box.low, {voxel.x, 0, 0, 0, voxel.y, 0, 0, 0, voxel.z});
        block().slices = {glm::floor(slice_positions()), 0};
        marks_variant =
            options.mode == VolumeMode::slices ? glsl::marks_sliced_voxels : glsl::marks_voxels;
        const glsl::Split level = split(spec_.value_scalar(), options.level.value_or(0));
        set_parameters(glsl::volume::Parameters{
            .level_parts = level.parts,
            .level_exponent = level.exponent,
            .origin = local().point(box.low),
            .extinction = static_cast<float>(options.density / std::max({size.x, size.y, size.z})),
            .voxels_per_unit = cells_ / size,
            .has_level = options.level.has_value(),
            .slice_positions = slice_positions(),
            .depths_in_row = context.depths_in_row,
            .depths_address = glsl::split_address(context.depths)});
        return false;
    }

    bool compute(const DrawContext& context) override {
        // The longest ray's samples, as volume.comp takes them.
        const double samples = spec_.options.mode == VolumeMode::slices
                                   ? 3
                                   : std::min(1.5 * glm::length(cells_), 4096.0);
        const auto [columns, rows] = context.scissor.extent;
        const std::uint32_t band = context.commands.rows_at_once(rows, samples * columns);
        for (std::uint32_t first_row = 0; first_row < rows; first_row += band) {
            const std::uint32_t count = std::min(band, rows - first_row);
            context.commands.make_room(samples * columns * count);
            push(context.commands, context.pipelines.layout(), first_row);
            dispatch(context, spirv::volume_comp, accesses::drawing, (columns + 7) / 8,
                     (count + 7) / 8);
        }
        return false;
    }

    const VolumeLayerSpec& spec_;
    glm::dvec3 cells_ = {1, 1, 1};
};

std::unique_ptr<LayerRenderer> VolumeLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                              Program*) const {
    return std::make_unique<VolumeLayerRenderer>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Volume& volume) {
    return base::make_owned<present::VolumeLayerSpec>(volume);
}
