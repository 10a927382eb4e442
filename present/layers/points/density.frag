#version 460
#extension GL_GOOGLE_include_directive : require
#include "density.glsl"

layout(location = 0) flat in vec2 range;
layout(location = 1) flat in ivec4 drawn_part;
layout(location = 0) out vec4 colour;

// own[1].y: 1 where the layer has one colour, in place of the colormap.

void main() {
    Tally tally = tally_at(clamp(ivec2(gl_FragCoord.xy) - drawn_part.xy, ivec2(0), drawn_part.zw - 1));
    if (tally.count == 0) {
        discard;
    }
    float level = log(1.0 + tally.count) / log(1.0 + Scale(scale_address).densest);
    vec3 mean = vec3(tally.sums[0], tally.sums[1], tally.sums[2]) / (levels * tally.count);
    colour = vec4(tint_channels() > 0 ? level * mean : own[1].y > 0 ? level * solid_colour.rgb : colour_at(level), 1);
}
