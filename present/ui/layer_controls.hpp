#pragma once

#include "present/layers/listed_layer.hpp"

namespace transom::present {

/// Shows the controls for the options that apply to a layer, inside an ImGui window. What the user
/// does goes into its `choices`.
void show_layer_controls(ListedLayer& layer, const Report& report);

} // namespace transom::present
