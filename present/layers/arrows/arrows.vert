// Three triangles for each arrow, flat on the screen: two for the shaft and one for the head.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"

layout(location = 0) flat out vec4 vertex_color;

void main() {
    uint arrow = uint(gl_VertexIndex) / 9;
    uint which = uint(gl_VertexIndex) % 9;
    uvec2 counts = parameters.counts;
    bool on_grid = position_format.components == 0;
    uvec3 cell = parameters.first_cell + parameters.cell_step * uvec3(arrow % counts.x, arrow / counts.x % counts.y, arrow / counts.x / counts.y);
    uint index = (cell.z * draw.grid.y + cell.y) * draw.grid.x + cell.x;
    if (!on_grid) {
        // Taking every nth vector would draw stripes where the positions lie on a lattice, so a hash
        // picks one from each run of n.
        uint noise = (arrow ^ arrow >> 7) * 0x9e3779b1u;
        noise = (noise ^ noise >> 15) * 0x85ebca6bu;
        index += (noise ^ noise >> 13) % clamp(draw.positions.count - index, 1, parameters.cell_step);
    }

    Numbers given = split(auxiliary_format.scalar, read_three(draw.auxiliary, auxiliary_format, index));
    Split longest = split_of_key(f64, StatsBuffer(draw.stats_address).stats.extremes[draw.measuring.shows_strays != 0 ? longest_inside : longest_vector]);
    bool is_fitted = parameters.unit_length == 0;
    vec3 vector = relative(given, at_zero, is_fitted ? longest.exponent : parameters.vector_exponent).xyz;
    bool is_known = all_finite(vector);
    vector *= is_fitted ? parameters.longest_length / max(mantissas_of(numbers_of(longest)).x, 1) : parameters.unit_length;
    vec3 tail = on_grid ? parameters.origin + (cell + 0.5) * parameters.cell_size - vector / 2 : read_position(index);
    vec4 a = draw.view_projection * vec4(tail, 1);
    vec4 b = draw.view_projection * vec4(tail + vector, 1);
    vec2 start = a.xy / a.w * draw.viewport.zw / 2;
    vec2 run = b.xy / b.w * draw.viewport.zw / 2 - start;
    float span = length(run);
    bool is_drawn = index < draw.auxiliary.count && (on_grid || index < draw.positions.count) && all_finite(tail) && is_known && min(a.z, b.z) >= 0 && span > 1e-3;

    // A short arrow has a narrower shaft and a smaller head.
    float width = max(min(parameters.shaft_width, span / 6), 1);
    float head = min(4.5 * width, 0.6 * span);
    float along = which == 8 ? span : which >= 6 || (0x32u >> which & 1u) != 0 ? span - head : 0;
    float across = which == 8 ? 0 : ((0xacu >> which & 1u) != 0 ? 1 : -1) * (which >= 6 ? max(0.42 * head, width / 2) : width / 2);
    vec2 pixel = start + (along * run + across * vec2(-run.y, run.x)) / span;
    vertex_color = picking ? index_as_color(index) : vec4(color_of(find_scale(), index), 1);
    gl_Position = is_drawn ? vec4(2 * pixel / draw.viewport.zw, mix(a.z / a.w, b.z / b.w, along / span), 1) : vec4(2, 2, 2, 1);
}
