// A shrunk image is drawn from tiles: means of its cells, each about as large as a pixel or a
// little smaller. One compute pass makes them from each new frame, and panning and zooming reuse
// them. This is the plain logic of which tiles to make.
#pragma once

#include <glm/vec2.hpp>

namespace transom::present {

/// All in cells, but for `count`.
struct Tiling {
    glm::uvec2 size;
    /// Below zero where the first tile begins in another rank's part.
    glm::ivec2 first;
    glm::uvec2 count;

    bool operator==(const Tiling&) const = default;
};

/// What a panel shows of an image, in cells.
struct ImageView {
    glm::uvec2 cells;
    glm::dvec2 per_pixel;
    /// The panel's corners, which may lie outside the image.
    glm::dvec2 low;
    glm::dvec2 high;
    /// How many cells of other ranks lie before it. Tiles are counted from the whole's corner.
    glm::dvec2 before = {};
};

/// Tiles of one cell mean that the image is drawn from its cells. The tiles reach a little past the
/// panel, for panning.
Tiling tiling_for(const ImageView& view);
/// Whether tiles that were made for another view will do.
bool serves(const Tiling& tiling, const ImageView& view);

} // namespace transom::present
