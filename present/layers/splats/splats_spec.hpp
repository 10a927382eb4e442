#pragma once

#include "present/layers/common/builtin_spec.hpp"

namespace transom::present {

/// Of all the layers that are sorted together.
constexpr std::size_t most_splats = 100'000'000;

class SplatsLayerSpec final : public BuiltinSpec {
public:
    explicit SplatsLayerSpec(const Splats& splats);

    [[nodiscard]] bool shows_depth() const noexcept { return options.style == SplatStyle::depth; }

    [[nodiscard]] std::optional<Legend> legend(Ends ends) const override;
    [[nodiscard]] std::optional<Bar> bar() const override;
    [[nodiscard]] Style style() const override;
    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Splats options;
    Attribute quats;
    Attribute scales;
    Attribute opacities;
    /// An item of these is one coefficient. Both are empty if the colours are plain, and shown.
    Attribute harmonics;
    Attribute harmonics_rest;

private:
    /// So many numbers for each splat.
    Attribute take_numbers(const char* option, const View& view, std::size_t numbers,
                           const char* meaning);
    Attribute take(const char* option, const View& view, Attribute::Axis axis);
    void take_colors();
};

/// How many coefficients each splat has in harmonics whose items have that shape.
std::size_t coefficients_in(const std::vector<std::size_t>& items);

} // namespace transom::present
