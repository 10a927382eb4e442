// A pipeline that draws a height field from above, one coloured tile for each height.
#pragma once

#include "examples/embed/canvas.hpp"

namespace embed {

class Tiles {
public:
    explicit Tiles(const Device& device);

    /// Fills the canvas from `heights`, a vertex buffer of `grid` rows of `grid` floats.
    void draw(VkCommandBuffer commands, const Canvas& canvas, VkBuffer heights, int grid) const;

private:
    Owned<VkPipelineLayout> layout_;
    Owned<VkPipeline> pipeline_;
};

} // namespace embed
