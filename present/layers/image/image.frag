// Finds the cell under each pixel and colours it. A pixel that covers several takes the mean of its
// samples, each by the area that it covers. image.vert says what the inputs are copies of.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "image.glsl"

layout(location = 0) flat in vec4 start_and_span;
layout(location = 1, component = 0) flat in vec2 corner_sample;
layout(location = 1, component = 2) flat in vec2 samples_per_pixel;
layout(location = 2, component = 0) flat in uvec3 grid;
layout(location = 2, component = 3) flat in uint row_pitch;
layout(location = 3) flat in uvec4 first_addresses;
layout(location = 4) flat in uvec4 last_addresses;
layout(location = 5, component = 0) flat in uvec2 stride_and_count;
layout(location = 5, component = 2) flat in uint start_exponent;
layout(location = 6, component = 0) flat in vec2 panel_corner;
layout(location = 6, component = 2) flat in vec2 to_palette;
layout(location = 0) out vec4 color;
#ifdef WITH_DEPTH
layout(location = 1) out uvec2 id;
#endif

ColorScale scale;
// In a batch: the first cell and the first tile of the pixel's picture.
uint first_index = 0;
uint first_tile = 0;

uvec2 cell_at(vec2 sample_place) {
    vec2 place = (variant & is_filtered) != 0 ? parameters.first_cell + sample_place * parameters.sample_size : sample_place;
    return min(uvec2(ivec2(clamp(place, 0, 1e9))), grid.xy - 1);
}

Bits read_cell(uvec2 at) {
#ifdef FROM_TEXTURE
    int level = parameters.mip_level;
    return read_texel(min(draw.texture_origin + ivec2(at) >> level, textureSize(texels, level) - 1), level);
#else
    Source source = Source(first_addresses, last_addresses, stride_and_count.x, stride_and_count.y, draw.colors.skipped, 0, draw.colors.extents, draw.colors.strides);
    return read(source, color_format, first_index + at.y * row_pitch + at.x);
#endif
}

vec4 term_of_sample(uvec2 at, uvec2 first_cell, uvec2 sample_size, uint samples_in_row) {
#ifndef TRANSOM_COLORING
    if ((variant & has_tiles) != 0) {
        uint tile = first_tile + at.y * samples_in_row + at.x;
        return (variant & tiles_have_values) != 0 ? unpacked_values(scale, read_scratch(own_scratch, tile, 4)) : unpacked_term(read_scratch(own_scratch, tile, 2).xy);
    }
#endif
    uvec2 cell = min(first_cell + at * sample_size, grid.xy - 1);
    bool is_live = (variant & has_gaps) == 0 || first_index + cell.y * row_pitch + cell.x < stride_and_count.y;
    return mix(vec4(0), term_of(scale, read_cell(cell), (cell + 0.5) / grid.xy), bvec4(is_live));
}

// A coloring has no tiles, so a pixel can have more samples than it may take. It then takes one of each
// few at random, since a regular leap would turn stripes into one colour.
ivec2 within_leap(ivec2 at, ivec2 leap) {
#ifdef TRANSOM_COLORING
    uint hash = uint(at.x) * 0x9e3779b1u + uint(at.y) * 0x85ebca6bu;
    hash = (hash ^ hash >> 15) * 0x7feb352du;
    return ivec2(uvec2(hash >> 20, hash >> 8 & 0xfffu) * uvec2(leap) >> 12);
#else
    return ivec2(0);
#endif
}

