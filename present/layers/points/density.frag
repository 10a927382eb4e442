// Shows density.comp's counts, on a logarithmic scale up to the largest.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "density.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

void main() {
    Tally tally = tally_at(clamp(ivec2(gl_FragCoord.xy - draw.viewport.xy) - draw.scissor.xy, ivec2(0), draw.scissor.zw - 1));
    if (tally.count == 0) {
        discard;
    }
    float level = log(1.0 + tally.count) / log(1.0 + StatsBuffer(draw.stats_address).stats.densest);
    vec3 mean = vec3(tally.sums[0], tally.sums[1], tally.sums[2]) / (levels * tally.count);
    vec4 own = color_channels() > 0 ? level * vec4(mean, 1) : parameters.has_solid_color != 0 ? level * vec4(draw.solid_color.rgb, 1) : vec4(color_at(level), 1);
    color = own * vec4(1, 1, 1, parameters.covering) * draw.solid_color.a;
    if ((pass_flags & pass_has_ids) != 0) {
        Point point;
        find_point(panel_projector(), tally.last, point);
        id = element_id(tally.last, point.depth);
    }
}
