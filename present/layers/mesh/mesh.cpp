#include "present/layers/common/triangle_renderer.hpp"
#include "present/layers/mesh/instance_measurer.hpp"
#include "present/layers/mesh/mesh_spec.hpp"
#include "present/layers/mesh/parameters.h"

#include <spirv/blend_comp.hpp>
#include <spirv/link_comp.hpp>
#include <spirv/mesh_frag.hpp>
#include <spirv/mesh_splat_comp.hpp>
#include <spirv/mesh_texture_frag.hpp>
#include <spirv/mesh_vert.hpp>
#include <spirv/poses_comp.hpp>
#include <spirv/weld_comp.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

class MeshLayerRenderer final : public TriangleRenderer {
public:
    MeshLayerRenderer(const VulkanDevice& device, const MeshLayerSpec& spec)
        : TriangleRenderer(device, spec,
                           {spirv::mesh_splat_comp, spirv::mesh_vert, spirv::mesh_frag,
                            spirv::mesh_texture_frag}),
          spec_(spec), matrices_(device) {
        table_buffer = &matrices_;
        // A vertex of many instances has no one place.
        if (has_instances()) {
            marks_variant.reset();
            has_place = false;
            bodies_.emplace(device);
        }
    }

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (!bodies_) {
            return BuiltinRenderer::bounds(lease);
        }
        return measurer().bounds() ? bodies_->bounds() : std::nullopt;
    }

    [[nodiscard]] std::optional<Bounds> bounds_without_strays() const override {
        return bodies_ ? bodies_->rest() : BuiltinRenderer::bounds_without_strays();
    }

    bool finish() override {
        BuiltinRenderer::finish();
        if (bodies_ && bodies_->finish()) {
            measurer().measure_again();
        }
        return is_searching();
    }

    [[nodiscard]] Report report() const override {
        Report report = BuiltinRenderer::report();
        report.findings.outside = bodies_ ? bodies_->strays() : report.findings.outside;
        return report;
    }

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

    /// How many are live, and how many there is room for.
    struct Amount {
        std::size_t live;
        std::size_t capacity;
    };

    [[nodiscard]] bool has_instances() const noexcept {
        return static_cast<bool>(spec_.attributes[pose_attribute]);
    }
    [[nodiscard]] bool finds_normals() const noexcept {
        return (variant & (glsl::is_smooth | glsl::mesh::has_normals)) == glsl::is_smooth;
    }

    [[nodiscard]] std::uint32_t choose_variant() const {
        const Mesh& options = spec_.options;
        const bool takes_light = spec_.space == LayerSpec::Space::solid && !spec_.is_field &&
                                 options.wireframe != Wireframe::only;
        const bool is_smooth = options.normals || (options.smooth && options.crease_angle > 0);
        return (takes_light ? glsl::is_lit : 0U) |
               (takes_light && is_smooth ? glsl::is_smooth : 0U) |
               (options.wireframe == Wireframe::over ? glsl::wires_over : 0U) |
               (options.wireframe == Wireframe::only ? glsl::wires_only : 0U) |
               (spec_.is_sheet ? glsl::mesh::is_sheet : 0U) |
               (options.normals ? glsl::mesh::has_normals : 0U) |
               (options.texture ? glsl::mesh::is_textured : 0U) |
               (spec_.color_on == Location::faces ? glsl::mesh::colors_faces : 0U) |
               (spec_.color_on == Location::instances ? glsl::mesh::colors_instances : 0U);
    }

    /// Of one instance.
    Amount count_triangles(std::uint32_t live_vertices) {
        const AttributeBinding& positions = bindings[position_attribute];
        const AttributeBinding& indices = bindings[index_attribute];
        const AttributeBinding& colors = bindings[color_attribute];
        Amount faces = {live_vertices / 3, positions.capacity() / 3};
        if (const Attribute& given = spec_.attributes[index_attribute]) {
            faces = {indices.count,
                     indices.capacity() * given.components() / spec_.indices_per_element};
        } else if (spec_.is_sheet) {
            if (spec_.options.color.view) {
                spec_.check_sheet(positions.shape, colors.shape);
            }
            block().faces_in_row = static_cast<std::uint32_t>(positions.shape[1] - 1);
            faces.capacity = (positions.shape[0] - 1) * block().faces_in_row;
            // A face is live once its last corner is, which is in neither row 0 nor column 0.
            const std::size_t columns = positions.shape[1];
            const std::size_t later = std::max<std::size_t>(live_vertices, columns) - columns;
            faces.live = later - (later + columns - 1) / columns;
        }
        faces.live = std::min<std::size_t>(
            faces.live, spec_.color_on == Location::faces ? colors.count : UINT32_MAX);
        const std::size_t each = spec_.has_quads() ? 2 : 1;
        return {live_vertices > 0 ? each * faces.live : 0, each * faces.capacity};
    }

    Amount count_instances(std::size_t triangles, std::uint32_t live_vertices) {
        if (!has_instances()) {
            return {1, 1};
        }
        std::size_t live = bindings[pose_attribute].count;
        live = spec_.attributes[rotation_attribute]
                   ? std::min<std::size_t>(live, bindings[rotation_attribute].count)
                   : live;
        const bool are_colored = spec_.color_on == Location::instances;
        live = are_colored ? std::min<std::size_t>(live, bindings[color_attribute].count) : live;
        const std::size_t ids =
            std::max<std::size_t>(spec_.color_on == Location::faces ? triangles : live_vertices, 1);
        if (live * std::max(triangles, ids) > INT32_MAX) {
            throw spec_.error(
                fmt::format("its {} instances have {} triangles or vertices in all, and "
                            "the limit is {}; split them among several layers",
                            live, live * std::max(triangles, ids), INT32_MAX));
        }
        block().ids_per_instance = are_colored ? UINT32_MAX : static_cast<std::uint32_t>(ids);
        block().first_id = spec_.options.texture ? block().first_position : 0;
        matrices_.reserve(48 * bindings[pose_attribute].capacity(), 4);
        return {live, bindings[pose_attribute].capacity()};
    }

    bool configure(const DrawContext& context) override {
        const std::uint32_t count = trim_to_live_items();
        const AttributeBinding& positions = bindings[position_attribute];
        variant = choose_variant();
        const Amount triangles = count_triangles(count);
        const Amount instances = count_instances(triangles.live, count);
        instances_ = static_cast<std::uint32_t>(instances.live);
        if (spec_.color_on == Location::faces) {
            trim_own_colors(triangles.live / (spec_.has_quads() ? 2 : 1));
        } else if (spec_.color_on == Location::instances) {
            trim_own_colors(instances.live);
        }
        if (triangles.live > UINT32_MAX - (1U << 24U)) {
            throw spec_.error("it has over 4 billion triangles; split it among several layers");
        }
        set_triangles(context, static_cast<std::uint32_t>(triangles.live * instances.live),
                      triangles.capacity * instances.capacity);
        if (spec_.options.texture) {
            const std::vector<std::size_t>& texels = bindings[color_attribute].shape;
            block().grid = {texels[1], texels[0], 1};
            block().row_pitch = block().grid.x;
        }
        // An instance may be enlarged, so its vertices are told apart more finely.
        const int weld_bits =
            std::ilogb(std::clamp(block().focal, 1.0F, 1e9F)) + (has_instances() ? 20 : 10);
        geometry_ = {std::max(positions.frame, bindings[index_attribute].frame),
                     static_cast<std::uint32_t>(triangles.live),
                     count,
                     has_instances() ? glm::dvec3() : local().origin(),
                     local().exponent(),
                     std::ldexp(1.0F, weld_bits)};

        // As normals.glsl lays them out.
        std::size_t first_head = 0;
        if (finds_normals()) {
            first_head = std::max<std::size_t>(vertices(triangles.capacity, 3),
                                               table_size(vertices(positions.capacity(), 1)));
            if (scratch.reserve(4 * (first_head + positions.capacity()), 3)) {
                blended_.reset();
            }
        }
        const auto to_last_row = static_cast<std::int64_t>(
            bindings[rotation_attribute].addresses[0] - bindings[pose_attribute].addresses[0]);
        set_parameters(glsl::mesh::Parameters{
            .triangles = geometry_.triangles,
            .crease_cosine = spec_.crease_cosine,
            .weld_scale = geometry_.weld_scale,
            .table_size = table_size(count),
            .first_head = static_cast<std::uint32_t>(first_head),
            .instances = instances_,
            .pose_rows = spec_.pose_rows,
            .row_step =
                spec_.pose_rows > 0 ? static_cast<int>(to_last_row / (spec_.pose_rows - 1)) : 0,
            .has_w_first = spec_.options.instances.order == QuaternionOrder::wxyz});
        return false;
    }

    static std::uint32_t table_size(std::uint32_t vertices) noexcept {
        return vertices + vertices / 2 + 1;
    }

    static VkExtent2D groups_for(std::size_t items) noexcept {
        return in_rows(items / glsl::mesh::normal_threads + 1);
    }

    void find_normals(const DrawContext& context) const {
        const std::uint32_t shape = variant & glsl::mesh::is_sheet;
        vkCmdFillBuffer(context.commands, scratch.handle(), 0,
                        VkDeviceSize{4} * table_size(geometry_.vertices), UINT32_MAX);
        barrier(context.commands, accesses::copying, accesses::computing);
        inputs().dispatch(context, spirv::weld_comp, accesses::computing,
                          groups_for(geometry_.vertices), 0);
        inputs().dispatch(context, spirv::link_comp, accesses::computing,
                          groups_for(geometry_.triangles), shape);
        inputs().dispatch(context, spirv::blend_comp, accesses::drawing,
                          groups_for(geometry_.vertices), shape);
    }

    void place_instances(const DrawContext& context, InstanceMeasurer& bodies) {
        glsl::mesh::Request request = {};
        if (measurer().is_measuring_all()) {
            measurer().clear(context, offsetof(glsl::DataStats, instances_left_out),
                             sizeof(glsl::DataStats::instances_left_out));
            request = bodies.begin(context, spec_.attributes[pose_attribute].scalar(),
                                   local().exponent(), instances_);
        }
        push(context.commands, context.pipelines.layout(), request);
        inputs().dispatch(context, spirv::poses_comp, accesses::shading | accesses::copying,
                          groups_for(instances_), 0);
        if (measurer().is_measuring_all()) {
            bodies.end(context);
        }
    }

    [[nodiscard]] bool measures_in_compute() const override { return has_instances(); }

    bool compute_once(const DrawContext& context) override {
        if (finds_normals() && geometry_.triangles > 0 &&
            std::exchange(blended_, geometry_) != geometry_) {
            find_normals(context);
        }
        if (bodies_) {
            place_instances(context, *bodies_);
        }
        return false;
    }

    const MeshLayerSpec& spec_;
    Geometry geometry_ = {};
    /// That whose normals the scratch buffer has.
    std::optional<Geometry> blended_;

    std::uint32_t instances_ = 0;
    ScratchBuffer matrices_;
    /// Set if there are instances.
    std::optional<InstanceMeasurer> bodies_;
};

} // namespace

std::unique_ptr<LayerRenderer> MeshLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                            Program*) const {
    return std::make_unique<MeshLayerRenderer>(gpu, *this);
}

} // namespace transom::present