// Along an axis that is not shrunk, the pixel takes the nearest cell.
vec4 mean_around(vec2 centre) {
    uvec2 first_cell = uvec2(parameters.first_cell);
    uvec2 sample_size = parameters.sample_size;
    uvec2 samples = parameters.samples;
    vec2 end = min(vec2(samples), vec2(grid.xy - first_cell) / sample_size);
    vec2 reach = abs(samples_per_pixel) / 2;
    bvec2 is_shrunk = greaterThan(reach * sample_size, vec2(0.5));
    vec2 low = clamp(mix(floor(centre), centre - reach, is_shrunk), vec2(max(-parameters.first_cell, 0)) / sample_size, end - 0.01);
    vec2 high = clamp(mix(floor(centre) + 1, centre + reach, is_shrunk), low + 0.01, end);
    ivec2 first = ivec2(low + 1e-3);
    ivec2 last = clamp(ivec2(ceil(high - 1e-3)) - 1, first, ivec2(samples) - 1);
    vec2 counts = last - first + 1;
    vec2 allowed = max(floor(most_along_a_side * most_along_a_side / counts.yx), most_along_a_side);
    ivec2 leap = ivec2((counts - 0.5) / allowed) + 1;
    vec4 sum = vec4(0);
    float area = 0;
    // In a do-while, lavapipe 22 loses the last load by address of a pixel that ends before its neighbours.
    for (ivec2 at = first; at.y <= last.y;) {
        vec2 covered = min(vec2(at + leap), high) - max(vec2(at), low);
        sum += covered.x * covered.y * term_of_sample(uvec2(min(at + within_leap(at, leap), last)), first_cell, sample_size, samples.x);
        area += covered.x * covered.y;
        at = mix(at + ivec2(leap.x, 0), ivec2(first.x, at.y + leap.y), bvec2(at.x + leap.x > last.x));
    }
    return sum / area;
}

// The share of the pixel that lies inside the grid, along the axes that are shrunk.
float coverage_at(vec2 centre) {
    vec2 side = abs(samples_per_pixel) * parameters.sample_size;
    vec2 place = parameters.first_cell + centre * parameters.sample_size;
    vec2 outside = max(0.5 - place / side, 0) + max(0.5 - (grid.xy - place) / side, 0);
    vec2 shares = mix(vec2(1), max(1 - outside, 0), greaterThan(side, vec2(1)));
    return shares.x * shares.y;
}

// As `color_of_cell`. A CPU driver's time goes by the longest chain of operations, so the commonest
// case has a short one.
vec4 color_of_whole(uvec2 at) {
    Bits cell = read_cell(at);
    if (!mixes_values() || (variant & has_curve) != 0) {
        return color_of_cell(scale, cell, (at + 0.5) / grid.xy);
    }
    Numbers values = values_of(stored_format, cell);
    float place = fma(offsets_in(scale.start, values).x, to_palette.x, to_palette.y);
    return with_mark(vec4(palette_entry_at(place).rgb, 1), tally_of(value_scalar(), values.high));
}

// Makes `centre` count from the corner of its picture. False if it lies in none.
bool enter_picture(inout vec2 centre) {
    vec2 pitch = draw.picture_pitch / parameters.sample_size;
    uvec2 among = uvec2(max(centre / pitch, 0));
    centre -= among * pitch;
    uint picture = among.y * draw.picture_columns + among.x;
    first_index = min(picture, grid.z - 1) * grid.y * row_pitch;
    first_tile = min(picture, grid.z - 1) * parameters.samples.x * parameters.samples.y;
    return among.x < draw.picture_columns && picture < grid.z && all(lessThan(centre * parameters.sample_size, vec2(grid.xy)));
}

void main() {
    scale = ColorScale(Split(start_and_span.xyz, int(start_exponent)), start_and_span.w);
    vec2 centre = fma(gl_FragCoord.xy - panel_corner, samples_per_pixel, corner_sample);
    if ((variant & is_batch) != 0 && !enter_picture(centre)) {
        discard;
    }
    uvec2 at = cell_at(centre);
    uint index = first_index + at.y * row_pitch + at.x;
    if ((variant & has_gaps) != 0 && index >= stride_and_count.y) {
        discard;
    }
    color = (variant & is_filtered) != 0 ? color_of_mean(mean_around(centre)) : color_of_whole(at);
    color.a = (variant & is_part) != 0 ? coverage_at(centre) : color.a;
#ifdef WITH_DEPTH
    float away = abs(read_length(index));
    float depth = away > 0 && is_finite(away) ? clamp(depth_at(-away), 0, 1) : 0;
    gl_FragDepth = depth;
    id = element_id(index, depth);
#endif
}
