#include "present/layers/common/coloring.hpp"
#include "present/layers/common/drawing.hpp"

#include <spirv/surface_coloring_vert.hpp>
#include <spirv/surface_frag.hpp>
#include <spirv/surface_vert.hpp>
#include <text/surface_frag.hpp>

namespace transom::present {
namespace {

class SurfaceRecipe final : public Builtin {
public:
    explicit SurfaceRecipe(const Surface& surface)
        : Builtin("Surface", surface, surface.height), box(surface.box) {
        check_box(box, 3);
        add_field("height", surface.height, 2, expected);
        std::ignore = spans(surface.height.array().shape());
        space = Space::solid;
        shaders = coloring_spec(*this, surface.coloring, spirv::surface_coloring_vert,
                                text::surface_frag, {.has_depth = true});
    }

    /// The gaps between columns, and between rows.
    [[nodiscard]] glm::dvec2 spans(const Shape& whole) const {
        const std::vector<std::size_t> shape = channels[tints].shape(whole);
        if (shape.size() != 2 || std::min(shape[0], shape[1]) < 2 ||
            std::max(shape[0], shape[1]) > 1U << 24U) {
            throw channels[tints].mismatch(whole, expected);
        }
        return {shape[1] - 1, shape[0] - 1};
    }

    [[nodiscard]] std::optional<Legend> legend(const Findings& found) const override {
        return shaders ? std::nullopt : Builtin::legend(found);
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override;

    std::optional<Box> box;

private:
    static constexpr const char* expected =
        "it must be {rows, columns}, with at least two rows and two columns, and at most 16777216";
};

class SurfacePainter final : public Drawing {
public:
    SurfacePainter(const Gpu& on, const SurfaceRecipe& recipe, Program* coloring)
        : Drawing(on, recipe, coloring), recipe_(recipe) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            spans_ = recipe_.spans(lease->get(recipe_.arrays[0]).shape);
        }
        glm::dvec3 half = centred_box({spans_.x, 0, spans_.y}).high;
        half.y = 0.3;
        return recipe_.box ? bounds_of(*recipe_.box) : Bounds{-half, half};
    }

    void draw(const Scene& scene) override {
        bind(scene, spirv::surface_vert, spirv::surface_frag, {});
        vkCmdDraw(scene.commands, 2 * block.grid.x, block.grid.y - 1, 0, 0);
    }

private:
    bool arrange(const Scene& scene) override {
        const Bounds box = *bounds(&scene.lease);
        block.grid = {spans_ + 1.0, 1, 0};
        block.own[0] = {box.low, 0};
        block.own[1] = {(box.high - box.low) / glm::dvec3(spans_.x, 1, spans_.y), 0};
        return false;
    }

    const SurfaceRecipe& recipe_;
    glm::dvec2 spans_ = {1, 1};
};

std::unique_ptr<Painter> SurfaceRecipe::make_painter(const Gpu& gpu, Program* program) const {
    return std::make_unique<SurfacePainter>(gpu, *this, program);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Surface& surface) {
    return std::make_shared<present::SurfaceRecipe>(surface);
}
