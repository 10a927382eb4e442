#include "points.glsl"

// A pixel of the scratch buffer: how many points fell into it, and their colours added up.
layout(buffer_reference, buffer_reference_align = 16) buffer Tally {
    uint count;
    uint sums[3];
};

// 64 levels a channel leave room for 67 million points in one pixel.
const float levels = 63;

Tally tally_at(ivec2 at) {
    return Tally(advance(draw.scratch_address, at.y * draw.scissor.z + at.x, 16));
}
