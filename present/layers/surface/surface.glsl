// A height field's triangles, for triangles.glsl: two for each cell. A corner's paint is its column,
// its row, and its height as a fraction of the range.
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/contours.glsl"
#define FLAT_GRID
#include "../common/grid.glsl"
#include "../common/triangles.glsl"

ColorScale heights_scale;
Source heights;
uvec2 grid_size;
vec3 low_corner;
vec3 distances;

void begin_triangles() {
    begin_grid();
    heights_scale = find_scale();
    heights = draw.colors;
    grid_size = draw.grid.xy;
    low_corner = parameters.origin;
    distances = parameters.spacing;
}

// `extra` has the cell's column and row, and which of its triangles this is.
Face face_of(uint triangle) {
    uint row = triangle / 2 / (grid_size.x - 1);
    uint column = triangle / 2 - row * (grid_size.x - 1);
    uint first = row * grid_size.x + column;
    return plain_face(first + uvec3(triangle % 2 * (grid_size.x + 1), 1, grid_size.x), uvec3(column, row, triangle % 2));
}

uvec2 cell_of(Face face, uint which) {
    return face.extra.xy + mix(uvec2(which == 1, which == 2), face.extra.zz, bvec2(which == 0));
}

// As a fraction of the range. False where there is none, as outside the grid.
bool find_height(uvec2 cell, out float height) {
    uint index = cell.y * grid_size.x + cell.x;
    float above = offsets_in(heights_scale.start, values_of(color_format, read(heights, color_format, index))).x;
    bool is_known = all(lessThan(cell, grid_size)) && index < heights.count && is_finite(above);
    height = mix(0.5, clamp(fraction_in(heights_scale, above), -4, 5), is_known);
    return is_known;
}

vec3 point_of(uvec2 cell, float height) {
    vec2 centre = is_stretched ? knots_at(ivec3(2 * cell + 1, 0)).xy : vec2(cell);
    return low_corner + vec3(centre.x, height, centre.y) * distances;
}

// In grid units, to the neighbours before and after along x, and along z.
vec4 gaps_round(uvec2 cell) {
    if (!is_stretched) {
        return vec4(1);
    }
    vec3 before = knots_at(ivec3(2 * cell, 1) - 1);
    vec3 own;
    vec3 after;
    knots_from(ivec3(2 * cell + 1, 0), own, after);
    return max(vec4(own.xy - before.xy, after.xy - own.xy).xzyw, 1e-20);
}

bool find_place(Face face, uint which, out vec3 position) {
    uvec2 cell = cell_of(face, which);
    float height;
    bool is_known = find_height(cell, height);
    position = point_of(cell, height);
    return is_known;
}

// No slope is as steep, so this one is never blended in.
const float no_slope = 1e18;

// `bend` has the slopes from the corner to its neighbours: before and after it along x, and along z.
Corner corner_of(Face face, uint which) {
    uvec2 cell = cell_of(face, which);
    vec4 around = vec4(0);
    bvec4 are_known = bvec4(false);
    float height = 0;
    bool is_known = false;
    // The corner itself comes last.
    for (int side = (variant & is_smooth) != 0 ? 0 : 4; side < 5; ++side) {
        around = vec4(around.yzw, height);
        are_known = bvec4(are_known.yzw, is_known);
        is_known = find_height(cell + uvec2(int(side == 1) - int(side == 0), int(side == 3) - int(side == 2)), height);
    }
    vec4 slopes = clamp((around - height) * vec4(-1, 1, -1, 1) * (distances.y / distances.xxzz) / gaps_round(cell), -1e9, 1e9);
    return Corner(point_of(cell, height), vec4(cell, height, 0), mix(vec4(no_slope), slopes, are_known), is_known);
}

// Along each axis it takes the mean of those slopes that make no crease with the triangle.
vec3 normal_at(vec4 bend, vec3 flat_normal) {
    vec2 own = clamp(-flat_normal.xz * sign(flat_normal.y) / max(abs(flat_normal.y), 1e-9), -1e9, 1e9);
    vec4 shared_part = 1 + own.yyxx * own.yyxx;
    vec4 cosines = (shared_part + bend * own.xxyy) * inversesqrt(shared_part + bend * bend) * inversesqrt(1 + dot(own, own));
    vec4 weights = vec4(greaterThanEqual(cosines, vec4(parameters.crease_cosine))) * vec4(lessThan(bend, vec4(no_slope)));
    vec2 counts = weights.xz + weights.yw;
    vec2 slope = mix(own, (weights.xz * bend.xz + weights.yw * bend.yw) / max(counts, 1), greaterThan(counts, vec2(0)));
    return normalize(vec3(-slope.x, 1, -slope.y));
}

vec4 color_of_paint(vec4 paint, vec4 across, vec4 down) {
    vec4 usual = vec4(color_at(paint.z), 1);
#ifdef TRANSOM_COLORING
    usual = transom_recolor(vec4(value_at(heights_scale, paint.z), 0, 0, 0), paint.z, paint.xy / (grid_size - 1), usual);
#endif
    return vec4(with_contours(usual.rgb, paint.z, vec2(across.z, down.z)), 1);
}
