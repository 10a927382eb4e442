#version 460
#extension GL_GOOGLE_include_directive : require
#include "image.glsl"

layout(location = 0) flat in vec2 range;
layout(location = 0) out vec4 colour;

uvec2 cell_under_pixel(uvec2 cells) {
    vec2 at = (gl_FragCoord.xy - origin) * (vec2(cells) / size);
    return min(uvec2(max(at, 0)), cells - 1);
}

void main() {
#ifdef FROM_TEXTURE
    uvec2 cells = max(uvec2(field.columns, field.rows) >> level, 1);
    vec4 cell = read_texel(ivec2(cell_under_pixel(cells)), level);
#else
    uvec2 at = cell_under_pixel(uvec2(field.columns, field.rows));
    uint index = at.y * field.columns + at.x;
    if (index >= field.live_cells) {
        discard;
    }
    vec4 cell = read_cell(field, index);
#endif
    if (channels == 1) {
        colour = vec4(colour_at(field, place_in(range, scalar_of(cell))), 1);
    } else {
        vec3 places = vec3(place_in(range, cell.r), place_in(range, cell.g), place_in(range, cell.b));
        colour = clamp(vec4(places, channels == 4 ? cell.a / float(full_scale) : 1), 0, 1);
    }
#ifdef TRANSOM_COLORING
    vec4 known = mix(vec4(0), cell, lessThan(uvec4(0, 1, 2, 3), uvec4(components)));
    colour = transom_recolour(known, place_in(range, scalar_of(cell)),
                              (gl_FragCoord.xy - origin) / size, colour);
#endif
    if (has_nan(cell)) {
        colour = vec4(nan_colour, 1);
    }
}
