// Three triangles for each arrow, flat on the screen: two for the shaft and one for the head.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/colours.glsl"

layout(location = 0) flat out vec4 tint;

// own[0]: the grid's low corner, and the length of a vector of 1, or else minus the longest's.
// own[1]: a cell's size, and a shaft's width in pixels.
// own[2]: the first cell that has an arrow, and the cells from one to the next, as bits.
// own[3].xy: the arrows along x and y, as bits.

void main() {
    uint arrow = uint(gl_VertexIndex) / 9;
    uint which = uint(gl_VertexIndex) % 9;
    uvec4 thinning = floatBitsToUint(own[2]);
    uvec2 counts = floatBitsToUint(own[3].xy);
    bool on_grid = components_in(place_format) == 0;
    uvec3 cell = thinning.xyz + thinning.w * uvec3(arrow % counts.x, arrow / counts.x % counts.y, arrow / counts.x / counts.y);
    uint index = (cell.z * grid.y + cell.y) * grid.x + cell.x;
    if (!on_grid) {
        // Every so many would line up where the positions lie on a lattice, so it is one of each run.
        uint noise = (arrow ^ arrow >> 7) * 0x9e3779b1u;
        noise = (noise ^ noise >> 15) * 0x85ebca6bu;
        index += (noise ^ noise >> 13) % clamp(places.count - index, 1, thinning.w);
    }

    uint longest = Scale(scale_address).longest;
    vec3 vector = read(extras, extra_format, index).xyz;
    vector = own[0].w > 0 ? vector * own[0].w : vector / max(longest == 0 ? 0 : value_of(longest), 1e-37) * -own[0].w;
    vec3 tail = on_grid ? own[0].xyz + (cell + 0.5) * own[1].xyz - vector / 2 : place_of(index);
    vec4 a = view_projection * vec4(tail, 1);
    vec4 b = view_projection * vec4(tail + vector, 1);
    vec2 start = a.xy / a.w * viewport.zw / 2;
    vec2 run = b.xy / b.w * viewport.zw / 2 - start;
    float span = length(run);
    bool is_drawn = index < extras.count && (on_grid || index < places.count) && all_finite(tail) && all_finite(vector) && min(a.z, b.z) >= 0 && span > 1e-3;

    // A short arrow is all in proportion.
    float width = max(min(own[1].w, span / 6), 1);
    float head = min(4.5 * width, 0.6 * span);
    float along = which == 8 ? span : which >= 6 || (0x32u >> which & 1u) != 0 ? span - head : 0;
    float across = which == 8 ? 0 : ((0xacu >> which & 1u) != 0 ? 1 : -1) * (which >= 6 ? max(0.42 * head, width / 2) : width / 2);
    vec2 pixel = start + (along * run + across * vec2(-run.y, run.x)) / span;
    tint = picking ? index_as_colour(index) : vec4(colour_of(find_range(), index), 1);
    gl_Position = is_drawn ? vec4(2 * pixel / viewport.zw, mix(a.z / a.w, b.z / b.w, along / span), 1) : vec4(2, 2, 2, 1);
}
