// Measures as measure.comp does, and counts the splats of which any other number is not finite.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/measure.glsl"
#include "model.glsl"

uint measure_others(uint index) {
    if ((variant & measures_positions) == 0) {
        return no_tally;
    }
    uint tally = read_shape(index).tally;
    begin_harmonics();
    [[unroll]] for (uint which = 0; which < 16; ++which) {
        if ((variant & has_harmonics) != 0 && which < coefficients) {
            tally = min(tally, tally_of(vec4(read_coefficient(index, which), 0)));
        }
    }
    return tally;
}
