// Copies the bits of the element that was picked to where the host can read them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "colours.glsl"

// `Probe` in block.hpp.
layout(buffer_reference, buffer_reference_align = 8) buffer Probe {
    uint index;
    float depth;
    uvec2 bits[3][4];
};

layout(push_constant) uniform Constants {
    Probe probe;
};

void main() {
    uint index = probe.index;
    // An element that was picked in an earlier frame may have gone.
    if (!picking && index >= max(places.count, max(tints.count, extras.count))) {
        probe.index = ~0u;
    }
    for (uint component = 0; component < 4; ++component) {
        probe.bits[0][component] = index < places.count ? read_bits(places, place_format, index, component) : uvec2(0);
#ifdef FROM_TEXTURE
        probe.bits[1][component] = uvec2(floatBitsToUint(read_tint(min(index, tints.count - 1))[component]), 0);
#else
        probe.bits[1][component] = index < tints.count ? read_bits(tints, tint_format, index, component) : uvec2(0);
#endif
        probe.bits[2][component] = index < extras.count ? read_bits(extras, extra_format, index, component) : uvec2(0);
    }
}
