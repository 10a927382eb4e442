// Turns the levels of contour lines into fractions of the range, once that is known.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "colors.glsl"

layout(local_size_x = most_contours) in;

void main() {
    StatsBuffer found = StatsBuffer(draw.stats_address);
    uint line = gl_LocalInvocationID.x;
    Split level = Split(found.stats.contour_levels[line].parts, found.stats.contour_levels[line].exponent);
    ColorScale scale = find_scale();
    found.stats.contour_fractions[line] = clamp(fraction_in(scale, offsets_in(scale.start, numbers_of(level)).x), -1e30, 1e30);
}
