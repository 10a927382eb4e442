#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/image/image_spec.hpp"
#include "present/layers/image/parameters.h"
#include "present/layers/image/tiling.hpp"
#include "present/render/commands.hpp"

#include <spirv/image_depth_frag.hpp>
#include <spirv/image_frag.hpp>
#include <spirv/image_texture_depth_frag.hpp>
#include <spirv/image_texture_frag.hpp>
#include <spirv/image_vert.hpp>
#include <spirv/measure_tiles_comp.hpp>
#include <spirv/reduce_comp.hpp>
#include <spirv/reduce_texture_comp.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

/// A tie goes down, so that rounding errors cannot decide it.
glm::dvec2 nearest_pixel_edge(glm::dvec2 place) {
    return glm::floor(place + 0.4999);
}

/// Past this, a batch is so far enlarged that its pixels can read the cells themselves.
constexpr std::size_t most_tiles_of_a_batch = std::size_t{1} << 22U;

class ImageLayerRenderer final : public BuiltinRenderer {
public:
    ImageLayerRenderer(const VulkanDevice& device, const ImageLayerSpec& spec, Program* coloring)
        : BuiltinRenderer(device, spec, coloring), spec_(spec) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            const Shape whole = lease->get(spec_.options.pixels.array()).shape;
            region_ = spec_.region_in(whole);
            pictures_ = spec_.grid_in(whole);
        }
        if (spec_.options.depth) {
            return std::nullopt;
        }
        const glm::dvec3 corner(region_.x, region_.y, 0);
        return spec_.options.box ? bounds_of(*spec_.options.box)
                                 : Bounds{corner, corner + glm::dvec3(pictures_.size(), 0)};
    }

    [[nodiscard]] std::optional<Rendering> rendering(const vulkan::Lease& lease) const override {
        const vulkan::Leased pixels = lease.get(spec_.options.pixels.array());
        return pixels.camera && !spec_.is_batch
                   ? std::optional(Rendering{*pixels.camera, pixels.frame})
                   : std::nullopt;
    }

    void draw_elements(const DrawContext& context) override {
        if (shown_.extent.width == 0 || shown_.extent.height == 0) {
            return;
        }
        const bool has_depth = static_cast<bool>(spec_.options.depth);
        const Code fragment =
            reads_texture() ? (has_depth ? Code(spirv::image_texture_depth_frag)
                                         : Code(spirv::image_texture_frag))
                            : (has_depth ? Code(spirv::image_depth_frag) : Code(spirv::image_frag));
        bind(context, spirv::image_vert, fragment,
             {.blend =
                  is_opaque() && (variant & glsl::image::is_part) == 0 ? Blend::none : Blend::alpha,
              .blends_with_depth = true});
        const VkRect2D scissor = overlap(shown_, context.scissor);
        vkCmdSetScissor(context.commands, 0, 1, &scissor);
        vkCmdDraw(context.commands, 3, 1, 0, 0);
    }

