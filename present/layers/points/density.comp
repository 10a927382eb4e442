// Counts the points in each pixel of the scissor, adds up their colours, and finds the top count.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "density.glsl"

layout(local_size_x = 128) in;

void main() {
    ColorScale scale = find_scale();
    Projector projector = panel_projector();
    uint densest = 0;
    uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint index = gl_GlobalInvocationID.x; index < projector.positions.count; index += threads) {
        Point point;
        bool is_drawn = find_point(projector, index, point);
        ivec2 at = ivec2(floor(clamp(point.centre, -1, 1e6))) - draw.scissor.xy;
        if (is_drawn && all(lessThan(uvec2(at), uvec2(draw.scissor.zw)))) {
            Tally tally = tally_at(at);
            densest = max(densest, atomicAdd(tally.count, 1) + 1);
            if ((variant & keeps_index) != 0) {
                atomicMax(tally.last, index);
            }
            vec4 color = color_of(scale, index);
            for (int channel = 0; channel < 3 && color_channels() > 0; ++channel) {
                atomicAdd(tally.sums[channel], uint(color[channel] * color.a * levels + 0.5));
            }
        }
    }
    if (densest > StatsBuffer(draw.stats_address).stats.densest) {
        atomicMax(StatsBuffer(draw.stats_address).stats.densest, densest);
    }
}
