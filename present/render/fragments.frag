// Puts the translucent fragments' sum over the picture.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "fragments.glsl"

// As in fragment_buffer.cpp.
layout(push_constant) uniform Constants {
    uvec2 address;
    uvec2 size;
    // What the light and the alpha are multiplied by.
    vec2 factors;
};

layout(location = 0) out vec4 color;

void main() {
    uvec2 at = min(uvec2(gl_FragCoord.xy), size - 1);
    uvec2 bytes;
    uint carry;
    umulExtended(at.y * size.x + at.x, 4 * fragments_words, bytes.y, bytes.x);
    uint low = uaddCarry(address.x, bytes.x, carry);
    Fragments pixel = Fragments(uvec2(low, address.y + bytes.y + carry));
    uint thickness = pixel.thickness;
    if (thickness == 0) {
        discard;
    }
    vec3 mean = vec3(pixel.sums[0], pixel.sums[1], pixel.sums[2]) / max(float(pixel.sums[3]), 1);
    color = vec4(mean * factors.x, factors.y) * (1 - clearness_of(thickness));
}
