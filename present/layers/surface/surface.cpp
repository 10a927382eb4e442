#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/coloring.hpp"
#include "present/layers/common/triangle_renderer.hpp"
#include "present/layers/surface/parameters.h"

#include <spirv/surface_coloring_vert.hpp>
#include <spirv/surface_frag.hpp>
#include <spirv/surface_splat_comp.hpp>
#include <spirv/surface_vert.hpp>
#include <text/surface_frag.hpp>

namespace transom::present {
namespace {

/// A surface's rows run along z, and its grid's third axis is the height.
Bounds with_y_and_z_swapped(const Bounds& box) {
    return {{box.low.x, box.low.z, box.low.y}, {box.high.x, box.high.z, box.high.y}};
}

class SurfaceLayerSpec final : public BuiltinSpec {
public:
    explicit SurfaceLayerSpec(const Surface& surface)
        : BuiltinSpec(base::worded("Surface", "surface"), surface, surface.height),
          options(surface), crease_cosine(check_crease_angle(surface.crease_angle)) {
        check_box(surface.box, 3);
        add_field("height", surface.height, 2, expected());
        std::ignore = spans(surface.height.array().shape());
        add_grid(attributes[color_attribute], 2, surface.box, surface.coordinates,
                 surface.values_on);
        grid.prefers_nodes = true;
        if (grid.box) {
            grid.box = with_y_and_z_swapped(*grid.box);
        }
        space = Space::solid;
        has_faces = is_block = true;
        takes_each_value = false;
        shaders =
            coloring_spec(*this, surface.coloring, spirv::surface_coloring_vert, text::surface_frag,
                          {.topology = Topology::triangles,
                           .has_depth = true,
                           .blend = Blend::alpha,
                           .blends_with_depth = true});
    }

    /// How many gaps there are between the columns, and between the rows.
    [[nodiscard]] glm::dvec2 spans(const Shape& whole) const {
        const std::vector<std::size_t> shape = attributes[color_attribute].shape(whole);
        if (shape.size() != 2 || std::min(shape[0], shape[1]) < 2 ||
            std::max(shape[0], shape[1]) > 1U << 24U) {
            throw attributes[color_attribute].mismatch(whole, expected());
        }
        if (shape[0] * shape[1] > 2'000'000'000) {
            throw attributes[color_attribute].mismatch(
                whole, "that is past the limit of 2 billion heights; show it as an image");
        }
        return {shape[1] - 1, shape[0] - 1};
    }

    [[nodiscard]] std::optional<Legend> legend(Ends ends) const override {
        return shaders ? std::nullopt : BuiltinSpec::legend(ends);
    }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Surface options;
    float crease_cosine;

private:
    static const char* expected() noexcept {
        return base::worded("it must be {rows, columns}, with at least two rows and two columns, "
                            "and at most 16777216",
                            "it must be (rows, columns), with at least two rows and two columns, "
                            "and at most 16777216");
    }
};

class SurfaceLayerRenderer final : public TriangleRenderer {
public:
    SurfaceLayerRenderer(const VulkanDevice& device, const SurfaceLayerSpec& spec,
                         Program* coloring)
        : TriangleRenderer(device, spec,
                           {spirv::surface_splat_comp, spirv::surface_vert, spirv::surface_frag},
                           coloring),
          spec_(spec) {}

    std::optional<Bounds> bounds(const vulkan::Lease* lease) override {
        if (lease != nullptr) {
            spans_ = spec_.spans(lease->get(spec_.options.height.array()).shape);
            const bool has_coordinates = placement().has_coordinates();
            cells_ =
                make_grid(spec_, spec_.grid, placement(), {spans_ + 1.0, 1},
                          has_coordinates ? Bounds{{}, {spans_, 0}} : centred_box({spans_, 0}));
        }
        if (!spec_.options.box) {
            const Bounds all = whole_.value_or(with_y_and_z_swapped(cells_.bounds()));
            cells_.axes[2].end = 0.15 * std::max(all.high.x - all.low.x, all.high.z - all.low.z);
            cells_.axes[2].start = -cells_.axes[2].end;
        }
        return with_y_and_z_swapped(cells_.bounds());
    }

    void join(const Bounds& whole) override {
        whole_ = placement().has_coordinates() ? std::optional(whole) : std::nullopt;
    }

    [[nodiscard]] std::optional<Units> units(const std::optional<Ends>& range) const override {
        Bounds corners = spec_.options.box || placement().has_coordinates()
                             ? with_y_and_z_swapped(cells_.bounds())
                             : Bounds{{}, {spans_.x, 0, spans_.y}};
        const Ends ends = range.value_or(Ends());
        corners.low.y = static_cast<double>(ends.x);
        corners.high.y = static_cast<double>(ends.y);
        return Units{corners, spec_.range.scale == Scale::logarithmic};
    }

private:
    [[nodiscard]] glm::dvec3 cell_sides() const override {
        return {cells_.cell_sides().x, 0, cells_.cell_sides().y};
    }

    bool configure(const DrawContext& context) override {
        bounds(&context.lease);
        // Evenly spaced nodes are the centres of uniform cells, and need no table of knots.
        Grid shown = cells_;
        for (GridAxis& axis : shown.axes) {
            if (axis.is_on_nodes && axis.given.empty()) {
                const double half =
                    (axis.end - axis.start) / static_cast<double>(axis.count - 1) / 2;
                axis = {axis.count, false, axis.start - half, axis.end + half};
            }
        }
        const glm::dvec3 spacing = with_y_and_z_swapped({shown.unit(), {}}).low;
        const glm::dvec3 corner = with_y_and_z_swapped({shown.corner(), {}}).low;
        set_grid(shown, corner, {spacing.x, 0, 0, 0, 0, spacing.z, 0, spacing.y, 0},
                 !shown.has_uniform_cells(), {0.5, 0.5, 0});
        marks_variant = glsl::marks_heights;
        set_parameters(glsl::surface::Parameters{
            .origin = local().point(corner + spacing * glm::dvec3(0.5, 0, 0.5)),
            .crease_cosine = spec_.crease_cosine,
            .spacing = local().vector(spacing)});
        variant = glsl::is_lit | (spec_.crease_cosine < 1 ? glsl::is_smooth : 0U);
        const auto triangles = static_cast<std::uint32_t>(2 * spans_.x * spans_.y);
        set_triangles(context, triangles, triangles);
        return false;
    }

    const SurfaceLayerSpec& spec_;
    glm::dvec2 spans_ = {1, 1};
    Grid cells_;
    std::optional<Bounds> whole_;
};

std::unique_ptr<LayerRenderer> SurfaceLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const {
    return std::make_unique<SurfaceLayerRenderer>(gpu, *this, program);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec>
transom::detail::make_spec(const Surface& surface) {
    return base::make_owned<present::SurfaceLayerSpec>(surface);
}
