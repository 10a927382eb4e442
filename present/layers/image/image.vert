// One triangle over the viewport. It passes on what each pixel needs of the block, since a CPU
// driver would read that again for every eight of them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/colours.glsl"

layout(location = 0) flat out vec4 range_and_corner;
layout(location = 1) flat out vec4 to_cells;
layout(location = 2) flat out uvec4 cells;
layout(location = 3) flat out uvec4 first_addresses;
layout(location = 4) flat out uvec4 last_addresses;
layout(location = 5) flat out uvec2 stride_and_count;

void main() {
    range_and_corner = vec4(find_range(), viewport.xy);
    to_cells = own[0];
    cells = grid;
    first_addresses = tints.first_two;
    last_addresses = tints.last_two;
    stride_and_count = uvec2(tints.stride, tints.count);
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
}
