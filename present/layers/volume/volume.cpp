// A volume is drawn by trace.comp, which follows a ray for each pixel, and bricks.comp tells it
// which space is empty. A pixel is mixed from several dispatches in two cases:
//
// - Voxels are smaller than pixels. It then has several rays, so that no voxel lies between them.
// - Translucent volumes overlap. Their formats differ, so no one shader can read them all. The rays
//   are cut into stretches, and within each stretch the volumes add their optical depths.
#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/common/footprint.hpp"
#include "present/layers/common/numbers.hpp"
#include "present/layers/volume/parameters.h"

#include <spirv/bricks_comp.hpp>
#include <spirv/bricks_second_comp.hpp>
#include <spirv/cover_vert.hpp>
#include <spirv/trace_comp.hpp>
#include <spirv/trace_second_comp.hpp>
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
        add_values();
        add_grid(values(), 3, volume.box, volume.coordinates, volume.values_on);
        space = Space::solid;
        fills_cut = is_block = true;
        std::ignore = cells(volume.values.array().shape());
        translucency = volume.mode == VolumeMode::ray_march ? Translucency::medium
                       : volume.mode == VolumeMode::maximum ? Translucency::projection
                                                            : Translucency::none;
        has_faces = translucency == Translucency::none;
        sampling = volume.mode == VolumeMode::ray_march ? Sampling::soft : Sampling::edges;
        takes_each_value = volume.mode == VolumeMode::slices || has_second_field;
    }

    [[nodiscard]] AttributeIndex values_index() const noexcept {
        return has_second_field ? auxiliary_attribute : color_attribute;
    }
    [[nodiscard]] const Attribute& values() const noexcept { return attributes[values_index()]; }

    [[nodiscard]] Style style() const override {
        Style own = BuiltinSpec::style();
        own.mode = options.mode;
        own.level = options.level;
        own.slices = options.slices;
        return own;
    }

    /// Columns, rows and slabs.
    [[nodiscard]] glm::dvec3 cells(const Shape& whole) const {
        const std::vector<std::size_t> shape = values().shape(whole);
        if (shape.size() != 3) {
            throw values().mismatch(whole, expected());
        }
        if (options.mode != VolumeMode::slices && std::ranges::max(shape) > longest_traced_side) {
            throw values().mismatch(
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
    void add_values() {
        has_second_field = needs_longest = static_cast<bool>(options.color);
        add_field("values", options.values, 3, expected(), values_index());
        if (!has_second_field) {
            return;
        }
        if (options.mode != VolumeMode::isosurface) {
            throw error(
                "only an isosurface takes a color; choose that mode, or leave the color out");
        }
        // A group may be the blocks of one surface, or several surfaces with one bar.
        if (!options.level && !options.range_group.empty()) {
            throw error("its range_group shares only the scale of its color, so blocks would each "
                        "choose their own level; give it a level");
        }
        add_field("color", options.color, 3, expected());
        if (attributes[color_attribute].shape() != values().shape()) {
            throw attributes[color_attribute].mismatch("it must have the shape of the values");
        }
    }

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
            cells_ = spec_.cells(lease->get(spec_.options.values.array()).shape);
            const glm::dvec3 spans =
                glm::max(cells_ - (spec_.grid.values_on == Location::nodes ? 1.0 : 0.0), 1.0);
            voxels_ =
                make_grid(spec_, spec_.grid, placement(), cells_,
                          placement().has_coordinates() ? Bounds{{}, spans} : centred_box(spans));
        }
        return voxels_.bounds();
    }

    void join(const Bounds& whole) override { whole_ = whole; }

    [[nodiscard]] std::optional<Units> units(const std::optional<Ends>&) const override {
        const double less = spec_.grid.values_on == Location::nodes ? 1 : 0;
        return spec_.options.box || placement().has_coordinates()
                   ? std::nullopt
                   : std::optional(Units{{{}, cells_ - less}});
    }

    void mix(const DrawContext& context, std::span<LayerRenderer* const> all) override {
        std::vector<const VolumeLayerRenderer*> volumes;
        Bounds around = box();
        for (const LayerRenderer* layer : all) {
            if (const auto& volume = dynamic_cast<const VolumeLayerRenderer&>(*layer);
                volume.has_volume_) {
                around = around.with(volumes.emplace_back(&volume)->box());
            }
        }
        const bool is_mixed = volumes.size() > 1 || rays_ != glm::ivec2(1);
        if (volumes.empty() || !lay_out_pixels(context, around, is_mixed)) {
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

    [[nodiscard]] std::optional<glm::dvec3> place_of(const Picked& picked) const override {
        const std::vector<std::size_t>& index = picked.index;
        if (whole_layer() == nullptr || spec_.options.mode != VolumeMode::maximum ||
            index.size() != 3) {
            return std::nullopt;
        }
        const Bounds cell = voxels_.cell({index[2], index[1], index[0]});
        const glm::dvec3 centre = voxels_.corner() + voxels_.unit() * (cell.low + cell.high) / 2.0;
        return placement().transform.value_or(glm::dmat4(1)) * glm::dvec4(centre, 1);
    }

private:
    [[nodiscard]] glm::dvec3 cell_sides() const override {
        return spec_.options.mode == VolumeMode::isosurface ? voxels_.cell_sides() : glm::dvec3();
    }

    /// In the world.
    [[nodiscard]] Bounds box() const {
        return placement().in_world(voxels_.bounds()).value_or(Bounds{});
    }

    [[nodiscard]] std::size_t count_bricks() const noexcept {
        const glm::dvec3 bricks = glm::ceil(cells_ / double{glsl::volume::brick_side});
        return static_cast<std::size_t>(bricks.x * bricks.y * bricks.z);
    }

    /// From 0 to 1. Among ranks a slice crosses the whole, and may miss this part.
    [[nodiscard]] std::optional<double> slice_across(int axis) const {
        const std::optional<float> given = spec_.options.slices[static_cast<std::size_t>(axis)];
        const WholeLayer* whole = known_whole();
        if (!given || whole == nullptr || !whole->box) {
            return given;
        }
        const Bounds own = voxels_.bounds();
        const double plane =
            std::lerp(whole->box->low[axis], whole->box->high[axis], double{*given});
        const double at = (plane - own.low[axis]) / (own.high[axis] - own.low[axis]) +
                          (*given < 1 ? 1e-9 : -1e-9);
        return at >= 0 && at < 1 ? std::optional(at) : std::nullopt;
    }

    /// Tells the block which voxels are shown, and returns where those lie.
    glm::vec3 place_slices() {
        glm::vec3 positions(-2);
        block().slices = glm::ivec4(-1);
        for (int index = 0; index < 3; ++index) {
            const GridAxis& axis = voxels_.axes[static_cast<std::size_t>(index)];
            if (const std::optional<double> at = slice_across(index)) {
                const std::size_t voxel =
                    axis.owner_of((axis.start < axis.end ? *at : 1.0 - *at) * cells_[index]);
                block().slices[index] = static_cast<int>(voxel);
                // Through a voxel's centre, so that rounding cannot mix two layers of them. The
                // outermost nodes lie on the box, where rays could miss them.
                const double middle = (axis.knot(2 * voxel) + axis.knot(2 * voxel + 2)) / 2;
                positions[index] =
                    static_cast<float>(std::lerp(axis.knot(2 * voxel + 1), middle, 0.004) - 0.5);
            }
        }
        return positions;
    }

    /// Spares a ray the divisions that lead from an index to a strided voxel, where that can be
    /// done.
    glm::uvec4 choose_pitches(const AttributeBinding& values) {
        const auto columns = static_cast<std::size_t>(cells_.x);
        const glm::i64vec3 pitches = {
            values.offset_of(1), values.offset_of(columns),
            values.offset_of(columns * static_cast<std::size_t>(cells_.y))};
        if (values.format.strided_axes == 0 || values.count < values.capacity() ||
            std::min({pitches.x, pitches.y, pitches.z}) < 0 ||
            values.offset_of(values.count - 1) >= UINT32_MAX) {
            return {};
        }
        variant |= glsl::volume::has_pitches;
        return {pitches, 0};
    }

    /// A stretched grid gets the rays for its finest voxels, up to a few times those for its mean
    /// ones.
    [[nodiscard]] glm::ivec2 count_rays(const DrawContext& context) const {
        const auto rays_for = [&](glm::dvec3 voxel) {
            return rays_per_pixel(context, local(), grid_to_local(), cells_, voxel);
        };
        const auto& [columns, rows, slabs] = voxels_.axes;
        return glm::max(rays_for(glm::dvec3(1)),
                        glm::min(rays_for({columns.finest(), rows.finest(), slabs.finest()}), 3));
    }

    /// In the local frame. Blocks of one field all take that of the whole, and so are equally
    /// dense.
    [[nodiscard]] double longest_side() const {
        const Bounds whole = whole_.value_or(voxels_.bounds());
        const glm::dvec3 sides = local().vector(whole.high - whole.low);
        const glm::dmat4& axes = local().placement();
        return std::max({sides.x * length_of(axes[0]), sides.y * length_of(axes[1]),
                         sides.z * length_of(axes[2])});
    }

    bool configure(const DrawContext& context) override {
        const Volume& options = spec_.options;
        bounds(&context.lease);
        if (options.mode != VolumeMode::slices && scratch.reserve(4 * count_bricks())) {
            bricks_frame_.reset();
        }
        if (bindings[spec_.values_index()].shape != bindings[color_attribute].shape) {
            throw spec_.error(
                "its color no longer has the shape of its values; resize both in one frame");
        }
        trim_to_live_items();
        const AttributeBinding& values = bindings[color_attribute];
        variant =
            static_cast<std::uint32_t>(options.mode) |
            (values.count < values.capacity() ? glsl::volume::has_gaps : 0U) |
            (std::ranges::any_of(voxels_.axes, &GridAxis::is_on_nodes) ? glsl::volume::has_nodes
                                                                       : 0U);
        const glm::uvec4 pitches = choose_pitches(bindings[spec_.values_index()]);
        part_ = {};
        set_grid(voxels_, glm::dvec3(0.5));
        glm::dmat4 to_voxels = inverse_of(grid_to_local());
        to_voxels[3] = {-(glm::dmat3(to_voxels) * glm::dvec3(grid_to_local()[3])), 1};
        has_volume_ = std::isfinite(length_of(to_voxels[0]) + length_of(to_voxels[1]) +
                                    length_of(to_voxels[2]));
        rays_ = has_volume_ ? count_rays(context) : glm::ivec2(1);
        marks_variant =
            options.mode == VolumeMode::slices ? glsl::marks_sliced_voxels : glsl::marks_voxels;
        const glsl::Split level =
            split(spec_.values().view().is_magnitude() ? Scalar::f64 : spec_.values().scalar(),
                  options.level.value_or(0));
        set_parameters(glsl::volume::Parameters{
            .level_parts = level.parts,
            .level_exponent = level.exponent,
            .to_voxels = to_voxels,
            .extinction = static_cast<float>(options.density / longest_side()),
            .has_level = options.level.has_value(),
            .ids_have_values = whole_layer() != nullptr,
            .pitches = pitches,
            .slice_positions = place_slices(),
            .opacity_detail =
                static_cast<float>(std::max<std::size_t>(4, 2 * (spec_.opacity.size() - 1)))});
        return false;
    }

    bool compute_once(const DrawContext& context) override {
        const std::uint64_t frame = last_change(bindings);
        if (spec_.options.mode != VolumeMode::slices &&
            (std::exchange(bricks_frame_, frame) != frame || has_scale_of_others())) {
            context.commands.make_room(cells_.x * cells_.y * cells_.z / 8);
            inputs().dispatch(
                context,
                spec_.has_second_field ? Code(spirv::bricks_second_comp) : Code(spirv::bricks_comp),
                accesses::computing, in_rows(count_bricks() / glsl::volume::brick_threads + 1));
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
                  .box_low = local().world_point(around.low),
                  .box_high = local().world_point(around.high)};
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
                inputs().dispatch(context,
                                  spec_.has_second_field ? Code(spirv::trace_second_comp)
                                                         : Code(spirv::trace_comp),
                                  accesses::computing | accesses::drawing,
                                  {(size.x + 7) / 8, (rows + 7) / 8},
                                  variant | (is_mixed ? glsl::volume::is_mixed : 0U));
            }
            pass.starts_picture = pass.starts_stretch = 0;
        }
    }

    const VolumeLayerSpec& spec_;
    glm::dvec3 cells_ = {1, 1, 1};
    Grid voxels_;
    std::optional<Bounds> whole_;
    /// False if its transform has flattened it.
    bool has_volume_ = true;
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
