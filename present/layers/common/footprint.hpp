// How a box in the world, or a volume's voxels, lie on the screen.
#pragma once

#include "present/layers/common/local_frame.hpp"
#include "present/layers/draw_context.hpp"

namespace transom::present {

/// The part of the scissor that a box can show in.
VkRect2D part_covered(const DrawContext& context, const LocalFrame& local, const Bounds& box);

/// The rays that a pixel needs along x and y for each voxel to have one. In perspective the
/// farthest voxels may have a little less, as each also shapes the space up to its neighbours.
/// `voxel` is the size of one in grid units.
glm::ivec2 rays_per_pixel(const DrawContext& context, const LocalFrame& local,
                          const glm::dmat4& grid_to_local, glm::dvec3 cells, glm::dvec3 voxel);

} // namespace transom::present
