#include "present/layers/common/drawing.hpp"

#include <spirv/lines_frag.hpp>
#include <spirv/lines_vert.hpp>

#include <algorithm>

namespace transom::present {
namespace {

class LinesRecipe final : public Builtin {
public:
    explicit LinesRecipe(const Lines& lines)
        : Builtin("Lines", lines, lines.positions), width(lines.width), pairs(lines.pairs) {
        check_number("width", width, 0, true);
        add_positions(lines.positions);
        add_paint(lines.color, channels[places].items());
        add_indices(lines.indices, 2);
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override;

    float width;
    bool pairs;
};

class LinesPainter final : public Drawing {
public:
    LinesPainter(const Gpu& on, const LinesRecipe& recipe) : Drawing(on, recipe), recipe_(recipe) {}

    void draw(const Scene& scene) override {
        bind(scene, spirv::lines_vert, spirv::lines_frag, {.topology = Topology::triangles});
        vkCmdDraw(scene.commands, vertices(segments_, 6), 1, 0, 0);
    }

private:
    bool arrange(const Scene& scene) override {
        const std::size_t count = live_items();
        const std::size_t in_line = recipe_.pairs ? 2 : feeds[Builtin::places].shape.back();
        const Channel& indices = recipe_.channels[Builtin::indices];
        segments_ = indices ? feeds[Builtin::indices].block.count * indices.components() / 2
                            : count - (count + in_line - 1) / in_line;
        block.grid.x = static_cast<std::uint32_t>(std::max<std::size_t>(in_line, 2));
        block.own[0].x = recipe_.width * scene.pixel_scale / 2;
        block.own[3].w = 2;
        return false;
    }

    const LinesRecipe& recipe_;
    std::size_t segments_ = 0;
};

std::unique_ptr<Painter> LinesRecipe::make_painter(const Gpu& gpu, Program*) const {
    return std::make_unique<LinesPainter>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Lines& lines) {
    return std::make_shared<present::LinesRecipe>(lines);
}
