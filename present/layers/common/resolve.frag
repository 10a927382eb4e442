// Shows what a compute shader has drawn into the scratch buffer: for each pixel of the window, a
// colour and then a depth, which has all its bits set where there is nothing.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "data.glsl"

layout(buffer_reference, buffer_reference_align = 8) readonly buffer Drawn {
    uvec2 both;
};

layout(location = 0) flat in vec2 range;
layout(location = 1) flat in ivec4 drawn_part;
layout(location = 0) out vec4 colour;

void main() {
    ivec2 at = clamp(ivec2(gl_FragCoord.xy) - drawn_part.xy, ivec2(0), drawn_part.zw - 1);
    int pixel = at.y * drawn_part.z + at.x;
    uvec2 drawn = (viewed & scratch_is_viewed) != 0 ? texelFetch(scratch_pairs, pixel).xy : Drawn(advance(scratch_address, pixel, 8)).both;
    if (drawn.y == ~0u) {
        discard;
    }
    colour = picking ? index_as_colour(drawn.x) : unpackUnorm4x8(drawn.x);
    gl_FragDepth = min(uintBitsToFloat(drawn.y), 1);
}
