// See normals.glsl. The table starts with all bits set.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "normals.glsl"

uint hash_of(uvec3 place) {
    uvec3 mixed = (place ^ place >> 15) * uvec3(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u);
    uint hash = mixed.x + (mixed.y << 11 | mixed.y >> 21) + (mixed.z << 22 | mixed.z >> 10);
    hash = (hash ^ hash >> 16) * 0x7feb352du;
    return (hash ^ hash >> 15) * 0x846ca68bu;
}

void main() {
    begin_triangles();
    uint vertex = thread_index();
    if (vertex >= draw.positions.count) {
        return;
    }
    vec3 position = read_position(positions, origin, exponent, vertex);
    uvec3 place = place_of(position);
    uint slot;
    uint unused;
    umulExtended(hash_of(place), parameters.table_size, slot, unused);
    uint owner = vertex;
    for (bool is_found = !all_finite(position); !is_found; slot = mix(slot + 1, 0u, slot + 1 == parameters.table_size)) {
        uint there = atomicCompSwap(word_of(slot).bits, ~0u, vertex);
        owner = mix(there, vertex, there == ~0u);
        is_found = owner == vertex || place_of(read_position(positions, origin, exponent, owner)) == place;
    }
    head_of(vertex).bits = mix(has_no_place, mix(is_alias | owner, end_of_list, owner == vertex), all_finite(position));
}
