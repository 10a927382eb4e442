// A layer measures one attribute's colours, and for Cameras those are the frusta's. So the
// thumbnails are the colours of a second layer inside it, which is measured and never drawn.
#pragma once

#include "present/layers/common/builtin_spec.hpp"

namespace transom::present {

class ThumbnailsSpec final : public BuiltinSpec {
public:
    /// Throws unless the view has a picture for each of so many cameras of `layer`.
    ThumbnailsSpec(const LayerSpec& layer, const View& view, std::size_t cameras);

    /// An item is a texel.
    [[nodiscard]] const Attribute& texels() const noexcept { return attributes[color_attribute]; }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    /// The value of a channel that is fully on.
    float full_intensity = 1;
};

} // namespace transom::present
