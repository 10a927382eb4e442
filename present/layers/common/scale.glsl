// Stores the colormap's scale, for the values at its ends. False if they enclose nothing.
bool store_scale(StatsBuffer found, Split low, Split high) {
    if ((range_flags & is_logarithmic) == 0) {
        int exponent = max(low.exponent, high.exponent);
        low = with_exponent(low, exponent);
        high = with_exponent(high, exponent);
    }
    if ((range_flags & is_symmetric) != 0) {
        low.parts = abs(low.parts);
        high.parts = abs(high.parts);
        high.parts = offsets_in(low, numbers_of(high)).x < 0 ? low.parts : high.parts;
        low.parts = -high.parts;
    }
    found.stats.scale_start.parts = low.parts;
    found.stats.scale_start.exponent = low.exponent;
    float span = offsets_in(low, numbers_of(high)).x;
    found.stats.scale_span = span;
    return span > 0;
}
