#pragma once

#include "present/viewer/drawn_layer.hpp"

namespace transom::present {

/// Tells the renderer of each layer that is drawn where the leased frame puts it, and the blocks of
/// one field how far that reaches. One inquiry reads the numbers of all layers.
void place_layers(const VulkanDevice& gpu, std::span<DrawnLayer> layers, const vulkan::Lease& lease,
                  Inquiry& inquiry, const Commands& commands, Pipelines& pipelines);
/// The second half of that. With no lease it takes the blocks as they last were.
void join_blocks(std::span<DrawnLayer> layers, const vulkan::Lease* lease, const Commands& commands,
                 Pipelines& pipelines);

} // namespace transom::present
