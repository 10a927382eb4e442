// A mesh's texture, which is its colour attribute. Arrays have no sampler, so this filters by itself.

// Along each of the screen's axes.
const float most_taps = 8;

vec4 read_uv(uint vertex) {
    vec4 uv = narrowed(split(extra_format.scalar, read(draw.extra, extra_format, vertex)));
    return vec4(mix(vec2(0), clamp(uv.xy, -1e9, 1e9), are_finite(uv).xy), 0, 0);
}

// An enlarged texture is interpolated, and a shrunk one averaged over the pixel. `across` and `down` are the
// changes to the next pixel's place.
vec4 sample_texture(vec2 uv, vec2 across, vec2 down) {
    vec2 size = draw.grid.xy;
    across *= size;
    down *= size;
    // A place that rounding has put just outside must not wrap round to the far side.
    vec2 centre = mix(fract(uv), uv, lessThan(abs(uv - 0.5), vec2(0.501))) * size;
    vec2 spans = vec2(length(across), length(down));
    bool is_enlarged = !(max(spans.x, spans.y) > 1);
    ivec2 taps = ivec2(mix(clamp(ceil(spans * 2), 1, most_taps), vec2(2), bvec2(is_enlarged)));
    vec2 share = fract(centre - 0.5);
    ColorScale scale = find_scale();
    vec4 sum = vec4(0);
    for (ivec2 tap = ivec2(0); tap.y < taps.y; tap = mix(tap + ivec2(1, 0), ivec2(0, tap.y + 1), bvec2(tap.x + 1 == taps.x))) {
        vec2 within = (tap + 0.5) / taps - 0.5;
        vec2 place = mix(centre + within.x * across + within.y * down, floor(centre - 0.5) + tap + 0.5, bvec2(is_enlarged));
        uvec2 texel = uvec2(clamp(place, vec2(0), size - 1));
        vec2 weights = mix(1.0 / taps, mix(1 - share, share, bvec2(tap)), bvec2(is_enlarged));
        vec4 paint = paint_of(scale, texel.y * draw.grid.x + texel.x);
        sum += weights.x * weights.y * (color_channels() == 4 ? vec4(paint.rgb * paint.a, paint.a) : paint);
    }
    return color_channels() == 4 ? vec4(sum.rgb / max(sum.a, 1e-6), sum.a) : color_of_blend(sum);
}
