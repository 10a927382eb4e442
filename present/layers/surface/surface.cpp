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

class SurfaceLayerSpec final : public BuiltinSpec {
public:
    explicit SurfaceLayerSpec(const Surface& surface)
        : BuiltinSpec(base::worded("Surface", "surface"), surface, surface.height),
          options(surface), crease_cosine(check_crease_angle(surface.crease_angle)) {
        check_box(surface.box, 3);
        add_field("height", surface.height, 2, expected());
        std::ignore = spans(surface.height.array().shape());
        space = Space::solid;
        has_faces = true;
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
            spans_ = spec_.spans(lease->get(spec_.arrays[0]).shape);
        }
        glm::dvec3 half = centred_box({spans_.x, 0, spans_.y}).high;
        half.y = 0.3;
        return spec_.options.box ? bounds_of(*spec_.options.box) : Bounds{-half, half};
    }

    [[nodiscard]] std::optional<Units> units(const std::optional<Ends>& range) const override {
        Bounds corners =
            spec_.options.box ? bounds_of(*spec_.options.box) : Bounds{{}, {spans_.x, 0, spans_.y}};
        const Ends ends = range.value_or(Ends());
        corners.low.y = static_cast<double>(ends.x);
        corners.high.y = static_cast<double>(ends.y);
        return Units{corners, spec_.range.scale == Scale::logarithmic};
    }

private:
    bool configure(const DrawContext& context) override {
        const Bounds box = *bounds(&context.lease);
        const glm::dvec3 spacing = (box.high - box.low) / glm::dvec3(spans_.x, 1, spans_.y);
        // A height is in the middle of its cell, which is as high as the box.
        set_grid({spans_ + 1.0, 1}, box.low - spacing * glm::dvec3(0.5, 0, 0.5),
                 {spacing.x, 0, 0, 0, 0, spacing.z, 0, spacing.y, 0});
        marks_variant = glsl::marks_heights;
        set_parameters(glsl::surface::Parameters{.origin = local().point(box.low),
                                                 .crease_cosine = spec_.crease_cosine,
                                                 .spacing = local().vector(spacing)});
        variant = glsl::is_lit | (spec_.crease_cosine < 1 ? glsl::is_smooth : 0U);
        const auto triangles = static_cast<std::uint32_t>(2 * spans_.x * spans_.y);
        set_triangles(context, triangles, triangles);
        return false;
    }

    const SurfaceLayerSpec& spec_;
    glm::dvec2 spans_ = {1, 1};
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
