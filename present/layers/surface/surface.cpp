#include "present/commands.hpp"
#include "present/layers/field/coloring.hpp"
#include "present/layers/field/field.hpp"

#include <spirv/surface_frag.hpp>
#include <spirv/surface_vert.hpp>
#include <text/surface_frag.hpp>
#include <text/surface_glsl.hpp>

#include <fmt/core.h>

namespace transom::present {
namespace {

/// As in surface.glsl.
struct SurfaceConstants {
    FieldConstants field;
    glm::mat4 view_projection;
    glm::vec3 eye;
};

constexpr Raster solid = {.has_depth = true};

void check_heights(const FieldOptions& options, const Grid& grid) {
    if (grid.channels != 1) {
        throw options.error(fmt::format("each cell has {} values; pick one with member(), or take "
                                        "the magnitude()",
                                        grid.channels));
    }
}

class SurfacePainter final : public Painter {
public:
    SurfacePainter(const Gpu& gpu, const FieldOptions& options, Program* coloring)
        : options_(options), field_(gpu, options, coloring) {}

    bool prepare(const Scene& scene) override {
        field_.prepare(scene);
        check_heights(options_, field_.grid());
        return false;
    }

    void draw(const Scene& scene) override {
        const Graphics spec = {.vertex = spirv::surface_vert,
                               .fragment = spirv::surface_frag,
                               .constants = field_.variant(),
                               .raster = solid};
        const PipelineLayout& layout = field_.bind(scene, spec);
        draw_within(scene.commands, {{}, scene.extent});
        const float aspect =
            static_cast<float>(scene.extent.width) / static_cast<float>(scene.extent.height);
        const OrbitCamera::Pose pose = scene.camera.pose(aspect);
        push(scene.commands, layout,
             SurfaceConstants{field_.constants(), pose.projection * pose.view, pose.eye});
        vkCmdDraw(scene.commands, 2 * field_.grid().columns, field_.grid().rows - 1, 0, 0);
    }

private:
    const FieldOptions& options_;
    Field field_;
};

class SurfaceRecipe final : public Recipe {
public:
    explicit SurfaceRecipe(const Surface& surface)
        : Recipe({surface.height.array()}, true),
          options_{"Surface", surface.name, surface.height, surface.colormap, surface.range} {
        options_.check();
        const AnyArray& array = surface.height.array();
        if (array.levels() > 0) {
            throw options_.error("its heights are a texture; use an array");
        }
        const Shape shape = array.shape();
        const Grid grid = grid_of(options_, shape);
        check_heights(options_, grid);
        if (grid.rows < 2 || grid.columns < 2) {
            throw options_.error(fmt::format("the array is {}; it needs at least two rows and two "
                                             "columns",
                                             to_string(shape)));
        }
        shaders = coloring_spec(options_, surface.coloring, spirv::surface_vert,
                                {text::surface_glsl, text::surface_frag}, solid);
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override {
        return std::make_unique<SurfacePainter>(gpu, options_, program);
    }

private:
    FieldOptions options_;
};

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Surface& surface) {
    return std::make_shared<present::SurfaceRecipe>(surface);
}
