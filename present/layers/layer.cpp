#include "present/layers/layer.hpp"

#include <fmt/format.h>

namespace transom::present {

LayerSpec::LayerSpec(const char* layer_kind, std::string label, int in_panel)
    : kind(layer_kind), name(std::move(label)), panel(in_panel) {
    if (panel < 0 || panel >= most_panels) {
        throw error(fmt::format("its panel is {}; give one from 0 to {}", panel, most_panels - 1));
    }
}

Error LayerSpec::error(std::string_view what) const {
    return Error{fmt::format("{} \"{}\": {}", kind, name, what)};
}

} // namespace transom::present
