// Two triangles over all that has been splatted. It passes on what each pixel needs of the uniform
// block, since a CPU driver would read the block again for every eight pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "../common/data.glsl"
#include "../common/splats.glsl"

layout(location = 0) flat out ivec4 part;
layout(location = 1, component = 0) flat out uvec2 color_address;
layout(location = 1, component = 2) flat out uvec2 stride_and_count;
layout(location = 2, component = 0) flat out uint epoch;
layout(location = 2, component = 1) flat out uint layer_bits;

void main() {
    part = splatted_part();
    color_address = draw.colors.first_two.xy;
    stride_and_count = uvec2(draw.colors.stride, draw.colors.count);
    epoch = draw.splatting.epoch;
    layer_bits = draw.layer_bits;
    gl_Position = cover_corner(gl_VertexIndex);
}
