// Contour lines, from a pixel's fraction of the range and how fast that changes. Include it after colors.glsl.

float nearest_level(float fraction) {
    uint lines = draw.contour_count;
    if ((layer_flags & lists_contours) == 0) {
        return clamp(round(fraction * (lines + 1)), 1, lines) / (lines + 1);
    }
    StatsBuffer found = StatsBuffer(draw.stats_address);
    uint below = 0;
    for (uint leap = most_contours / 2; leap > 0; leap >>= 1) {
        uint tried = min(below + leap, lines - 1);
        below = mix(below, tried, found.stats.contour_fractions[tried] <= fraction);
    }
    float lower = found.stats.contour_fractions[below];
    float upper = found.stats.contour_fractions[min(below + 1, lines - 1)];
    return mix(lower, upper, upper - fraction < fraction - lower);
}

// How much of the pixel a line covers. `slope` is the change from one pixel to the next. On a plateau at
// the very level that is only rounding, and there is no line.
float contour_coverage(float fraction, float level, float slope) {
    return mix(0, clamp(0.55 * draw.pixel_scale + 0.5 - abs(fraction - level) / max(slope, 1e-30), 0, 1), slope > 3e-7 * abs(fraction));
}

// A line is dark, unless the colormap is dark at its level.
vec3 inked(vec3 usual, float level, float coverage) {
    bool is_on_dark = dot(color_at(level), vec3(0.299, 0.587, 0.114)) < 0.25;
    return mix(usual, vec3(is_on_dark), 0.85 * coverage);
}

vec3 with_contours(vec3 usual, float fraction, vec2 gradient) {
    if ((layer_flags & has_contours) == 0) {
        return usual;
    }
    float level = nearest_level(fraction);
    return inked(usual, level, contour_coverage(fraction, level, length(gradient)));
}
