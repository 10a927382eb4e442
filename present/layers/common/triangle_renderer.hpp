#pragma once

#include "present/layers/common/builtin_renderer.hpp"

namespace transom::present {

/// The host's side of triangles.glsl, which meshes, surfaces and cells share.
class TriangleRenderer : public BuiltinRenderer {
protected:
    struct Shaders {
        Code splat;
        Code vertex;
        Code fragment;
        /// For colours that are a texture.
        Code texture_fragment = {};
    };

    TriangleRenderer(const VulkanDevice& device, const BuiltinSpec& spec, Shaders shaders,
                     Program* coloring = nullptr)
        : BuiltinRenderer(device, spec, coloring), shaders_(shaders) {}

    /// For `configure`, once it has set the variant. The way of drawing goes by `capacity`, so that
    /// a count that changes builds no pipeline.
    void set_triangles(const DrawContext& context, std::uint32_t live, std::size_t capacity);
    void compute_pass(const DrawContext& context) final;
    void draw_elements(const DrawContext& context) final;

    /// Whether to draw even no triangles, so that the pipelines are there once a cut has some.
    bool draws_when_empty = false;

private:
    [[nodiscard]] bool is_worth_drawing() const noexcept {
        return triangles_ > 0 || draws_when_empty;
    }

    Shaders shaders_;
    std::uint32_t triangles_ = 0;
};

} // namespace transom::present
