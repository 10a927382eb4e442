#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/segments_vert.glsl"

// Round the picture, to its corners from the eye, and along the roof.
uvec2 ends_of(uint segment) {
    uint which = segment % frustum_segments;
    uvec2 ends = which < 4 ? uvec2(which, (which + 1) % 4) + 1 : which < 8 ? uvec2(0, which - 3) : which - uvec2(3, 2);
    return segment / frustum_segments * frustum_points + ends;
}

uint count_vertices() {
    return parameters.cameras * frustum_points;
}

vec3 position_of(uint vertex) {
    return uintBitsToFloat(load_words(advance(parameters.points_address, vertex, 16), 4).xyz);
}

uint element_of(uint vertex) {
    return vertex / frustum_points;
}
