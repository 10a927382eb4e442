// Chooses the length of vector that an arrow has room for. That is the longest, unless a few are so
// long that the rest would shrink to nothing. One work group judges that from a sample.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "arrows.glsl"

const uint threads = 128;
const uint samples = 512;
// Fewer vectors than this, not counting zeros, are all taken as they are.
const uint fewest = 16;

layout(local_size_x = threads) in;

shared float octaves[samples];

void main() {
    uint elements = draw.auxiliary.count;
    uint taken = min(elements, samples);
    uint stretch = elements / max(taken, 1);
    for (uint which = gl_LocalInvocationID.x; which < taken; which += threads) {
        float size = log2_of(read_vector(which * stretch + which * (elements % taken) / taken + scrambled(which) % stretch));
        octaves[which] = mix(offset_of_zero, size, is_finite(size));
    }
    if (gl_LocalInvocationID.x == 0) {
        StatsBuffer(draw.stats_address).stats.arrow_octaves = 0;
        StatsBuffer(draw.stats_address).stats.usual_octaves = no_octaves;
    }
    memoryBarrierBuffer();
    barrier();
    for (uint which = gl_LocalInvocationID.x; which < taken; which += threads) {
        float size = octaves[which];
        uint longer = 0;
        uint counted = 0;
        for (uint other = 0; other < taken; ++other) {
            float others = octaves[other];
            longer += uint(others > size || (others == size && other < which));
            counted += uint(others > offset_of_zero);
        }
        // This is the longest but for one in a hundred. It gets all the room if the very longest is
        // over 16 times as long, and none is cut short under 4 times. No jump lies between.
        // arrows.cpp does the same for all ranks together.
        if (counted >= fewest && longer == max(counted / 100, 1)) {
            StatsBuffer(draw.stats_address).stats.usual_octaves = size;
            float excess = log2_of(longest_length()) - size;
            StatsBuffer(draw.stats_address).stats.arrow_octaves = -clamp(2 * excess - 4, 0, max(excess, 0));
        }
    }
}
