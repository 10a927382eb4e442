// Four triangles for each arrow, flat on the screen: two for the shaft, one for the head, and a
// second head for one that has been cut short.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "arrows.glsl"
#include "../common/grid.glsl"

layout(location = 0) flat out vec4 vertex_color;
layout(location = 1) flat out uvec2 vertex_id;

// The arrow in the local frame. `is_cut` says that it has no room for its true length.
vec3 arrow_of(Numbers given, out bool is_cut) {
    is_cut = false;
    if ((variant & is_fitted) == 0) {
        return relative(given, at_zero, parameters.vector_exponent).xyz * parameters.unit_length;
    }
    Split longest = longest_length();
    float octaves = StatsBuffer(draw.stats_address).stats.arrow_octaves;
    float size = log2_of(given) - log2_of(longest);
    is_cut = octaves < 0 && size > octaves + 0.01;
    octaves = mix(octaves, size, is_cut);
    float whole = floor(octaves);
    return relative(given, at_zero, longest.exponent + int(whole)).xyz * exp2(whole - octaves) * (parameters.longest_length / max(mantissas_of(numbers_of(longest)).x, 1));
}

void main() {
    uint arrow = uint(gl_VertexIndex) / 12;
    uint which = uint(gl_VertexIndex) % 12;
    uvec2 counts = parameters.counts;
    bool on_grid = position_format.components == 0;
    uvec3 cell = parameters.first_cell + parameters.cell_steps * uvec3(arrow % counts.x, arrow / counts.x % counts.y, arrow / counts.x / counts.y);
    vec3 centre = cell + 0.5;
    bool is_chosen = true;
    if (is_stretched) {
        // `cell` is then of a fine, even lattice. The value there has an arrow if no other of the lattice's
        // points that are taken is nearer to it.
        begin_grid();
        vec3 point = centre * parameters.lattice_size;
        cell = (variant & takes_all) != 0 ? cell : uvec3(knots_before(point, ivec3(draw.grid)) / 2);
        centre = knots_at(ivec3(2 * cell + 1));
        vec3 gaps = (centre - point) / (parameters.cell_steps * parameters.lattice_size);
        is_chosen = (variant & takes_all) != 0 || (all(greaterThanEqual(gaps, vec3(-0.5001))) && all(lessThanEqual(gaps, vec3(0.5001))));
    }
    uint index = (cell.z * draw.grid.y + cell.y) * draw.grid.x + cell.x;
    if (!on_grid) {
        // Taking every nth vector would draw stripes where the positions lie on a lattice, so a hash
        // picks one from each run of n.
        uvec3 steps = parameters.cell_steps;
        index = min(cell.x + scrambled(cell.x / steps.x) % clamp(steps.z - cell.x, 1, steps.x) - steps.y, draw.positions.count);
    }

    Numbers given = read_vector(index);
    bool is_cut;
    vec3 vector = arrow_of(given, is_cut);
    vector = (layer_flags & is_transformed) != 0 ? mat3(draw.placement) * vector : vector;
    vec3 position = placed(on_grid ? parameters.origin + centre * parameters.cell_size : read_position(index));
    vec3 tail = on_grid ? position - vector / 2 : position;
    vec4 a = draw.view_projection * vec4(tail, 1);
    vec4 b = draw.view_projection * vec4(tail + vector, 1);
    vec2 start = a.xy / a.w * draw.viewport.zw / 2;
    vec2 run = b.xy / b.w * draw.viewport.zw / 2 - start;
    float span = length(run);
    bool is_drawn = is_chosen && !is_cut_away(draw.clip_plane, position) && index < draw.auxiliary.count && (on_grid || index < draw.positions.count) && all_finite(tail) && all_finite(given.high.xyz) &&
                    a.z <= a.w && b.z <= b.w && span > 1e-3 && (which < 9 || is_cut);

    // A short arrow has a narrower shaft and a smaller head.
    float width = max(min(parameters.shaft_width, span / 6), 1);
    float head = min(4.5 * width, (is_cut ? 0.4 : 0.6) * span);
    float tip = which < 9 ? span : span - head;
    uint corner = which < 9 ? which : which - 3;
    float along = corner == 8 ? tip : corner >= 6 || (0x32u >> corner & 1u) != 0 ? tip - head : 0;
    float across = corner == 8 ? 0 : ((0xacu >> corner & 1u) != 0 ? 1 : -1) * (corner >= 6 ? max(0.42 * head, width / 2) : width / 2);
    vec2 pixel = start + (along * run + across * vec2(-run.y, run.x)) / span;
    float depth = mix(a.z / a.w, b.z / b.w, along / span);
    vertex_color = color_of(find_scale(), index);
    vertex_id = element_id(index, (a.z + b.z) / (a.w + b.w));
    // It stands out from a surface that it lies on by about its head's width.
    gl_Position = is_drawn ? vec4(2 * pixel / draw.viewport.zw, depth < 0 ? depth : nearer_by(depth, head), 1) : nowhere;
}
