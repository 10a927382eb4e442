// Measures a layer that has nothing but its attributes.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_NO_PARAMETERS
#include "measure.glsl"

uint measure_others(uint index) {
    return no_tally;
}
