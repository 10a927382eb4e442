// Gives the layers of a range's group one scale, which spans the ranges of all. It is one thread.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "colors.glsl"
#include "scale.glsl"

// As in data_measurer.cpp: a list with the address of each layer's stats.
layout(push_constant) uniform Group {
    uvec2 list;
    uint layers;
};

StatsBuffer stats_of(uint layer) {
    return StatsBuffer(TwoWords(advance(list, layer, 8)).bits);
}

Split end_of(StatsBuffer found, uint end) {
    return Split(found.stats.own_ends[end].parts, found.stats.own_ends[end].exponent);
}

bool lies_below(Split one, Split other) {
    int exponent = max(one.exponent, other.exponent);
    precise vec3 difference = with_exponent(one, exponent).parts - with_exponent(other, exponent).parts;
    precise float sum = difference.x + difference.y + difference.z;
    return sum < 0;
}

void main() {
    Split low = end_of(stats_of(0), 0);
    Split high = end_of(stats_of(0), 1);
    bool is_first = true;
    for (uint layer = 0; layer < layers; ++layer) {
        StatsBuffer found = stats_of(layer);
        if (found.stats.has_values != 0) {
            low = is_first || lies_below(end_of(found, 0), low) ? end_of(found, 0) : low;
            high = is_first || lies_below(high, end_of(found, 1)) ? end_of(found, 1) : high;
            is_first = false;
        }
    }
    for (uint layer = 0; layer < layers; ++layer) {
        store_scale(stats_of(layer), low, high);
    }
}
