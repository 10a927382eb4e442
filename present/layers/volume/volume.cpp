// A volume is drawn by trace.comp, which follows a ray for each pixel, and bricks.comp tells it
// which space is empty. A pixel is mixed from several dispatches in two cases:
//
// - Voxels are smaller than pixels. It then has several rays, so that no voxel lies between them.
// - Translucent volumes overlap. Their formats differ, so no one shader can read them all. The rays
//   are cut into stretches, and within each stretch the volumes add their optical depths.
#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/common/numbers.hpp"
#include "present/layers/volume/footprint.hpp"
#include "present/layers/volume/parameters.h"

#include <spirv/bricks_comp.hpp>
#include <spirv/cover_vert.hpp>
#include <spirv/trace_comp.hpp>
#include <spirv/volume_frag.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>

namespace transom::present {
namespace {

static_assert(VolumeMode{glsl::volume::ray_march} == VolumeMode::ray_march &&
              VolumeMode{glsl::volume::maximum} == VolumeMode::maximum &&
              VolumeMode{glsl::volume::isosurface} == VolumeMode::isosurface &&
              VolumeMode{glsl::volume::slices} == VolumeMode::slices);

/// Lavapipe ends an invocation's loops after 65,535 turns in all, and a ray takes several for a
/// cell.
constexpr std::size_t longest_traced_side = 8192;
constexpr int stretches_of_a_mixture = 32;

class VolumeLayerSpec final : public BuiltinSpec {
public:
    explicit VolumeLayerSpec(const Volume& volume)
        : BuiltinSpec(base::worded("Volume", "volume"), volume, volume.values), options(volume),
          opacity(volume.opacity) {
        check_choice("mode", volume.mode, VolumeMode::slices);
        check_number("density", volume.density, 0, true);
        check_number("level", volume.level.value_or(0), -DBL_MAX, false);
        check_box(volume.box, 3);
        const auto is_fraction = [](float number) { return number >= 0 && number <= 1; };
        if (!std::ranges::all_of(volume.opacity, is_fraction)) {
            throw error("its opacity must be numbers from 0 to 1");
        }
        if (opacity.empty()) {
            opacity = range.scale == Scale::symmetric ? std::vector<float>{1, 0, 1}
                                                      : std::vector<float>{0, 1};
        }
        if (!std::ranges::all_of(volume.slices,
                                 [&](auto at) { return is_fraction(at.value_or(0)); })) {
            throw error(std::string("each of its slices must lie from 0 to 1, or be ") +
                        base::worded("unset", "None"));
        }
        add_field("values", volume.values, 3, expected());
        space = Space::solid;
        std::ignore = cells(volume.values.array().shape());
        translucency = volume.mode == VolumeMode::ray_march ? Translucency::medium
                       : volume.mode == VolumeMode::maximum ? Translucency::projection
                                                            : Translucency::none;
        has_faces = translucency == Translucency::none;
        sampling = volume.mode == VolumeMode::ray_march ? Sampling::soft : Sampling::edges;
        takes_each_value = volume.mode == VolumeMode::slices;
    }

    [[nodiscard]] Style style() const override {
        Style own = BuiltinSpec::style();
        own.mode = options.mode;
        own.level = options.level;
        own.slices = options.slices;
        return own;
    }

    /// Columns, rows and slabs.
    [[nodiscard]] glm::dvec3 cells(const Shape& whole) const {
        const std::vector<std::size_t> shape = attributes[color_attribute].shape(whole);
        if (shape.size() != 3) {
            throw attributes[color_attribute].mismatch(whole, expected());
        }
        if (options.mode != VolumeMode::slices && std::ranges::max(shape) > longest_traced_side) {
            throw attributes[color_attribute].mismatch(
                whole, fmt::format("that is past the limit of {} along a side; show a part of it, "
                                   "or its slices",
                                   longest_traced_side));
        }
        return {shape[2], shape[1], shape[0]};
    }

