#version 460
#extension GL_GOOGLE_include_directive : require
#include "density.glsl"

layout(local_size_x = 128) in;

void main() {
    vec2 range = find_range();
    uint densest = 0;
    uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint index = gl_GlobalInvocationID.x; index < floatBitsToUint(own[0].z); index += threads) {
        Point point;
        bool is_drawn = find_point(lens_of_panel(), place_of(index), index, point);
        ivec2 at = ivec2(floor(clamp(point.centre, -1, 1e6))) - window.xy;
        if (is_drawn && all(lessThan(uvec2(at), uvec2(window.zw)))) {
            Tally tally = tally_at(at);
            densest = max(densest, atomicAdd(tally.count, 1) + 1);
            for (int channel = 0; channel < 3 && tint_channels() > 0; ++channel) {
                atomicAdd(tally.sums[channel], uint(colour_of(range, index)[channel] * levels + 0.5));
            }
        }
    }
    if (densest > Scale(scale_address).densest) {
        atomicMax(Scale(scale_address).densest, densest);
    }
}
