// Draws an image that has a place in the world, which field.cpp describes. Each pixel finds where its ray
// meets the grid, and takes each axis in one of three ways:
//
// - Where cells are at least a pixel wide, it takes the one that it lies in.
// - Where nodes are that far apart, it interpolates between two.
// - Elsewhere it takes the mean of all values that it covers, each by its area.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/contours.glsl"
#define FLAT_GRID
#include "../common/grid.glsl"
#include "image.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

ColorScale scale;
Source values_source;
ivec3 counts;

uint index_at(ivec2 cell) {
    uvec2 inside = uvec2(clamp(cell, ivec2(0), counts.xy - 1));
    return inside.y * counts.x + inside.x;
}

// The edges of the cells at both ends of a run: where the first starts and ends, and the last.
void edges_of(ivec2 first, ivec2 last, out vec4 starts, out vec4 ends) {
    vec3 low;
    vec3 high;
    knots_from(ivec3(2 * first, 0), low, high);
    starts.xy = low.xy;
    ends.xy = high.xy;
    knots_from(ivec3(2 * last, 0), low, high);
    starts.zw = low.xy;
    ends.zw = high.xy;
}

// Lines run on to the edge of the outer cells. `between` and `share` are those of `between_centres`,
// and `spread` is of the fractions under the pixel.
vec3 with_lines(vec3 usual, ivec2 between, vec2 share, mat2 per_pixel, vec2 spread) {
    vec4 corners = vec4(0);
    bool is_known = true;
    for (int corner = 0; corner < 4; ++corner) {
        vec4 paint = paint_of_value(scale, values_of(stored_format, read_color(values_source, index_at(between + ivec2(corner % 2, corner / 2)))));
        corners = vec4(corners.yzw, paint.x);
        is_known = is_known && paint.y > 0;
    }
    vec2 columns = mix(corners.xy, corners.zw, share.y);
    vec2 rows = mix(corners.xz, corners.yw, share.x);
    float fraction = mix(columns.x, columns.y, share.x);
    float slope = length(vec2(columns.y - columns.x, rows.y - rows.x) * per_pixel);
    float level = nearest_level(fraction);
    // A front that is narrower than the pixel has no slope at the pixel's centre.
    float crossed = nearest_level((spread.x + spread.y) / 2);
    bool is_front = spread.y - spread.x > 3 * slope && spread.x < crossed && crossed <= spread.y;
    return inked(usual, mix(level, crossed, is_front), mix(mix(0, contour_coverage(fraction, level, slope), is_known), 1, is_front));
}

