#pragma once

#include "present/layers/layer.hpp"

namespace transom::present {

/// An image with `positions` is drawn as a sheet of quads, so the Mesh layer defines this. `pixels`
/// has any channels last, or in its elements.
std::shared_ptr<const LayerSpec> make_curvilinear_spec(const Image& image, const View& pixels);

} // namespace transom::present
