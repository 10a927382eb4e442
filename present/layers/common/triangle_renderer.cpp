#include "present/layers/common/triangle_renderer.hpp"

namespace transom::present {

void TriangleRenderer::set_triangles(const DrawContext& context, std::uint32_t live,
                                     std::size_t capacity) {
    triangles_ = live;
    // A splat keeps only the nearest triangle.
    if (!context.is_translucent && splatter.repays(context, capacity, 32)) {
        variant |= glsl::is_splatted | glsl::lists_large;
        block().splatting = splatter.plan(context, live);
    }
}

void TriangleRenderer::compute_pass(const DrawContext& context) {
    if (is_worth_drawing() && (variant & glsl::is_splatted) != 0) {
        splatter.splat(context, inputs(), shaders_.splat);
    }
}

void TriangleRenderer::draw_elements(const DrawContext& context) {
    if (!is_worth_drawing()) {
        return;
    }
    bind(context, shaders_.vertex, reads_texture() ? shaders_.texture_fragment : shaders_.fragment,
         {.topology = Topology::triangles});
    if ((variant & glsl::is_splatted) != 0) {
        Splatter::draw_cover(context);
        splatter.draw_large(context);
    } else {
        vkCmdDraw(context.commands, vertices(triangles_, 3), 1, 0, 0);
    }
}

} // namespace transom::present
