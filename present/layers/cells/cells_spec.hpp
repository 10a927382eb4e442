#pragma once

#include "present/layers/common/builtin_spec.hpp"

namespace transom::present {

/// The options of Cells, checked. A hexahedron's last four indices are the extra attribute.
class CellsLayerSpec final : public BuiltinSpec {
public:
    explicit CellsLayerSpec(const Cells& cells);

    [[nodiscard]] bool has_hexahedra() const noexcept {
        return static_cast<bool>(attributes[extra_attribute]);
    }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Cells options;

private:
    void add_cells(const View& indices);
};

} // namespace transom::present
