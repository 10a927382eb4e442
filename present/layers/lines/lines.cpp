#include "base/fork_safety.hpp"
#include "base/wording.hpp"
#include "present/layers/common/builtin_renderer.hpp"
#include "present/layers/lines/parameters.h"

#include <spirv/lines_frag.hpp>
#include <spirv/lines_vert.hpp>

#include <algorithm>

namespace transom::present {
namespace {

class LinesLayerSpec final : public BuiltinSpec {
public:
    explicit LinesLayerSpec(const Lines& lines)
        : BuiltinSpec(base::worded("Lines", "lines"), lines, lines.positions), options(lines) {
        check_number("width", lines.width, 0, true);
        add_positions(lines.positions);
        add_colors(lines.color, attributes[position_attribute].items());
        add_indices(lines.indices, 2);
        has_strokes = is_picked_nearby = true;
    }

    [[nodiscard]] std::shared_ptr<const LayerSpec> restyled(const Style& style) const override {
        return restyle(*this, style);
    }
    [[nodiscard]] std::unique_ptr<LayerRenderer> make_renderer(const VulkanDevice& gpu,
                                                               Program* program) const override;

    Lines options;
};

class LinesLayerRenderer final : public BuiltinRenderer {
public:
    LinesLayerRenderer(const VulkanDevice& device, const LinesLayerSpec& spec)
        : BuiltinRenderer(device, spec), spec_(spec) {}

    void draw_elements(const DrawContext& context) override {
        bind(context, spirv::lines_vert, spirv::lines_frag, {.topology = Topology::triangles});
        vkCmdDraw(context.commands, vertices(segments_, 6), 1, 0, 0);
    }

private:
    bool configure(const DrawContext& context) override {
        const std::size_t count = trim_to_live_items();
        const std::size_t in_line =
            spec_.options.pairs ? 2 : bindings[position_attribute].shape.back();
        segments_ = spec_.attributes[index_attribute] ? bindings[index_attribute].count
                                                      : count - (count + in_line - 1) / in_line;
        set_parameters(glsl::lines::Parameters{
            .half_width = spec_.options.width * context.pixel_scale / 2,
            .positions_per_line = static_cast<std::uint32_t>(std::max<std::size_t>(in_line, 2))});
        return false;
    }

    const LinesLayerSpec& spec_;
    std::size_t segments_ = 0;
};

std::unique_ptr<LayerRenderer> LinesLayerSpec::make_renderer(const VulkanDevice& gpu,
                                                             Program*) const {
    return std::make_unique<LinesLayerRenderer>(gpu, *this);
}

} // namespace
} // namespace transom::present

std::shared_ptr<const transom::present::LayerSpec> transom::detail::make_spec(const Lines& lines) {
    return base::make_owned<present::LinesLayerSpec>(lines);
}