    /// The colormap, with the opacities interpolated into its alpha. Each that was given has the
    /// entries nearest to it to itself, so that a zero is clear and a narrow peak is there.
    [[nodiscard]] Palette make_palette() const override {
        Palette colors = BuiltinSpec::make_palette();
        for (std::size_t entry = 0; entry < colors.size(); ++entry) {
            const double per_entry = static_cast<double>(opacity.size() - 1) / 255;
            double at = static_cast<double>(entry) * per_entry;
            at = std::abs(at - std::round(at)) <= 0.501 * per_entry ? std::round(at) : at;
            const auto below = static_cast<std::size_t>(at);
            const double alpha = std::lerp(double{opacity[below]},
                                           double{opacity[std::min(below + 1, opacity.size() - 1)]},
                                           at - std::floor(at));
            colors[entry] = (colors[entry] & 0xffffffU) |
                            static_cast<std::uint32_t>(std::lround(255 * alpha)) << 24U;
        }
        return colors;
    }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Volume options;
    /// That of the options, or the default.
    std::vector<float> opacity;

private:
    static const char* expected() noexcept {
        return base::worded("it must be {slabs, rows, columns}",
                            "it must be (slabs, rows, columns)");
    }
};

class VolumeLayerRenderer final : public BuiltinRenderer {
public:
    VolumeLayerRenderer(const VulkanDevice& device, const VolumeLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec), pixels_(device) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            cells_ = spec_.cells(lease->get(spec_.arrays[0]).shape);
        }
        return box();
    }

    [[nodiscard]] std::optional<Units> units(const std::optional<Ends>&) const override {
        return spec_.options.box ? std::nullopt : std::optional(Units{{{}, cells_}});
    }

    void mix(const DrawContext& context, std::span<LayerRenderer* const> all) override {
        std::vector<const VolumeLayerRenderer*> volumes;
        Bounds around = box();
        for (const LayerRenderer* layer : all) {
            const Bounds one =
                volumes.emplace_back(&dynamic_cast<const VolumeLayerRenderer&>(*layer))->box();
            around = {glm::min(around.low, one.low), glm::max(around.high, one.high)};
        }
        const bool is_mixed = volumes.size() > 1 || rays_ != glm::ivec2(1);
        if (!lay_out_pixels(context, around, is_mixed)) {
            return;
        }
        const int stretches = volumes.size() > 1 && spec_.options.mode == VolumeMode::ray_march
                                  ? stretches_of_a_mixture
                                  : 1;
        glsl::volume::Trace pass = trace_;
        pass.starts_picture = 1;
        for (int stretch = 0; stretch < stretches; ++stretch) {
            // The outer two reach past the box, so that rounding cuts nothing off.
            pass.stretch = {stretch == 0 ? -1 : stretch / static_cast<double>(stretches),
                            stretch + 1 == stretches ? 2 : (stretch + 1.0) / stretches};
            pass.starts_stretch = 1;
            for (const VolumeLayerRenderer* volume : volumes) {
                volume->trace(context, pass, is_mixed, stretches);
            }
        }
    }

    void draw_elements(const DrawContext& context) override {
        const VkRect2D scissor = overlap(part_, context.scissor);
        if (scissor.extent.width == 0 || scissor.extent.height == 0) {
            return;
        }
        const bool is_opaque = spec_.translucency == LayerSpec::Translucency::none;
        bind(context, spirv::cover_vert, spirv::volume_frag,
             {.blend = is_opaque ? Blend::none : Blend::premultiplied});
        push(context.commands, context.pipelines.layout(), trace_);
        vkCmdSetScissor(context.commands, 0, 1, &scissor);
        vkCmdDraw(context.commands, 3, 1, 0, 0);
    }

private:
    [[nodiscard]] Bounds box() const {
        return spec_.options.box ? bounds_of(*spec_.options.box) : centred_box(cells_);
    }

