// The triangles of cells, for triangles.glsl: those of the outer faces, and then those of the caps. A cap's
// has the centre as its first corner. Its other two lie on the edges from its record's first node.
#include "topology.glsl"
#include "../common/triangles.glsl"

const bool has_caps = (layer_flags & is_clipped) != 0;

Source positions;
Origin origin;
int exponent;
vec4 cut_plane;
uint outer_triangles;
uint cut_cells;

void begin_triangles() {
    positions = draw.positions;
    origin = draw.local_origin;
    exponent = draw.unit_exponent;
    cut_plane = parameters.cut_plane;
    outer_triangles = parameters.outer_triangles;
    cut_cells = parameters.cut_cells;
}

// For a cap, `extra` has the record of its centre. Both buffers have a record even if nothing is in them.
Face face_of(uint triangle) {
    uvec4 record = read_scratch(own_scratch, min(triangle, max(outer_triangles, 1) - 1), 4);
    uint traits = record.w >= has_diagonal ? 2 : 0;
    uint start = 0;
    if (has_caps) {
        uint among_caps = max(triangle, outer_triangles) - outer_triangles;
        start = cap_start(min(among_caps / triangles_of_a_cell, max(cut_cells, 1) - 1));
        record = mix(record, read_scratch(table_scratch, start + centre_records + among_caps % triangles_of_a_cell, 4), bvec4(triangle >= outer_triangles));
        traits = mix(traits, is_cap | 6, triangle >= outer_triangles);
    }
    Face face = plain_face(record.xyz, uvec3(start));
    face.traits = traits;
    face.ids = face.colors = (layer_flags & has_own_colors) != 0 ? uvec3(record.w & ~has_diagonal) : record.xyz;
    return face;
}

// A corner lies a share of the way between two nodes. The lesser comes first, so that all triangles that
// have the corner agree on it.
bool find_corner(Face face, uint which, out vec3 position, out uvec2 nodes, out float share) {
    nodes = uvec2(one_of(face.elements, which));
    share = 0;
    bool is_of_cap = has_caps && (face.traits & is_cap) != 0;
    nodes = mix(nodes, uvec2(min(nodes.x, face.elements.x), max(nodes.x, face.elements.x)), bvec2(is_of_cap));
    position = read_position(positions, origin, exponent, nodes.x);
    bool is_known = nodes.y < positions.count;
    if (has_caps) {
        vec3 other = read_position(positions, origin, exponent, nodes.y);
        uvec4 centre = read_scratch(table_scratch, face.extra.x, 4);
        share = crossing_between(cut_plane, position, other);
        precise vec3 between = position + (other - position) * share;
        position = mix(position, mix(between, uintBitsToFloat(centre.xyz), bvec3(which == 0)), bvec3(is_of_cap));
        is_known = is_known && (!is_of_cap || centre.w != 0);
    }
    return is_known && all_finite(position);
}

bool find_place(Face face, uint which, out vec3 position) {
    uvec2 nodes;
    float share;
    return find_corner(face, which, position, nodes, share);
}

Corner corner_of(Face face, uint which) {
    Corner corner = Corner(vec3(0), vec4(0), vec4(0), false);
    uvec2 nodes;
    float share;
    corner.is_known = find_corner(face, which, corner.position, nodes, share);
    bool is_of_cell = (layer_flags & has_own_colors) != 0;
    ColorScale scale = find_scale();
    corner.paint = paint_of(scale, is_of_cell ? face.colors.x : nodes.x);
    if (has_caps && !is_of_cell) {
        vec4 at_centre = uintBitsToFloat(read_scratch(table_scratch, face.extra.x + 1, 4));
        corner.paint = mix(mix(corner.paint, paint_of(scale, nodes.y), share), at_centre, bvec4(which == 0 && (face.traits & is_cap) != 0));
    }
    return corner;
}

vec3 normal_at(vec4 bend, vec3 flat_normal) {
    return flat_normal;
}

vec4 color_of_paint(vec4 paint, vec4 across, vec4 down) {
    return color_of_blend(paint);
}
