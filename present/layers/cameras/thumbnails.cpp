#include "present/layers/cameras/thumbnails.hpp"

#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

namespace transom::present {
namespace {

class ThumbnailsMeasurer final : public BuiltinRenderer {
public:
    ThumbnailsMeasurer(const VulkanDevice& device, const ThumbnailsSpec& spec)
        : BuiltinRenderer(device, spec) {
        has_place = false;
    }

private:
    bool configure(const DrawContext&) override { return false; }
    void draw_elements(const DrawContext&) override {}
};

} // namespace

ThumbnailsSpec::ThumbnailsSpec(const LayerSpec& layer, const View& view, std::size_t cameras)
    : BuiltinSpec(layer.kind, Cameras{.name = layer.name, .panel = layer.panel}, view) {
    const bool has_axis = Attribute::ends_in_vectors(view) && view.shape().rank() == 4;
    const Attribute& added = add(color_attribute, "thumbnails", view,
                                 has_axis ? Attribute::Axis::last : Attribute::Axis::none);
    if (added.shape().size() != 3 || added.shape()[0] != cameras || added.components() == 2 ||
        view.is_magnitude()) {
        throw added.mismatch(
            fmt::format("for the {} cameras it must be {}, with 1, 3 or 4 channels last", cameras,
                        base::worded_axes("n, height, width")));
    }
    attributes[color_attribute].require([](const std::vector<std::size_t>& items) -> std::string {
        return items.size() == 3 ? "" : "it must keep a picture for each camera";
    });
    full_intensity = is_floating(added.scalar())     ? 1.0F
                     : added.scalar() == Scalar::u16 ? 65535.0F
                                                     : 255.0F;
    // Greys have the scale of colours, where a layer's one channel would be fitted.
    if (added.channels() == 1) {
        range = {0, full_intensity};
    }
}

std::unique_ptr<LayerRenderer> ThumbnailsSpec::make_renderer(const VulkanDevice& gpu,
                                                             Program*) const {
    return std::make_unique<ThumbnailsMeasurer>(gpu, *this);
}

} // namespace transom::present
