// Copies the bits of the element that was picked to where the host can read them.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "colors.glsl"

layout(buffer_reference, buffer_reference_align = 8) buffer ProbeBuffer {
    Probe probe;
};

layout(push_constant) uniform Constants {
    ProbeBuffer result;
};

void main() {
    uint index = result.probe.index;
    // An element that was picked in an earlier frame may have gone.
    if (!picking && index >= max(draw.positions.count, max(draw.colors.count, draw.auxiliary.count))) {
        result.probe.index = ~0u;
    }
    for (uint component = 0; component < 4; ++component) {
        result.probe.bits[position_attribute][component] = index < draw.positions.count ? read_bits(draw.positions, position_format, index, component) : uvec2(0);
#ifdef FROM_TEXTURE
        result.probe.bits[color_attribute][component] = uvec2(read_color(draw.colors, min(index, draw.colors.count - 1)).lower[component], 0);
#else
        result.probe.bits[color_attribute][component] = index < draw.colors.count ? read_bits(draw.colors, color_format, index, component) : uvec2(0);
#endif
        result.probe.bits[auxiliary_attribute][component] = index < draw.auxiliary.count ? read_bits(draw.auxiliary, auxiliary_format, index, component) : uvec2(0);
    }
}