    [[nodiscard]] std::size_t count_bricks() const noexcept {
        const glm::dvec3 bricks = glm::ceil(cells_ / double{glsl::volume::brick_side});
        return static_cast<std::size_t>(bricks.x * bricks.y * bricks.z);
    }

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
        const Bounds whole = *bounds(&context.lease);
        const glm::dvec3 size = local().vector(whole.high - whole.low);
        const glm::dvec3 voxel = (whole.high - whole.low) / cells_;
        if (options.mode != VolumeMode::slices && scratch.reserve(4 * count_bricks())) {
            bricks_frame_.reset();
        }
        const AttributeBinding& values = bindings[color_attribute];
        variant = static_cast<std::uint32_t>(options.mode) |
                  (values.count < values.capacity() ? glsl::volume::has_gaps : 0U);
        rays_ = rays_per_pixel(context, local(), whole, cells_);
        part_ = {};
        set_grid(cells_, whole.low, {voxel.x, 0, 0, 0, voxel.y, 0, 0, 0, voxel.z});
        block().slices = {glm::floor(slice_positions()), 0};
        marks_variant =
            options.mode == VolumeMode::slices ? glsl::marks_sliced_voxels : glsl::marks_voxels;
        const glsl::Split level = split(spec_.value_scalar(), options.level.value_or(0));
        set_parameters(glsl::volume::Parameters{
            .level_parts = level.parts,
            .level_exponent = level.exponent,
            .origin = local().point(whole.low),
            .extinction = static_cast<float>(options.density / std::max({size.x, size.y, size.z})),
            .voxels_per_unit = cells_ / size,
            .has_level = options.level.has_value(),
            .slice_positions = slice_positions(),
            .opacity_detail =
                static_cast<float>(std::max<std::size_t>(4, 2 * (spec_.opacity.size() - 1)))});
        return false;
    }

    bool compute_once(const DrawContext& context) override {
        const std::uint64_t frame = last_change(bindings);
        // A group's scale can change while this layer's data does not.
        if (spec_.options.mode != VolumeMode::slices &&
            (std::exchange(bricks_frame_, frame) != frame || spec_.shares_scale())) {
            context.commands.make_room(cells_.x * cells_.y * cells_.z / 8);
            inputs().dispatch(context, spirv::bricks_comp, accesses::computing,
                              in_rows(count_bricks() / glsl::volume::brick_threads + 1));
        }
        return false;
    }

    void compute_pass(const DrawContext& context) override {
        part_ = {};
        barrier(context.commands, accesses::shading, accesses::computing);
        if (spec_.translucency == LayerSpec::Translucency::none) {
            LayerRenderer* const self = this;
            mix(context, {&self, 1});
        }
    }

    /// Sets `part_` and `trace_` for the rays through a box. False if there are none.
    bool lay_out_pixels(const DrawContext& context, const Bounds& around, bool is_mixed) {
        part_ = part_covered(context, local(), around);
        const std::size_t pixels = std::size_t{part_.extent.width} * part_.extent.height;
        if (pixels == 0) {
            return false;
        }
        // A camera that moves should not allocate for each picture.
        const std::size_t room =
            std::min(std::bit_ceil(pixels),
                     std::size_t{context.scissor.extent.width} * context.scissor.extent.height);
        pixels_.reserve(4 * room *
                        (glsl::volume::drawn_words + (is_mixed ? glsl::volume::mixture_words : 0)));
        trace_ = {.part = {part_.offset.x, part_.offset.y, part_.extent.width, part_.extent.height},
                  .drawn_address = glsl::split_address(pixels_.address()),
                  .mixtures_address =
                      glsl::split_address(pixels_.address() + 4 * room * glsl::volume::drawn_words),
                  .box_low = local().point(around.low),
                  .box_high = local().point(around.high)};
        return true;
    }

    /// Records all of this volume's rays through one stretch, and clears the pass's two flags.
    void trace(const DrawContext& context, glsl::volume::Trace& pass, bool is_mixed,
               int stretches) const {
        const double longest =
            spec_.options.mode == VolumeMode::slices ? 0 : cells_.x + cells_.y + cells_.z;
        const glm::uvec2 size = {pass.part.z, pass.part.w};
        const double work_per_row = (longest / stretches + 3) * size.x;
        const std::uint32_t band = context.commands.rows_at_once(size.y, work_per_row);
        pass.share = 1.0F / static_cast<float>(rays_.x * rays_.y);
        for (int ray = 0; ray < rays_.x * rays_.y; ++ray) {
            pass.within_pixel = (glm::vec2(ray % rays_.x, ray / rays_.x) + 0.5F) / glm::vec2(rays_);
            for (std::uint32_t first_row = 0; first_row < size.y; first_row += band) {
                const std::uint32_t rows = std::min(band, size.y - first_row);
                context.commands.make_room(work_per_row * rows);
                pass.first_row = static_cast<int>(first_row);
                push(context.commands, context.pipelines.layout(), pass);
                inputs().dispatch(context, spirv::trace_comp,
                                  accesses::computing | accesses::drawing,
                                  {(size.x + 7) / 8, (rows + 7) / 8},
                                  variant | (is_mixed ? glsl::volume::is_mixed : 0U));
            }
            pass.starts_picture = pass.starts_stretch = 0;
        }
    }

    const VolumeLayerSpec& spec_;
    glm::dvec3 cells_ = {1, 1, 1};
    glm::ivec2 rays_ = {1, 1};
    /// The frame whose bricks the scratch buffer has.
    std::optional<std::uint64_t> bricks_frame_;
    /// What `mix` has made. `part_` is empty unless this layer is the one to draw it.
    ScratchBuffer pixels_;
    VkRect2D part_ = {};
    glsl::volume::Trace trace_ = {};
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
