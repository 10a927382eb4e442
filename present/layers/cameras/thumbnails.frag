// A pixel is the mean of the texels that it covers. The thumbnails travel as the auxiliary attribute.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/translucency.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 position;
layout(location = 2) flat in uint camera;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

// Along each axis.
const float most_taps = 8;

// With its alpha multiplied in, so that what is clear comes out black.
vec3 read_thumbnail(uvec2 texel) {
    uint index = (camera * parameters.thumbnail_size.y + texel.y) * parameters.thumbnail_size.x + texel.x;
    vec4 channels = narrowed(split(auxiliary_format.scalar, read(draw.auxiliary, auxiliary_format, index)));
    vec4 shares = clamp(channels / parameters.full_intensity, 0, 1);
    shares.rgb = auxiliary_format.components == 1 ? shares.rrr : auxiliary_format.components == 4 ? shares.rgb * shares.a : shares.rgb;
    return with_mark(shares, tally_of(auxiliary_format.scalar, channels)).rgb;
}

void main() {
    vec2 size = parameters.thumbnail_size;
    vec2 across = dFdx(uv) * size;
    vec2 down = dFdy(uv) * size;
    ivec2 taps = clamp(ivec2(ceil(min(vec2(length(across), length(down)), most_taps))), 1, int(most_taps));
    vec3 sum = vec3(0);
    for (int tap = 0; tap < taps.x * taps.y; ++tap) {
        vec2 within = (vec2(tap % taps.x, tap / taps.x) + 0.5) / taps - 0.5;
        sum += read_thumbnail(clamp(ivec2(uv * size + within.x * across + within.y * down), ivec2(0), ivec2(size) - 1));
    }
    vec4 own = vec4(sum / (taps.x * taps.y), 1);
    if (!place_fragment(!is_cut_away(draw.clip_plane, position), gl_FragCoord.xy, gl_FragCoord.z, own)) {
        discard;
    }
    color = own;
    if ((pass_flags & pass_has_ids) != 0) {
        id = element_id(camera, gl_FragCoord.z);
    }
}
