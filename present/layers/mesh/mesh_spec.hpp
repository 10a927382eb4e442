#pragma once

#include "present/layers/common/builtin_spec.hpp"

namespace transom::present {

/// A Mesh's options, checked.
class MeshLayerSpec final : public BuiltinSpec {
public:
    /// With `as_field` it stands for an image with positions, and its colours are that one's
    /// pixels.
    explicit MeshLayerSpec(const Mesh& mesh, bool as_field = false);

    /// Throws unless a sheet of that shape suits colours of that one.
    void check_sheet(const std::vector<std::size_t>& positions,
                     const std::vector<std::size_t>& colors) const;
    [[nodiscard]] bool has_quads() const noexcept { return is_sheet || indices_per_element == 4; }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return base::make_owned<MeshLayerSpec>(style.applied_to(options), is_field);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Mesh options;
    bool is_field;
    bool is_sheet = false;
    float crease_cosine;
    /// Of each instance's matrix. Zero if it has a position instead.
    std::uint32_t pose_rows = 0;

private:
    /// Returns their shape.
    std::vector<std::size_t> add_faces();
    void add_instances();
    void add_for_each_vertex(AttributeIndex which, const char* option, const View& view,
                             std::size_t least_components);
    void add_texture();
};

} // namespace transom::present