void main() {
    begin_grid();
    scale = find_scale();
    values_source = draw.colors;
    counts = ivec3(draw.grid);
    mat3 to_grid = mat3(parameters.pixel_to_grid);
    vec3 ray = to_grid * vec3(gl_FragCoord.xy - draw.viewport.xy - draw.viewport.zw / 2, 1);
    vec2 place = ray.xy / ray.z;
    // A column for each of the screen's axes.
    mat2 per_pixel = mat2(to_grid[0].xy - place * to_grid[0].z, to_grid[1].xy - place * to_grid[1].z) / ray.z;
    vec2 reach = sqrt(per_pixel[0] * per_pixel[0] + per_pixel[1] * per_pixel[1]) / 2;
    vec4 clip = draw.grid_to_clip * vec4(place, 0, 1);
    float depth = clip.z / clip.w;
    vec2 from_start = place - knots.start.xy;
    vec4 margins = vec4(from_start, counts.xy - from_start);
    // Blocks overlap by a little, so that rounding leaves no pixel between them. A rank's part also draws
    // the pixels that it only reaches into.
    vec4 inner_sides = (variant & is_part) != 0 ? parameters.inner_sides : vec4(0);
    bool is_inside = all(greaterThanEqual(margins, -max(inner_sides, 0.02) * reach.xyxy)) && clip.w > 0 &&
                     ((pass_flags & pass_has_depth) == 0 || (depth >= 0 && depth <= 1));
    ivec3 knot = knots_before(vec3(place, 0), counts);
    ivec2 owner = knot.xy / 2;
    if (!is_inside || index_at(owner) >= values_source.count) {
        discard;
    }

    ivec2 first = knots_before(vec3(place - reach, 0), counts).xy / 2;
    ivec2 last = max(knots_before(vec3(place + reach, 0), counts).xy / 2, first);
    vec4 starts;
    vec4 ends;
    edges_of(first, last, starts, ends);
    bvec2 on_nodes = bvec2(variant & uvec2(has_nodes_across, has_nodes_down));
    // A node at the grid's end owns only half a step.
    vec2 narrowest = min(ends.xy - starts.xy, ends.zw - starts.zw) * mix(vec2(1), vec2(2), on_nodes);
    bvec2 is_mean = mix(lessThan(narrowest, 1.99 * reach), bvec2(true), greaterThan(last - first, ivec2(1)));
    vec3 share = vec3(0);
    vec3 gap = vec3(1);
    ivec2 between = ivec2(0);
    if (any(on_nodes) || (layer_flags & has_contours) != 0) {
        between = between_centres(vec3(place, 0), knot, counts, share, gap).xy;
    }
    first = mix(mix(owner, between, on_nodes), first, is_mean);
    last = mix(mix(owner, between + 1, on_nodes), last, is_mean);

    vec2 taken = last - first + 1;
    ivec2 leap = ivec2((taken - 0.5) / max(floor(most_along_a_side * most_along_a_side / taken.yx), most_along_a_side)) + 1;
#ifdef TRANSOM_COLORING
    bool blends_values = false;
#else
    bool blends_values = mixes_values() || (paints_values() && !any(is_mean));
#endif
    vec4 sum = vec4(0);
    float area = 0;
    vec2 spread = vec2(1e30, -1e30);
    for (ivec2 at = first; at.y <= last.y; at = mix(at + ivec2(leap.x, 0), ivec2(first.x, at.y + leap.y), bvec2(at.x + leap.x > last.x))) {
        vec2 covered = min(knots_at(ivec3(2 * min(at + leap, last + 1), 0)).xy, place + reach) - max(knots_at(ivec3(2 * at, 0)).xy, place - reach);
        vec2 weights = mix(mix(vec2(1), clamp(mix(share.xy, 1 - share.xy, equal(at, first)), 0, 1), on_nodes), max(covered / reach, 1e-9), is_mean);
        Bits cell = read_color(values_source, index_at(at));
        vec4 paint = paint_of_value(scale, values_of(stored_format, cell));
        spread = mix(spread, vec2(min(spread.x, paint.x), max(spread.y, paint.x)), bvec2(paint.y > 0 && all(mix(equal(at, owner), bvec2(true), is_mean))));
        // In a mean, values past the range count as its ends.
        paint.x = mix(paint.x, clamp(paint.x, 0, 1), any(is_mean));
        float weight = mix(0, weights.x * weights.y, index_at(at) < values_source.count);
        sum += weight * mix(term_of(scale, cell, (at + 0.5) / counts.xy), paint, bvec4(blends_values));
        area += weight;
    }
    sum /= max(area, 1e-30);
    vec4 own = color_of_mean(sum);
    if (blends_values) {
        own = color_of_blend(vec4(toned(vec4(sum.x / max(sum.y, 1e-20))).x * sum.y, sum.yzw));
    }
    if ((layer_flags & has_contours) != 0) {
        own.rgb = with_lines(own.rgb, between, share.xy, mat2(per_pixel[0] / gap.xy, per_pixel[1] / gap.xy), mix(vec2(0), spread, bvec2(any(is_mean))));
    }
    color = own;
    if ((variant & is_part) != 0) {
        vec4 outside = inner_sides * mix(vec4(lessThan(margins, -0.02 * reach.xyxy)), max(0.5 - margins / (2 * reach.xyxy), 0), is_mean.xyxy);
        vec2 shares = max(1 - outside.xy - outside.zw, 0);
        color.a = shares.x * shares.y;
    }
    mat4 to_seen = draw.view * draw.clip_to_local;
    vec4 seen = to_seen * clip;
    gl_FragDepth = behind_strokes(clamp(depth, 0, 1), seen.xyz / seen.w, parameters.pixel_to_grid[3].xyz);
    if ((pass_flags & pass_has_ids) != 0) {
        id = element_id(index_at(owner), depth);
    }
}
