#pragma once

#include "present/layers/common/builtin_spec.hpp"
#include "present/layers/image/batch_grid.hpp"

namespace transom::present {

/// An Image's options, checked.
class ImageLayerSpec final : public BuiltinSpec {
public:
    explicit ImageLayerSpec(const Image& image);

    /// Throws unless an array of this shape can be shown.
    [[nodiscard]] Region region_in(const Shape& whole) const;
    /// For an array of this shape. It throws as `region_in` does.
    [[nodiscard]] BatchGrid grid_in(const Shape& whole) const;
    /// The flags of the variant for exposure, tone map and gamma.
    [[nodiscard]] std::uint32_t curve() const noexcept;

    [[nodiscard]] std::optional<Legend> legend(Ends ends) const override;
    [[nodiscard]] double gain() const noexcept override;
    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Image options;
    /// As field.cpp describes.
    bool is_field;
    bool is_batch = false;

private:
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_field_renderer(const VulkanDevice& gpu,
                                                                     Program* program) const;
    void check_flat(const Box& box) const;
    void check_channels() const;
    void check_batch() const;
};

} // namespace transom::present
