// Counts a measured layer's values for the control panel, in bins from the least to the greatest.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "measuring.glsl"

shared uint group_bins[histogram_bins];

void main() {
    StatsBuffer found = StatsBuffer(draw.stats_address);
    uint thread = gl_LocalInvocationID.x;
    if (thread < histogram_bins) {
        group_bins[thread] = 0;
    }
    barrier();
    bool is_log = (range_flags & is_logarithmic) != 0;
    Split low = split_of_key(value_scalar(), ~found.stats.extremes[is_log ? least_positive : least_value]);
    Split high = split_of_key(value_scalar(), found.stats.extremes[greatest_value]);
    low = is_log ? low : with_exponent(low, max(low.exponent, high.exponent));
    ColorScale scale = ColorScale(low, offsets_in(low, numbers_of(high)).x);

    Source colors = draw.colors;
    uint columns = draw.grid.x;
    uint pitch = draw.row_pitch;
    // Neighbours mostly fall into the same bin, so a run of them takes one atomic.
    uint last = 0;
    uint run = 0;
    uvec2 share = my_share(count_values(), 1);
    for (uint element = share.x; element < share.y; element += team_size()) {
        Bits value = value_bits(read_color(colors, index_at(element, columns, pitch)));
        float above = offsets_in(low, split(value_scalar(), value)).x;
        uint bin = min(uint(clamp(fraction_in(scale, above), 0, 1) * histogram_bins), histogram_bins - 1);
        if (bin != last) {
            atomicAdd(group_bins[last], run);
            run = 0;
        }
        last = bin;
        run += uint(is_finite(above) && (!is_log || above != offset_of_zero));
    }
    atomicAdd(group_bins[last], run);
    barrier();
    if (thread < histogram_bins) {
        atomicAdd(found.stats.histogram[thread], group_bins[thread]);
    }
}