private:
    struct Tiles {
        /// Of each picture.
        Tiling tiling;
        std::size_t pictures;
        std::uint64_t frame;
        /// As `tiles_have_values`.
        bool have_values;

        bool operator==(const Tiles&) const = default;
        [[nodiscard]] std::size_t count() const noexcept {
            return pictures * tiling.count.x * tiling.count.y;
        }
    };

    [[nodiscard]] bool is_opaque() const noexcept {
        return spec_.attributes[color_attribute].channels() != 4;
    }

    /// Whether the panel has the camera of a newer image, which this one would not match.
    [[nodiscard]] bool is_outdated(const DrawContext& context) const {
        const std::optional<Rendering> own = rendering(context.lease);
        return context.has_frames_camera && own &&
               !sees_alike(to_matrices(own->camera, context.matrices.distance), context.matrices);
    }

    /// Where the region's first and last corner lie in the panel, on whole pixels.
    std::pair<glm::dvec2, glm::dvec2> corners(const DrawContext& context) {
        const std::optional<Bounds> box = bounds(&context.lease);
        const glm::dvec2 panel(context.area.extent.width, context.area.extent.height);
        const glm::dvec2 cells = pictures_.size();
        glm::dvec2 size = cells * std::min(panel.x / cells.x, panel.y / cells.y);
        glm::dvec2 start = (panel - size) / 2.0;
        const bool is_placed = context.matrices.is_face_on() && !context.has_frames_camera;
        if (const WholeLayer* whole = known_whole();
            whole != nullptr && whole->box && box && spec_.options.box) {
            return is_placed ? corners_within(*whole->box, *box,
                                              context.matrices.to_pixels(whole->box->low, panel),
                                              context.matrices.to_pixels(whole->box->high, panel))
                             : corners_in_backdrop(*whole->box, *box, panel);
        }
        if (is_placed && box) {
            start = context.matrices.to_pixels(box->low, panel);
            size = context.matrices.to_pixels(box->high, panel) - start;
        }
        // Each edge of a box is rounded by itself, so that blocks that share it meet.
        const glm::dvec2 first = nearest_pixel_edge(start);
        const glm::dvec2 last = nearest_pixel_edge(start + size);
        if (spec_.options.box && first.x != last.x && first.y != last.y) {
            return {first, last};
        }
        const glm::dvec2 rounded = glm::sign(size) * glm::max(glm::round(glm::abs(size)), 1.0);
        start = glm::floor(start + (size - rounded) / 2.0 + 1e-4);
        return {start, start + rounded};
    }

    /// For one rank's tile. Only the whole lies on whole pixels, so that its cells stay in step.
    static std::pair<glm::dvec2, glm::dvec2> corners_within(const Bounds& whole, const Bounds& tile,
                                                            glm::dvec2 low, glm::dvec2 high) {
        const glm::dvec2 first = nearest_pixel_edge(low);
        const glm::dvec2 last = nearest_pixel_edge(high);
        const glm::dvec2 size = glm::mix(last - first, glm::dvec2(1), glm::equal(first, last));
        const auto place = [&](glm::dvec3 corner) {
            return first +
                   size * glm::dvec2(corner - whole.low) / glm::dvec2(whole.high - whole.low);
        };
        return {place(tile.low), place(tile.high)};
    }

    /// The same where the whole is fitted to the panel, with its first cell at the top left.
    [[nodiscard]] std::pair<glm::dvec2, glm::dvec2>
    corners_in_backdrop(const Bounds& whole, const Bounds& tile, glm::dvec2 panel) const {
        const glm::dvec2 cells = glm::dvec2(pictures_.size()) * glm::dvec2(whole.high - whole.low) /
                                 glm::dvec2(tile.high - tile.low);
        const glm::dvec2 size =
            cells * std::min(panel.x / std::abs(cells.x), panel.y / std::abs(cells.y));
        return corners_within(whole, tile, (panel - size) / 2.0, (panel + size) / 2.0);
    }

    /// `start` is the region's first corner in the panel, and `step` the cells of one pixel.
    void place_cells(const DrawContext& context, glm::dvec2 start, glm::dvec2 step) {
        // A batch's grid is its first picture, with the others as slabs.
        const Bounds first = {{}, {region_.width, region_.height, 0}};
        set_grid(make_grid(spec_, {}, placement(),
                           {region_.width, region_.height, pictures_.count()},
                           spec_.is_batch ? first : bounds(nullptr).value_or(Bounds{})));
        if (spec_.is_batch) {
            block().picture_columns = pictures_.columns();
            block().picture_pitch = pictures_.pitch();
        }
        // An image lies on whole pixels, and among 3D layers has no place in the world.
        const glm::dvec2 half_panel = size_of(context.area.extent) / 2.0;
        const glm::dvec2 scale = 1.0 / (step * half_panel);
        const glm::dvec2 shift = start / half_panel - 1.0;
        block().grid_to_clip =
            glm::dmat4(scale.x, 0, 0, 0, 0, scale.y, 0, 0, 0, 0, 0, 0, shift.x, shift.y, 0, 1);
        has_place =
            context.matrices.is_face_on() && !spec_.options.depth && !context.has_frames_camera;
    }

    bool configure(const DrawContext& context) override {
        const auto [start, end] = corners(context);
        const glm::dvec2 corner(context.area.offset.x, context.area.offset.y);
        const glm::dvec2 low(context.scissor.offset.x, context.scissor.offset.y);
        const glm::dvec2 high =
            low + glm::dvec2(context.scissor.extent.width, context.scissor.extent.height);
        const auto pixel_at = [&](glm::dvec2 edge) {
            return glm::ivec2(glm::clamp(corner + nearest_pixel_edge(edge), low, high));
        };
        start_ = start;
        step_ = pictures_.size() / (end - start);
        const bool is_shrunk = std::max(std::abs(step_.x), std::abs(step_.y)) > 1;
        const bool is_part = is_shrunk && spec_.abuts && known_whole() != nullptr;
        // A part also draws the pixels that it only reaches into.
        const glm::dvec2 more =
            (is_part ? 0.499 : 0) * glm::dvec2(glm::greaterThan(glm::abs(step_), glm::dvec2(1)));
        const glm::ivec2 from = pixel_at(glm::min(start, end) - more);
        const glm::uvec2 size =
            is_outdated(context) ? glm::ivec2(0) : pixel_at(glm::max(start, end) + more) - from;
        shown_ = {{from.x, from.y}, {size.x, size.y}};

        AttributeBinding& pixels = bindings[color_attribute];
        const std::size_t pitch = pixels.shape.back();
        if (spec_.options.depth && bindings[auxiliary_attribute].shape != pixels.shape) {
            throw spec_.error(
                "its depth no longer has the shape of its pixels; resize both in one frame");
        }
        const bool is_whole = pixels.count == pixels.capacity();
        for (const AttributeIndex which : {color_attribute, auxiliary_attribute}) {
            bindings[which].skip(static_cast<std::size_t>(region_.y) * pitch +
                                 static_cast<std::size_t>(region_.x));
        }
        place_cells(context, start, step_);
        block().row_pitch = static_cast<std::uint32_t>(pitch);
        block().texture_origin = {region_.x, region_.y};
        variant = spec_.curve() | (is_whole ? 0U : glsl::image::has_gaps) |
                  (spec_.is_batch ? glsl::image::is_batch : 0U) |
                  (is_part ? glsl::image::is_part : 0U);
        glsl::image::Parameters parameters = {.sample_size = {1, 1},
                                              .samples = glm::uvec2(block().grid),
                                              .exposure_factor = std::exp2(spec_.options.exposure),
                                              .inverse_gamma = 1 / spec_.options.gamma};
        marks_variant = is_shrunk ? std::optional(glsl::marks_points) : std::nullopt;
        wanted_.reset();
        if (is_shrunk) {
            variant |= glsl::image::is_filtered;
            choose_samples(context, parameters);
        }
        const glm::dvec2 sample = parameters.sample_size;
        parameters.corner_sample = (-start * step_ - glm::dvec2(parameters.first_cell)) / sample;
        parameters.samples_per_pixel = step_ / sample;
        set_parameters(parameters);
        return is_opaque() && is_whole && !spec_.options.depth && !spec_.is_batch && !is_part &&
               glm::dvec2(size) == high - low;
    }

    /// Those of the other ranks, along the rows and the columns.
    [[nodiscard]] glm::dvec2 cells_before() const {
        const WholeLayer* whole = known_whole();
        if (whole == nullptr || !whole->box || !spec_.options.box || spec_.is_batch) {
            return {};
        }
        const Bounds own = bounds_of(*spec_.options.box);
        const glm::dvec2 cell = glm::dvec2(own.high - own.low) / glm::dvec2(pictures_.size());
        const glm::dvec2 start = glm::mix(glm::dvec2(whole->box->high), glm::dvec2(whole->box->low),
                                          glm::greaterThan(cell, glm::dvec2(0)));
        return glm::clamp(glm::round((glm::dvec2(own.low) - start) / cell), 0.0, 0x1p50);
    }

    /// For a shrunk image: a texture's own mip level, tiles, or else the cells themselves.
    void choose_samples(const DrawContext& context, glsl::image::Parameters& parameters) {
        const glm::dvec2 per_pixel = glm::abs(step_);
        if (const int levels = static_cast<int>(spec_.options.pixels.array().levels());
            reads_texture() && levels > 1) {
            // The smallest level that still has a texel for each pixel.
            parameters.mip_level =
                std::clamp(std::ilogb(std::min(per_pixel.x, per_pixel.y)), 0, levels - 1);
            parameters.sample_size = glm::uvec2(1U << static_cast<unsigned>(parameters.mip_level));
            parameters.samples = (parameters.samples - 1U) / parameters.sample_size + 1U;
            return;
        }
        // All pictures of a batch are tiled whole, whichever of them are in view.
        const glm::dvec2 one = spec_.is_batch ? glm::dvec2(0) : -start_ * step_;
        const glm::dvec2 other = spec_.is_batch ? glm::dvec2(parameters.samples)
                                                : one + size_of(context.area.extent) * step_;
        const ImageView view = {parameters.samples, per_pixel, glm::min(one, other),
                                glm::max(one, other), cells_before()};
        const Tiling tiling = tiling_for(view);
        const std::size_t pictures = pictures_.count();
        const bool are_too_many =
            spec_.is_batch && pictures * tiling.count.x * tiling.count.y > most_tiles_of_a_batch;
        // A coloring is part of the fragment shader, which therefore has to take every cell.
        if (spec_.shaders || are_too_many || tiling.size == glm::uvec2(1)) {
            return;
        }
        const std::uint64_t frame = last_change(bindings);
        if (made_ && !made_->have_values && has_scale_of_others()) {
            made_.reset();
        }
        const Tiles& tiles = wanted_.emplace(
            made_ && made_->frame == frame && serves(made_->tiling, view)
                ? *made_
                : Tiles{tiling, pictures, frame,
                        can_measure_with(tiling) && !measurer().has_measured(frame)});
        const std::uint32_t words = tiles.have_values ? 4 : 2;
        if (tiles != made_) {
            made_.reset();
            scratch.reserve(tiles.count() * words * 4, words);
        }
        parameters.first_cell = tiles.tiling.first;
        parameters.sample_size = tiles.tiling.size;
        parameters.samples = tiles.tiling.count;
        variant |=
            glsl::image::has_tiles | (tiles.have_values ? glsl::image::tiles_have_values : 0U);
        const bool are_quads =
            has_quads() && (variant & glsl::image::has_gaps) == 0 &&
            (spec_.color_range().flags() & (glsl::wraps | glsl::has_steps)) == 0 &&
            (tiles.tiling.size.x | block().grid.x) % 4 == 0 && tiles.tiling.first.x % 4 == 0;
        reducing_variant_ = variant | (are_quads ? glsl::image::tiles_have_quads : 0U);
        if (tiles.have_values && tiles != made_) {
            own_measuring = {spirv::measure_tiles_comp, reducing_variant_, threads_for(tiles)};
        }
    }

    /// A thread takes several small tiles, so that what it does once hardly counts.
    [[nodiscard]] std::size_t threads_for(const Tiles& tiles) const noexcept {
        const std::size_t cells = std::size_t{tiles.tiling.size.x} * tiles.tiling.size.y;
        return tiles.count() / std::clamp<std::size_t>((gpu.is_cpu() ? 4096 : 64) / cells, 1, 32);
    }

    /// Whether a mean of values, taken before the range is known, is the mean of their fractions of
    /// it. That holds if the range is fitted to all of them, and linear.
    [[nodiscard]] bool can_measure_with(const Tiling& tiling) const {
        return (spec_.color_range().flags() & ~glsl::is_symmetric) ==
                   (glsl::measures_low | glsl::measures_high) &&
               spec_.attributes[color_attribute].channels() == 1 && !reads_texture() &&
               (variant & (glsl::image::has_curve | glsl::image::has_gaps)) == 0 &&
               glm::all(glm::lessThanEqual(tiling.first, glm::ivec2(0))) &&
               glm::all(glm::greaterThanEqual(glm::uvec2(tiling.first) + tiling.size * tiling.count,
                                              glm::uvec2(block().grid)));
    }

    [[nodiscard]] bool measures_in_compute() const override {
        return wanted_ && wanted_->have_values;
    }

    bool compute_once(const DrawContext& context) override {
        if (!wanted_ || std::exchange(made_, wanted_) == wanted_) {
            return false;
        }
        if (wanted_->have_values) {
            barrier(context.commands, accesses::computing, accesses::drawing);
        } else {
            const std::size_t groups = threads_for(*wanted_) / glsl::measuring_threads + 1;
            inputs().dispatch(context,
                              reads_texture() ? Code(spirv::reduce_texture_comp)
                                              : Code(spirv::reduce_comp),
                              accesses::drawing,
                              {static_cast<std::uint32_t>(std::min<std::size_t>(groups, 65535)), 1},
                              reducing_variant_);
        }
        return false;
    }

    [[nodiscard]] std::uint32_t index_under(const DrawContext& context) const override {
        const std::optional<glm::uvec3> cell =
            pictures_.cell_at((glm::floor(glm::dvec2(context.cursor)) + 0.5 - start_) * step_);
        if (!cell || spec_.writes_ids || is_outdated(context)) {
            return glsl::no_element;
        }
        const std::uint32_t index =
            (cell->z * block().grid.y + cell->y) * block().row_pitch + cell->x;
        return index < bindings[color_attribute].count ? index : glsl::no_element;
    }

    [[nodiscard]] std::vector<std::size_t> unravel(std::size_t index) const override {
        return BuiltinRenderer::unravel(index +
                                        static_cast<std::size_t>(region_.y) * block().row_pitch +
                                        static_cast<std::size_t>(region_.x));
    }

    const ImageLayerSpec& spec_;
    Region region_;
    BatchGrid pictures_;
    /// The part of the scissor that the image covers.
    VkRect2D shown_ = {};
    /// As `place_cells` has them.
    glm::dvec2 start_ = {};
    glm::dvec2 step_ = {};
    /// The tiles that the picture is drawn from, and those that the scratch buffer has.
    std::optional<Tiles> wanted_;
    std::optional<Tiles> made_;
    std::uint32_t reducing_variant_ = 0;
};

} // namespace

std::unique_ptr<LayerRenderer> ImageLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                             Program* program) const {
    return is_field ? make_field_renderer(gpu, program)
                    : std::make_unique<ImageLayerRenderer>(gpu, *this, program);
}

} // namespace transom::present
