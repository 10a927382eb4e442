#include "present/commands.hpp"
#include "present/layers/common/coloring.hpp"
#include "present/layers/common/drawing.hpp"

#include <spirv/image_depth_frag.hpp>
#include <spirv/image_frag.hpp>
#include <spirv/image_texture_depth_frag.hpp>
#include <spirv/image_texture_frag.hpp>
#include <spirv/image_vert.hpp>
#include <text/image_frag.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

// As in image.frag.
enum ImageVariant : std::uint32_t {
    is_filtered = 1,
    has_curve = 2,
    by_reinhard = 4,
    by_aces = 8,
    has_gaps = 16
};

/// The shader finds a cell with float arithmetic.
constexpr std::size_t longest_side = std::size_t{1} << 24U;
constexpr double most_samples_a_side = 8;

Channel::Axis channel_axis(const Image& image) {
    const Shape shape = image.pixels ? image.pixels.array().shape() : Shape{1};
    if (shape.rank() != 3 || image.pixels.element().components != 1) {
        return Channel::Axis::none;
    }
    const bool is_first = image.channels == Channels::first ||
                          (image.channels == Channels::automatic && shape[2] > 4 && shape[0] <= 4);
    return is_first ? Channel::Axis::first : Channel::Axis::last;
}

class ImageRecipe final : public Builtin {
public:
    explicit ImageRecipe(const Image& image)
        : Builtin("Image", image, image.pixels), options(image) {
        check_choice("channels", image.channels, Channels::first);
        check_choice("tone_map", image.tone_map, ToneMap::aces);
        check_number("exposure", image.exposure, -100, false);
        check_number("gamma", image.gamma, 0, true);
        check_box(image.box, 2);
        const Channel& pixels = add(tints, "pixels", image.pixels, channel_axis(image), true);
        std::ignore = region_in(pixels.view().array().shape());
        if (image.depth) {
            add_scalars(extras, "depth", image.depth, pixels.items());
            if (channels[extras].shape() != pixels.shape()) {
                throw channels[extras].mismatch(
                    "it must have the height and the width of the pixels");
            }
        }
        space = image.depth ? Space::solid : Space::backdrop;
        rows_run_down = bytes_are_grey = true;
        shaders = coloring_spec(*this, image.coloring, spirv::image_vert, text::image_frag,
                                {.has_depth = static_cast<bool>(image.depth),
                                 .blend = Blend::alpha,
                                 .blends_with_depth = true});
    }

    /// Throws unless an array of this shape can be shown.
    [[nodiscard]] Region region_in(const Shape& whole) const {
        const Channel& pixels = channels[tints];
        const std::vector<std::size_t> shape = pixels.shape(whole);
        if (shape.size() != 2 || pixels.channels() == 2) {
            throw pixels.mismatch(
                whole, "it must be {height, width}, with 1, 3 or 4 channels in its elements or on "
                       "an axis of their own (or take the magnitude() of up to 4)");
        }
        if (std::max(shape[0], shape[1]) > longest_side) {
            throw pixels.mismatch(
                whole, fmt::format("that is past the limits of {} along a side", longest_side));
        }
        const Region all = {0, 0, static_cast<int>(shape[1]), static_cast<int>(shape[0])};
        const Region part = options.region.value_or(all);
        if (std::min(part.x, part.y) < 0 || std::min(part.width, part.height) < 1 ||
            part.width > all.width - part.x || part.height > all.height - part.y) {
            throw pixels.mismatch(
                whole, fmt::format("a region of {} x {} from column {}, row {} must lie inside it",
                                   part.width, part.height, part.x, part.y));
        }
        return part;
    }

    [[nodiscard]] std::optional<Legend> legend(const Findings& found) const override {
        // Grey levels explain themselves, and a curve or a coloring would make the bar untrue.
        const bool is_photograph =
            channels[tints].scalar() == Scalar::u8 && colormap == Colormap::automatic;
        return is_photograph || curve() != 0 || shaders ? std::nullopt : Builtin::legend(found);
    }

    [[nodiscard]] std::uint32_t curve() const noexcept {
        const ToneMap map = options.tone_map;
        return map == ToneMap::none && options.exposure == 0 && options.gamma == 1
                   ? 0
                   : has_curve | (map == ToneMap::reinhard ? by_reinhard : 0U) |
                         (map == ToneMap::aces ? by_aces : 0U);
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override;

    Image options;
};

class ImagePainter final : public Drawing {
public:
    ImagePainter(const Gpu& on, const ImageRecipe& recipe, Program* coloring)
        : Drawing(on, recipe, coloring), recipe_(recipe) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            region_ = recipe_.region_in(lease->get(recipe_.options.pixels.array()).shape);
        }
        if (recipe_.options.depth) {
            return std::nullopt;
        }
        return recipe_.options.box
                   ? bounds_of(*recipe_.options.box)
                   : Bounds{{region_.x, region_.y, 0},
                            {region_.x + region_.width, region_.y + region_.height, 0}};
    }

    [[nodiscard]] std::optional<Camera> camera(const vulkan::Lease& lease) const override {
        return lease.get(recipe_.options.pixels.array()).camera;
    }

    void draw(const Scene& scene) override {
        if (shown_.extent.width == 0 || shown_.extent.height == 0) {
            return;
        }
        const bool has_depth = static_cast<bool>(recipe_.options.depth);
        const Code fragment =
            reads_texture ? (has_depth ? Code(spirv::image_texture_depth_frag)
                                       : Code(spirv::image_texture_frag))
                          : (has_depth ? Code(spirv::image_depth_frag) : Code(spirv::image_frag));
        bind(scene, spirv::image_vert, fragment,
             {.blend = is_opaque() ? Blend::none : Blend::alpha, .blends_with_depth = true});
        const VkRect2D scissor = overlap(shown_, scene.window);
        vkCmdSetScissor(scene.commands, 0, 1, &scissor);
        vkCmdDraw(scene.commands, 3, 1, 0, 0);
    }

