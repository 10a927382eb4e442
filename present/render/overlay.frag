#version 460
#extension GL_GOOGLE_include_directive : require
#include "overlay.glsl"

layout(location = 0) in vec2 texel;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    // Glyphs are drawn texel for pixel, so they need no filter.
    uvec2 at = min(uvec2(max(texel, 0)), atlas_size - 1);
    uint index = at.y * atlas_size.x + at.x;
    color = vec4(tint.rgb, tint.a * unpackUnorm4x8(atlas.words[index / 4])[index % 4]);
}
