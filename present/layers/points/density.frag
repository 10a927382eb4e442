// Shows density.comp's counts, on a logarithmic scale up to the largest.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "density.glsl"

layout(location = 0) flat in ivec4 drawn_part;
layout(location = 0) out vec4 color;

void main() {
    Tally tally = tally_at(clamp(ivec2(gl_FragCoord.xy) - drawn_part.xy, ivec2(0), drawn_part.zw - 1));
    if (tally.count == 0) {
        discard;
    }
    float level = log(1.0 + tally.count) / log(1.0 + StatsBuffer(draw.stats_address).stats.densest);
    vec3 mean = vec3(tally.sums[0], tally.sums[1], tally.sums[2]) / (levels * tally.count);
    color = vec4(color_channels() > 0 ? level * mean : parameters.has_solid_color != 0 ? level * draw.solid_color.rgb : color_at(level), 1);
}
