#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/segments_vert.glsl"

uvec2 ends_of(uint segment) {
    return index_format.components > 0 ? read_indices(segment).xy : segment + segment / (parameters.positions_per_line - 1) + uvec2(0, 1);
}

uint count_vertices() {
    return draw.positions.count;
}

vec3 position_of(uint vertex) {
    return read_far_position(vertex);
}

uint element_of(uint vertex) {
    return vertex;
}
