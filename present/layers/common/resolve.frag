// Shows what a compute shader has drawn into the scratch buffer: for each pixel of the scissor, a
// colour and then a depth, which has all its bits set where there is nothing.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "data.glsl"

layout(buffer_reference, buffer_reference_align = 8) readonly buffer Drawn {
    uvec2 both;
};

layout(location = 0) flat in ivec4 drawn_part;
layout(location = 0) out vec4 color;

void main() {
    ivec2 at = clamp(ivec2(gl_FragCoord.xy) - drawn_part.xy, ivec2(0), drawn_part.zw - 1);
    int pixel = at.y * drawn_part.z + at.x;
    uvec2 drawn = (view_flags & scratch_has_view) != 0 ? texelFetch(scratch_pairs, pixel).xy : Drawn(advance(draw.scratch_address, pixel, 8)).both;
    if (drawn.y == ~0u) {
        discard;
    }
    color = picking ? index_as_color(drawn.x) : unpackUnorm4x8(drawn.x);
    gl_FragDepth = min(uintBitsToFloat(drawn.y), 1);
}
