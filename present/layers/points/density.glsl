#include "points.glsl"

// A pixel of the scratch buffer: how many points fell into it, their colours added up, and with
// `keeps_index` the last of them.
layout(buffer_reference, buffer_reference_align = 4) buffer Tally {
    uint count;
    uint sums[3];
    uint last;
};

// 64 levels a channel leave room for 67 million points in one pixel.
const float levels = 63;

Tally tally_at(ivec2 at) {
    return Tally(scratch_address(own_scratch, at.y * draw.scissor.z + at.x, tally_words));
}
