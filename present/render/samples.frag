// The mean of a pixel's samples.
#version 460
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 0, binding = 0) uniform texture2D samples[4];
layout(location = 0) out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    color = (texelFetch(samples[0], at, 0) + texelFetch(samples[1], at, 0) + texelFetch(samples[2], at, 0) + texelFetch(samples[3], at, 0)) / 4;
}
