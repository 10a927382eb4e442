// Counts the segments or faces that have an index out of range.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "colors.glsl"

layout(local_size_x = measuring_threads) in;
#include "teams.glsl"

void main() {
    Source indices = draw.indices;
    uint vertices = draw.positions.count;
    uint count = 0;
    uint first = 0;
    uvec2 share = my_share(indices.count, 1);
    for (uint element = share.x; element < share.y; element += team_size()) {
        bool is_out = any(greaterThanEqual(read_indices(indices, index_format, element), uvec4(vertices)));
        count += uint(is_out);
        first = max(first, mix(0u, ~element, is_out));
    }
    if (count > 0) {
        atomicAdd(StatsBuffer(draw.stats_address).stats.left_out[0], count);
        atomicMax(StatsBuffer(draw.stats_address).stats.left_out[1], first);
    }
}
