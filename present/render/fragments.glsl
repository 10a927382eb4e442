// One pixel of FragmentBuffer. fragment_buffer.hpp says how it is used.
//
// A fragment's thickness is its optical depth as a whole number, so that sums are exact in any order.
#include "fragments.h"

layout(buffer_reference, buffer_reference_align = 4) buffer Fragments {
    // From the nearest on: 24 bits of a depth above the square root of a thickness. Zero is empty.
    uint keys[fragment_slots];
    // Of all the pixel's fragments, kept or not.
    uint thickness;
    // Of red, green, blue and 1, each times a fragment's share in the pixel.
    uint sums[4];
};

// For each slot, the optical depth of the volumes in front of it.
layout(buffer_reference, buffer_reference_align = 4) buffer Shadows {
    float optical_depths[fragment_slots];
};

// The thickest fragment lets under half a level of 255 through.
const float optical_depth_of_unit = 6.5 / (255 * 255);

// Zero for a fragment that is too faint to count.
uint fragment_key(float depth, float alpha) {
    float optical_depth = -log(1 - clamp(alpha, 0, 0.9999));
    uint root = min(uint(sqrt(max(optical_depth, 0) / optical_depth_of_unit) + 0.5), 255);
    return mix(0u, floatBitsToUint(clamp(depth, 1e-30, 1)) >> 6 << 8 | root, root > 0);
}

float depth_of_key(uint key) {
    return uintBitsToFloat(key >> 8 << 6);
}

uint thickness_of_key(uint key) {
    return (key & 0xffu) * (key & 0xffu);
}

// The share of light that gets through.
float clearness_of(uint thickness) {
    return exp(-optical_depth_of_unit * float(thickness));
}