private:
    [[nodiscard]] bool is_opaque() const noexcept {
        return recipe_.channels[Builtin::tints].channels() != 4;
    }

    /// Where the region's first and last corner lie in the panel, on whole pixels.
    std::pair<glm::dvec2, glm::dvec2> corners(const Scene& scene) {
        const std::optional<Bounds> box = bounds(&scene.lease);
        const glm::dvec2 panel(scene.area.extent.width, scene.area.extent.height);
        const glm::dvec2 cells(region_.width, region_.height);
        glm::dvec2 size = cells * std::min(panel.x / cells.x, panel.y / cells.y);
        glm::dvec2 start = (panel - size) / 2.0;
        if (scene.sight.is_flat && box && !scene.has_frames_camera) {
            start = scene.sight.to_pixels(box->low, panel);
            size = scene.sight.to_pixels(box->high, panel) - start;
        }
        const glm::dvec2 rounded = glm::sign(size) * glm::max(glm::round(glm::abs(size)), 1.0);
        start = glm::floor(start + (size - rounded) / 2.0 + 1e-4);
        return {start, start + rounded};
    }

    bool arrange(const Scene& scene) override {
        const auto [start, end] = corners(scene);
        const glm::dvec2 corner(scene.area.offset.x, scene.area.offset.y);
        const glm::dvec2 low(scene.window.offset.x, scene.window.offset.y);
        const glm::dvec2 high =
            low + glm::dvec2(scene.window.extent.width, scene.window.extent.height);
        const glm::ivec2 from = glm::clamp(corner + glm::min(start, end), low, high);
        const glm::uvec2 size =
            glm::ivec2(glm::clamp(corner + glm::max(start, end), low, high)) - from;
        shown_ = {{from.x, from.y}, {size.x, size.y}};

        Feed& pixels = feeds[Builtin::tints];
        const std::size_t pitch = pixels.shape[1];
        if (recipe_.options.depth && feeds[Builtin::extras].shape != pixels.shape) {
            throw recipe_.error(
                "its depth no longer has the shape of its pixels; resize both in one frame");
        }
        const bool is_whole = pixels.block.count == pixels.shape[0] * pitch;
        for (const Builtin::Role role : {Builtin::tints, Builtin::extras}) {
            feeds[role].skip(static_cast<std::size_t>(region_.y) * pitch +
                             static_cast<std::size_t>(region_.x));
        }
        const glm::dvec2 step = glm::dvec2(region_.width, region_.height) / (end - start);
        // The smallest level that still has a texel for each pixel, and then samples of that.
        const double shrink = std::max({std::abs(step.x), std::abs(step.y), 1.0});
        const double levels = std::max(recipe_.options.pixels.array().levels(), 1U);
        const double level =
            reads_texture ? std::min(std::floor(std::log2(shrink)), levels - 1) : 0;
        const double samples =
            std::min(std::ceil(shrink / std::exp2(level) - 1e-6), most_samples_a_side);
        block.grid = {region_.width, region_.height, 1, pitch};
        block.own[0] = {-start * step, step};
        block.own[1] = {std::exp2(recipe_.options.exposure), 1 / recipe_.options.gamma, samples,
                        level};
        block.own[3] = {region_.x, region_.y, 0, 0};
        variant = recipe_.curve() | (samples > 1 ? is_filtered : 0U) | (is_whole ? 0U : has_gaps);
        return is_opaque() && is_whole && !recipe_.options.depth && glm::dvec2(size) == high - low;
    }

    [[nodiscard]] std::vector<std::size_t> unravel(std::size_t index) const override {
        return Drawing::unravel(index + static_cast<std::size_t>(region_.y) * block.grid.w +
                                static_cast<std::size_t>(region_.x));
    }

    const ImageRecipe& recipe_;
    Region region_;
    VkRect2D shown_ = {};
};

std::unique_ptr<Painter> ImageRecipe::make_painter(const Gpu& gpu, Program* program) const {
    return std::make_unique<ImagePainter>(gpu, *this, program);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Image& image) {
    return std::make_shared<present::ImageRecipe>(image);
}
