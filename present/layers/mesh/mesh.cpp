#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/mesh/parameters.h"

#include <spirv/mesh_frag.hpp>
#include <spirv/mesh_vert.hpp>
#include <spirv/normals_comp.hpp>

#include <algorithm>

namespace transom::present {
namespace {

/// Each three neighbours in a row of a grid would make a sliver.
std::string refuse_grid(const std::vector<std::size_t>& positions) {
    return positions.size() == 1 || positions.back() == 3
               ? ""
               : base::worded("without indices it must have three positions for each triangle, as "
                              "{3 * n} or {n, 3} of vectors. Give a grid indices, which count its "
                              "positions row by row, or draw its heights as a Surface",
                              "without indices it must have three positions for each triangle, as "
                              "(3 * n, 3) or (n, 3, 3). Give a grid `indices`, which count its "
                              "positions row by row, or draw its heights with surface()");
}

class MeshLayerSpec final : public BuiltinSpec {
public:
    explicit MeshLayerSpec(const Mesh& mesh)
        : BuiltinSpec(base::worded("Mesh", "mesh"), mesh, mesh.positions),
          smooth(mesh.smooth && mesh.indices), wireframe(mesh.wireframe) {
        check_choice("wireframe", wireframe, Wireframe::only);
        add_positions(mesh.positions);
        add_colors(mesh.color, attributes[position_attribute].items());
        add_indices(mesh.indices, 3);
        if (mesh.indices) {
            return;
        }
        attributes[position_attribute].require(refuse_grid);
        if (attributes[position_attribute].items() % 3 != 0) {
            throw attributes[position_attribute].mismatch(
                "without indices it must have three positions for each triangle");
        }
    }

    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    bool smooth;
    Wireframe wireframe;
};

class MeshLayerRenderer final : public BuiltinRenderer {
public:
    MeshLayerRenderer(const VulkanDevice& device, const MeshLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec) {}

    void draw_elements(const DrawContext& context) override {
        bind(context, spirv::mesh_vert, spirv::mesh_frag, {.topology = Topology::triangles});
        if ((variant & glsl::mesh::is_indexed) != 0) {
            vkCmdBindIndexBuffer(context.commands, bindings[index_attribute].buffer, 0,
                                 VK_INDEX_TYPE_UINT32);
            vkCmdDrawIndexed(context.commands, vertices(triangles_, 3), 1, 0, 0, 0);
        } else {
            vkCmdDraw(context.commands, vertices(triangles_, 3), 1, 0, 0);
        }
    }

private:
    /// Whether the indices lie as an index buffer's do, so that each vertex is shaded about once.
    [[nodiscard]] bool can_share_vertices(const DrawContext& context) const {
        const Attribute& indices = spec_.attributes[index_attribute];
        const AttributeBinding& binding = bindings[index_attribute];
        return !context.picking && spec_.wireframe == Wireframe::none &&
               binding.buffer != VK_NULL_HANDLE &&
               (indices.scalar() == Scalar::u32 || indices.scalar() == Scalar::i32) &&
               binding.stride == 4 * indices.components() &&
               gpu.features().v10.fullDrawIndexUint32 != VK_FALSE;
    }

    bool configure(const DrawContext& context) override {
        const std::size_t count = trim_to_live_items();
        const Attribute& indices = spec_.attributes[index_attribute];
        triangles_ = (indices && count > 0 ? bindings[index_attribute].count * indices.components()
                                           : count) /
                     3;
        const bool takes_light = spec_.space == LayerSpec::Space::solid &&
                                 spec_.wireframe != Wireframe::only && !context.picking;
        variant =
            (takes_light ? glsl::mesh::is_lit : 0U) |
            (takes_light && spec_.smooth ? glsl::mesh::is_smooth : 0U) |
            (spec_.wireframe == Wireframe::over ? glsl::mesh::wires_over : 0U) |
            (spec_.wireframe == Wireframe::only && !context.picking ? glsl::mesh::wires_only : 0U) |
            (can_share_vertices(context) ? glsl::mesh::is_indexed : 0U);
        if ((variant & glsl::mesh::is_smooth) != 0 &&
            scratch.reserve(context, 12 * bindings[position_attribute].capacity())) {
            normals_frame_.reset();
        }
        set_parameters(glsl::mesh::Parameters{.triangles = static_cast<std::uint32_t>(triangles_),
                                              .wire_half_width = 0.55F * context.pixel_scale});
        return false;
    }

    bool compute(const DrawContext& context) override {
        const std::uint64_t frame = last_change(bindings);
        if ((variant & glsl::mesh::is_smooth) != 0 &&
            std::exchange(normals_frame_, frame) != frame) {
            vkCmdFillBuffer(context.commands, scratch.handle(), 0, VK_WHOLE_SIZE, 0);
            barrier(context.commands, accesses::copying, accesses::computing);
            dispatch(context, spirv::normals_comp, accesses::drawing, groups_for(triangles_));
        }
        return false;
    }

    const MeshLayerSpec& spec_;
    std::size_t triangles_ = 0;
    /// The frame whose normals the scratch buffer has.
    std::optional<std::uint64_t> normals_frame_;
};

std::unique_ptr<LayerRenderer> MeshLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                            Program*) const {
    return std::make_unique<MeshLayerRenderer>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec> transom::detail::make_spec(const Mesh& mesh) {
    return base::make_owned<present::MeshLayerSpec>(mesh);
}
