#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/colours.glsl"

layout(location = 0) flat in vec4 range_and_corner;
layout(location = 1) flat in vec4 to_cells;
layout(location = 2) flat in uvec4 cells;
layout(location = 3) flat in uvec4 first_addresses;
layout(location = 4) flat in uvec4 last_addresses;
layout(location = 5) flat in uvec2 stride_and_count;
layout(location = 0) out vec4 colour;

// own[0]: the cell at the panel's top left corner, and the cells from one pixel to the next.
// own[1]: the exposure's factor, 1 / gamma, the samples along each side of a pixel, the mip level.
// own[3].xy: where a texture's region starts.
const uint is_filtered = 1, has_curve = 2, by_reinhard = 4, by_aces = 8, has_gaps = 16;

vec3 toned(vec3 light) {
    if ((variant & has_curve) == 0) {
        return light;
    }
    light = clamp(light * own[1].x, 0, 1e9);
    if ((variant & by_reinhard) != 0) {
        light /= 1 + light;
    } else if ((variant & by_aces) != 0) {
        // Krzysztof Narkowicz's fit (CC0).
        light = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    }
    return pow(light, vec3(own[1].y));
}

uvec2 cell_at(vec2 pixel) {
    return min(uvec2(ivec2(clamp(to_cells.xy + pixel * to_cells.zw, 0, 1e9))), cells.xy - 1);
}

vec4 colour_of_cell(uvec2 at) {
    vec2 range = range_and_corner.xy;
#ifdef FROM_TEXTURE
    int level = int(own[1].w);
    vec4 cell = read_texel(min(ivec2(own[3].xy + at) >> level, textureSize(texels, level) - 1), level);
#else
    Source source = Source(first_addresses, last_addresses, stride_and_count.x, stride_and_count.y, tints.skipped, tints.extents, tints.strides);
    vec4 cell = read(source, tint_format, at.y * cells.w + at.x);
#endif
    float place = place_in(range, scalar_of(tint_format, cell));
    vec4 usual = tint_channels() == 1
        ? vec4(colour_at(toned(vec3(place)).x), 1)
        : clamp(vec4(toned(places_in(range, cell.rgb)), tint_channels() == 4 ? cell.a / full_scale() : 1), 0, 1);
#ifdef TRANSOM_COLORING
    usual = transom_recolour(cell, place, (at + 0.5) / cells.xy, usual);
#endif
    return has_nan(cell) ? vec4(nan_colour, 1) : usual;
}

void main() {
    vec2 pixel = gl_FragCoord.xy - range_and_corner.zw;
    uvec2 at = cell_at(pixel);
    if ((variant & has_gaps) != 0 && at.y * cells.w + at.x >= tints.count) {
        discard;
    }
    if (picking) {
        colour = index_as_colour(at.y * cells.w + at.x);
    } else if ((variant & is_filtered) == 0) {
        colour = colour_of_cell(at);
    } else {
        int side = int(own[1].z);
        vec4 sum = vec4(0);
        for (int taken = 0; taken < side * side; ++taken) {
            vec2 within = (vec2(taken % side, taken / side) + 0.5) / side - 0.5;
            vec4 one = colour_of_cell(cell_at(pixel + within));
            sum += vec4(one.rgb * one.a, one.a);
        }
        colour = vec4(sum.rgb / max(sum.a, 1e-6), sum.a / (side * side));
    }
#ifdef WITH_DEPTH
    float away = abs(read(extras, extra_format, at.y * cells.w + at.x).x);
    vec4 clip = projection * vec4(0, 0, -away, 1);
    gl_FragDepth = away > 0 && is_finite(away) ? clamp(clip.z / clip.w, 0, 1) : 1;
#endif
}
