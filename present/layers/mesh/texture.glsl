// A mesh's texture, which is its colour attribute. Arrays have no sampler, so this filters by itself.

// Along each of its axes. A pixel that covers more takes one of each few.
const float most_taps = 16;

vec4 read_uv(uint vertex) {
    vec4 uv = narrowed(split(extra_format.scalar, read(draw.extra, extra_format, vertex)));
    return vec4(mix(vec2(0), clamp(uv.xy, -1e9, 1e9), are_finite(uv).xy), 0, 0);
}

// The mean of the texels in a box round the pixel. That is at least a texel wide, so an enlarged texture is
// interpolated. `across` and `down` are the changes to the next pixel's place.
vec4 sample_texture(vec2 uv, vec2 across, vec2 down) {
    vec2 size = draw.grid.xy;
    // A place that rounding has put just outside must not wrap round to the far side.
    vec2 centre = mix(fract(uv), clamp(uv, 0, 1), lessThan(abs(uv - 0.5), vec2(0.501))) * size;
    vec2 reach = clamp(sqrt(across * across + down * down) * size, vec2(1), size) / 2;
    vec2 low = max(centre - reach, 0);
    vec2 high = min(centre + reach, size);
    ivec2 first = clamp(ivec2(low), ivec2(0), ivec2(size) - 1);
    ivec2 last = clamp(ivec2(ceil(high)) - 1, first, ivec2(size) - 1);
    // An odd leap does not turn stripes into one colour.
    ivec2 leap = ivec2(vec2(last - first) / most_taps) + 1 | 1;
    ColorScale scale = find_scale();
    vec4 sum = vec4(0);
    float area = 1e-30;
    for (ivec2 at = first; at.y <= last.y; at = mix(at + ivec2(leap.x, 0), ivec2(first.x, at.y + leap.y), bvec2(at.x + leap.x > last.x))) {
        vec2 covered = min(vec2(at + leap), high) - max(vec2(at), low);
        vec4 paint = paint_of(scale, at.y * draw.grid.x + at.x);
        sum += covered.x * covered.y * (color_channels() == 4 ? vec4(paint.rgb * paint.a, paint.a) : paint);
        area += covered.x * covered.y;
    }
    return color_channels() == 4 ? vec4(sum.rgb / max(sum.a, 1e-6), sum.a / area) : color_of_blend(sum / area);
}
