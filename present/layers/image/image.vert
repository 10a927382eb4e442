// One triangle over the viewport. It passes on what each pixel needs of the uniform block, since a
// CPU driver would read the block again for every eight pixels.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"

layout(location = 0) flat out vec4 start_and_span;
layout(location = 1, component = 0) flat out vec2 corner_sample;
layout(location = 1, component = 2) flat out vec2 samples_per_pixel;
layout(location = 2, component = 0) flat out uvec3 grid;
layout(location = 2, component = 3) flat out uint row_pitch;
layout(location = 3) flat out uvec4 first_addresses;
layout(location = 4) flat out uvec4 last_addresses;
layout(location = 5, component = 0) flat out uvec2 stride_and_count;
layout(location = 5, component = 2) flat out uint start_exponent;
layout(location = 6, component = 0) flat out vec2 panel_corner;
// The factor and the summand that turn an offset in the scale into a place in the palette.
layout(location = 6, component = 2) flat out vec2 to_palette;

void main() {
    ColorScale scale = find_scale();
    start_and_span = vec4(scale.start.parts, scale.span);
    start_exponent = uint(scale.start.exponent);
    to_palette = scale.span > 0 ? vec2(255 / scale.span, place_of_low_end) : vec2(1e30, 128);
    panel_corner = draw.viewport.xy;
    corner_sample = parameters.corner_sample;
    samples_per_pixel = parameters.samples_per_pixel;
    grid = draw.grid;
    row_pitch = draw.row_pitch;
    first_addresses = draw.colors.first_two;
    last_addresses = draw.colors.last_two;
    stride_and_count = uvec2(draw.colors.stride, draw.colors.count);
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
}
