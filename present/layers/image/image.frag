// Finds the cell under each pixel and colours it. A pixel that covers several cells takes the mean
// of their colours. image.vert says what the inputs are copies of.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"

layout(location = 0) flat in vec4 start_and_span;
layout(location = 1, component = 0) flat in vec2 corner_cell;
layout(location = 1, component = 2) flat in vec2 cells_per_pixel;
layout(location = 2, component = 0) flat in uvec3 grid;
layout(location = 2, component = 3) flat in uint row_pitch;
layout(location = 3) flat in uvec4 first_addresses;
layout(location = 4) flat in uvec4 last_addresses;
layout(location = 5, component = 0) flat in uvec2 stride_and_count;
layout(location = 5, component = 2) flat in uint start_exponent;
layout(location = 6) flat in vec2 panel_corner;
layout(location = 0) out vec4 color;

vec3 toned(vec3 light) {
    if ((variant & has_curve) == 0) {
        return light;
    }
    light = clamp(light * parameters.exposure_factor, 0, 1e9);
    if ((variant & by_reinhard) != 0) {
        light /= 1 + light;
    } else if ((variant & by_aces) != 0) {
        // Krzysztof Narkowicz's fit (CC0).
        light = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    }
    return pow(light, vec3(parameters.inverse_gamma));
}

uvec2 cell_at(vec2 pixel) {
    return min(uvec2(ivec2(clamp(corner_cell + pixel * cells_per_pixel, 0, 1e9))), grid.xy - 1);
}

vec4 color_of_cell(uvec2 at) {
    ColorScale scale = ColorScale(Split(start_and_span.xyz, int(start_exponent)), start_and_span.w);
#ifdef FROM_TEXTURE
    int level = parameters.mip_level;
    Bits cell = read_texel(min(draw.texture_origin + ivec2(at) >> level, textureSize(texels, level) - 1), level);
#else
    Source source = Source(first_addresses, last_addresses, stride_and_count.x, stride_and_count.y, draw.colors.skipped, 0, draw.colors.extents, draw.colors.strides);
    Bits cell = read(source, color_format, at.y * row_pitch + at.x);
#endif
    Numbers values = values_of(stored_format, cell);
    vec4 fractions = fractions_in(scale, offsets_in(scale.start, values));
    vec4 usual = color_channels() == 1
        ? vec4(color_at(toned(fractions.xxx).x), 1)
        : clamp(vec4(toned(fractions.rgb), color_channels() == 4 ? narrowed(values).a / full_intensity() : 1), 0, 1);
    uint tally = tally_of(value_scalar(), values.high);
    usual = with_mark(usual, tally);
#ifdef TRANSOM_COLORING
    vec4 floats = fits_a_float(stored_format.scalar) ? floats_of(stored_format.scalar, cell.lower) : narrowed(split(stored_format.scalar, cell));
    usual = tally == nan_tally ? usual : transom_recolor(floats, fractions.x, (at + 0.5) / grid.xy, usual);
#endif
    return usual;
}

void main() {
    vec2 pixel = gl_FragCoord.xy - panel_corner;
    uvec2 at = cell_at(pixel);
    if ((variant & has_gaps) != 0 && at.y * row_pitch + at.x >= draw.colors.count) {
        discard;
    }
    if (picking) {
        color = index_as_color(at.y * row_pitch + at.x);
    } else if ((variant & is_filtered) == 0) {
        color = color_of_cell(at);
    } else {
        int side = parameters.samples_per_side;
        vec4 sum = vec4(0);
        for (int taken = 0; taken < side * side; ++taken) {
            vec2 within = (vec2(taken % side, taken / side) + 0.5) / side - 0.5;
            vec4 one = color_of_cell(cell_at(pixel + within));
            sum += vec4(one.rgb * one.a, one.a);
        }
        color = vec4(sum.rgb / max(sum.a, 1e-6), sum.a / (side * side));
    }
#ifdef WITH_DEPTH
    float away = abs(read_length(at.y * row_pitch + at.x));
    vec4 clip = draw.projection * vec4(0, 0, -away, 1);
    gl_FragDepth = away > 0 && is_finite(away) ? clamp(clip.z / clip.w, 0, 1) : 1;
#endif
}
