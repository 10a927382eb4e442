#include "present/commands.hpp"
#include "present/layers/field/coloring.hpp"
#include "present/layers/field/field.hpp"

#include <spirv/image_frag.hpp>
#include <spirv/image_texture_frag.hpp>
#include <spirv/image_vert.hpp>
#include <text/image_frag.hpp>
#include <text/image_glsl.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace transom::present {
namespace {

/// As in image.glsl.
struct ImageConstants {
    FieldConstants field;
    float origin[2];
    float size[2];
    std::uint32_t level;
};

/// The largest area of the grid's aspect in the middle of the canvas.
VkRect2D fit(const Grid& grid, VkExtent2D canvas) {
    const double scale = std::min(static_cast<double>(canvas.width) / grid.columns,
                                  static_cast<double>(canvas.height) / grid.rows);
    const auto pixels = [&](std::uint32_t cells) {
        return std::max(static_cast<std::uint32_t>(std::lround(cells * scale)), 1U);
    };
    const VkExtent2D size = {pixels(grid.columns), pixels(grid.rows)};
    return {{static_cast<std::int32_t>((canvas.width - size.width) / 2),
             static_cast<std::int32_t>((canvas.height - size.height) / 2)},
            size};
}

class ImagePainter final : public Painter {
public:
    ImagePainter(const Gpu& gpu, const FieldOptions& options, Program* coloring)
        : field_(gpu, options, coloring), levels_(std::max(options.view.array().levels(), 1U)),
          has_coloring_(coloring != nullptr) {}

    bool prepare(const Scene& scene) override {
        field_.prepare(scene);
        const Grid& grid = field_.grid();
        area_ = fit(grid, scene.extent);
        return !has_coloring_ && grid.channels != 4 &&
               field_.constants().live_cells == grid.rows * grid.columns &&
               area_.extent.width == scene.extent.width &&
               area_.extent.height == scene.extent.height;
    }

    void draw(const Scene& scene) override {
        const Graphics spec = {
            .vertex = spirv::image_vert,
            .fragment =
                field_.reads_texture() ? Code(spirv::image_texture_frag) : Code(spirv::image_frag),
            .constants = field_.variant(),
            .raster = {.blend = field_.grid().channels == 4 ? Blend::alpha : Blend::none}};
        const PipelineLayout& layout = field_.bind(scene, spec);
        draw_within(scene.commands, area_);
        // The smallest level that still has a texel for each pixel.
        const std::uint32_t shrink = std::max(field_.grid().columns / area_.extent.width, 1U);
        const auto level = static_cast<std::uint32_t>(std::bit_width(shrink)) - 1;
        push(scene.commands, layout,
             ImageConstants{
                 field_.constants(),
                 {static_cast<float>(area_.offset.x), static_cast<float>(area_.offset.y)},
                 {static_cast<float>(area_.extent.width), static_cast<float>(area_.extent.height)},
                 std::min(level, levels_ - 1)});
        vkCmdDraw(scene.commands, 3, 1, 0, 0);
    }

private:
    Field field_;
    std::uint32_t levels_;
    bool has_coloring_;
    VkRect2D area_ = {};
};

class ImageRecipe final : public Recipe {
public:
    explicit ImageRecipe(const Image& image)
        : Recipe({image.pixels.array()}, false),
          options_{"Image", image.name, image.pixels, image.colormap, image.range} {
        options_.check();
        grid_of(options_, image.pixels.array().shape());
        shaders = coloring_spec(options_, image.coloring, spirv::image_vert,
                                {text::image_glsl, text::image_frag}, {.blend = Blend::alpha});
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override {
        return std::make_unique<ImagePainter>(gpu, options_, program);
    }

private:
    FieldOptions options_;
};

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Image& image) {
    return std::make_shared<present::ImageRecipe>(image);
}
