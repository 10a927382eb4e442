#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/triangle_renderer.hpp"
#include "present/layers/mesh/parameters.h"

#include <spirv/blend_comp.hpp>
#include <spirv/link_comp.hpp>
#include <spirv/mesh_frag.hpp>
#include <spirv/mesh_splat_comp.hpp>
#include <spirv/mesh_vert.hpp>
#include <spirv/weld_comp.hpp>

#include <algorithm>
#include <cmath>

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
        : BuiltinSpec(base::worded("Mesh", "mesh"), mesh, mesh.positions), options(mesh),
          smooth(mesh.smooth && mesh.crease_angle > 0),
          crease_cosine(check_crease_angle(mesh.crease_angle)) {
        check_choice("wireframe", mesh.wireframe, Wireframe::only);
        add_positions(mesh.positions);
        add_colors(mesh.color, attributes[position_attribute].items());
        add_indices(mesh.indices, 3);
        has_faces = true;
        if (mesh.indices) {
            return;
        }
        attributes[position_attribute].require(refuse_grid);
        if (attributes[position_attribute].items() % 3 != 0) {
            throw attributes[position_attribute].mismatch(
                "without indices it must have three positions for each triangle");
        }
    }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Mesh options;
    bool smooth;
    float crease_cosine;
};

class MeshLayerRenderer final : public TriangleRenderer {
public:
    MeshLayerRenderer(const VulkanDevice& device, const MeshLayerSpec& spec)
        : TriangleRenderer(device, spec,
                           {spirv::mesh_splat_comp, spirv::mesh_vert, spirv::mesh_frag}),
          spec_(spec) {}

private:
    /// What the normals depend on. Positions are rounded to a thousandth of a pixel, so they are
    /// found again when the camera has moved far.
    struct Geometry {
        std::uint64_t frame;
        std::uint32_t triangles;
        std::uint32_t vertices;
        glm::dvec3 origin;
        int exponent;
        float weld_scale;

        bool operator==(const Geometry&) const = default;
    };

    bool configure(const DrawContext& context) override {
        const std::uint32_t count = trim_to_live_items();
        const AttributeBinding& indices = bindings[index_attribute];
        const AttributeBinding& positions = bindings[position_attribute];
        const bool has_indices = static_cast<bool>(spec_.attributes[index_attribute]);
        const std::uint32_t triangles = has_indices && count > 0 ? indices.count : count / 3;
        const std::size_t capacity =
            has_indices ? indices.capacity() * spec_.attributes[index_attribute].components() / 3
                        : positions.capacity() / 3;
        const bool takes_light =
            spec_.space == LayerSpec::Space::solid && spec_.options.wireframe != Wireframe::only;
        variant = (takes_light ? glsl::is_lit : 0U) |
                  (takes_light && spec_.smooth ? glsl::is_smooth : 0U) |
                  (spec_.options.wireframe == Wireframe::over ? glsl::wires_over : 0U) |
                  (spec_.options.wireframe == Wireframe::only ? glsl::wires_only : 0U);
        set_triangles(context, triangles, capacity);
        geometry_ = {std::max(positions.frame, indices.frame),
                     triangles,
                     count,
                     local().origin(),
                     local().exponent(),
                     std::ldexp(1.0F, std::ilogb(std::clamp(block().focal, 1.0F, 1e9F)) + 10)};

        // As normals.glsl lays them out.
        std::size_t first_head = 0;
        if ((variant & glsl::is_smooth) != 0) {
            first_head = std::max<std::size_t>(vertices(capacity, 3),
                                               table_size(vertices(positions.capacity(), 1)));
            if (scratch.reserve(4 * (first_head + positions.capacity()), 3)) {
                blended_.reset();
            }
        }
        set_parameters(
            glsl::mesh::Parameters{.triangles = triangles,
                                   .crease_cosine = spec_.crease_cosine,
                                   .weld_scale = geometry_.weld_scale,
                                   .table_size = table_size(count),
                                   .first_head = static_cast<std::uint32_t>(first_head)});
        return false;
    }

    static std::uint32_t table_size(std::uint32_t vertices) noexcept {
        return vertices + vertices / 2 + 1;
    }

    bool compute_once(const DrawContext& context) override {
        if ((variant & glsl::is_smooth) != 0 && geometry_.triangles > 0 &&
            std::exchange(blended_, geometry_) != geometry_) {
            const auto groups = [](std::size_t items) {
                return in_rows(items / glsl::mesh::normal_threads + 1);
            };
            vkCmdFillBuffer(context.commands, scratch.handle(), 0,
                            VkDeviceSize{4} * table_size(geometry_.vertices), UINT32_MAX);
            barrier(context.commands, accesses::copying, accesses::computing);
            inputs().dispatch(context, spirv::weld_comp, accesses::computing,
                              groups(geometry_.vertices), 0);
            inputs().dispatch(context, spirv::link_comp, accesses::computing,
                              groups(geometry_.triangles), 0);
            inputs().dispatch(context, spirv::blend_comp, accesses::drawing,
                              groups(geometry_.vertices), 0);
        }
        return false;
    }

    const MeshLayerSpec& spec_;
    Geometry geometry_ = {};
    /// That whose normals the scratch buffer has.
    std::optional<Geometry> blended_;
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
