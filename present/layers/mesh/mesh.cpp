#include "present/layers/common/drawing.hpp"

#include <spirv/mesh_frag.hpp>
#include <spirv/mesh_vert.hpp>
#include <spirv/normals_comp.hpp>

#include <algorithm>

namespace transom::present {
namespace {

// As in mesh.glsl.
enum MeshVariant : std::uint32_t {
    is_smooth = 1,
    wires_over = 2,
    wires_only = 4,
    is_lit = 8,
    is_indexed = 16
};

class MeshRecipe final : public Builtin {
public:
    explicit MeshRecipe(const Mesh& mesh)
        : Builtin("Mesh", mesh, mesh.positions), smooth(mesh.smooth && mesh.indices),
          wireframe(mesh.wireframe) {
        check_choice("wireframe", wireframe, Wireframe::only);
        add_positions(mesh.positions);
        add_paint(mesh.color, channels[places].items());
        add_indices(mesh.indices, 3);
        if (!mesh.indices && channels[places].items() % 3 != 0) {
            throw channels[places].mismatch(
                "without indices it must have three positions for each triangle");
        }
    }

    [[nodiscard]] std::unique_ptr<Painter> make_painter(const Gpu& gpu,
                                                        Program* program) const override;

    bool smooth;
    Wireframe wireframe;
};

class MeshPainter final : public Drawing {
public:
    MeshPainter(const Gpu& on, const MeshRecipe& recipe) : Drawing(on, recipe), recipe_(recipe) {}

    void draw(const Scene& scene) override {
        bind(scene, spirv::mesh_vert, spirv::mesh_frag, {.topology = Topology::triangles});
        if ((variant & is_indexed) != 0) {
            vkCmdBindIndexBuffer(scene.commands, feeds[Builtin::indices].buffer, 0,
                                 VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexed(scene.commands, vertices(triangles_, 3), 1, 0, 0, 0);
        } else {
            vkCmdDraw(scene.commands, vertices(triangles_, 3), 1, 0, 0);
        }
    }

private:
    /// Whether the indices lie as an index buffer's do, so that each vertex is shaded about once.
    [[nodiscard]] bool can_share_vertices(const Scene& scene) const {
        const Channel& indices = recipe_.channels[Builtin::indices];
        const Feed& feed = feeds[Builtin::indices];
        return !scene.picking && recipe_.wireframe == Wireframe::none &&
               feed.buffer != VK_NULL_HANDLE &&
               (indices.scalar() == Scalar::u32 || indices.scalar() == Scalar::i32) &&
               feed.block.stride == 4 * indices.components() &&
               gpu.features().v10.fullDrawIndexUint32 != VK_FALSE;
    }

    bool arrange(const Scene& scene) override {
        const std::size_t count = live_items();
        const Channel& indices = recipe_.channels[Builtin::indices];
        triangles_ =
            (indices && count > 0 ? feeds[Builtin::indices].block.count * indices.components()
                                  : count) /
            3;
        const bool takes_light = recipe_.space == Recipe::Space::solid &&
                                 recipe_.wireframe != Wireframe::only && !scene.picking;
        variant = (takes_light ? is_lit : 0U) | (takes_light && recipe_.smooth ? is_smooth : 0U) |
                  (recipe_.wireframe == Wireframe::over ? wires_over : 0U) |
                  (recipe_.wireframe == Wireframe::only && !scene.picking ? wires_only : 0U) |
                  (can_share_vertices(scene) ? is_indexed : 0U);
        if ((variant & is_smooth) != 0 &&
            use_scratch(scene, 12 * feeds[Builtin::places].capacity())) {
            normals_frame_.reset();
        }
        block.own[0] = {as_bits(triangles_), 0.55F * scene.pixel_scale, 0, 0};
        block.own[3].w = 3;
        return false;
    }

    bool compute(const Scene& scene) override {
        const std::uint64_t frame = std::ranges::max(feeds, {}, &Feed::frame).frame;
        if ((variant & is_smooth) != 0 && std::exchange(normals_frame_, frame) != frame) {
            vkCmdFillBuffer(scene.commands, scratch(), 0, VK_WHOLE_SIZE, 0);
            barrier(scene.commands, accesses::copying, accesses::computing);
            dispatch(scene, spirv::normals_comp, accesses::drawing, groups_for(triangles_));
        }
        return false;
    }

    const MeshRecipe& recipe_;
    std::size_t triangles_ = 0;
    std::optional<std::uint64_t> normals_frame_;
};

std::unique_ptr<Painter> MeshRecipe::make_painter(const Gpu& gpu, Program*) const {
    return std::make_unique<MeshPainter>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::Recipe> transom::detail::recipe(const Mesh& mesh) {
    return std::make_shared<present::MeshRecipe>(mesh);
}
