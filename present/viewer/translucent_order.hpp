// Which translucent layers are mixed with each other, and in which order they are drawn. It is
// plain logic.
#pragma once

#include "present/layers/layer.hpp"

#include <vector>

namespace transom::present {

struct TranslucentLayer {
    /// Among the viewer's layers.
    std::size_t number;
    LayerSpec::Translucency kind;
    Bounds box;
    /// That of its range, which the blocks of one field share.
    std::string_view group = {};
};

/// Sorts one panel's layers into groups, from back to front. A group has the layers of one kind
/// whose boxes overlap, directly or through others. Blocks of one projection count as overlapping,
/// since a maximum is not blended in order.
std::vector<std::vector<std::size_t>> mixing_groups(const std::vector<TranslucentLayer>& layers,
                                                    const ViewMatrices& matrices);

} // namespace transom::present
