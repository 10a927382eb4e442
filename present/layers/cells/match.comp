// Marks the faces that two cells share. Each face looks for itself in a hash table, which starts as zeros,
// and whose slots have one more than a face's number.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "topology.glsl"

layout(local_size_x = cell_threads) in;

uvec4 sorted(uvec4 four) {
    four = uvec4(min(four.xz, four.yw), max(four.xz, four.yw)).xzyw;
    four = uvec4(min(four.xy, four.zw), max(four.xy, four.zw));
    return uvec4(four.x, min(four.y, four.z), max(four.y, four.z), four.w);
}

// The same for all ways of naming one face.
uvec4 key_of(uvec4 corners) {
    return sorted(mix(corners, uvec4(no_element), equal(corners, corners.yzwx)));
}

uint digest_of(Nodes nodes) {
    return sum_of(mixed(nodes.lower + 1) + mixed(nodes.upper + 1));
}

void main() {
    uint cell = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * cell_threads + gl_LocalInvocationID.x;
    if (cell >= parameters.cells) {
        return;
    }
    Source lower = draw.indices;
    Source upper = draw.extra;
    Nodes nodes = read_nodes(lower, upper, cell);
    bool is_drawn = is_sound(nodes, draw.positions.count);
    uint own_bits = is_drawn ? 0 : is_left_out;
    uint slots = parameters.table_size;
    uvec2 table = parameters.table_address;
    for (uint face = 0; face < face_count; ++face) {
        uvec4 corners = corners_of(nodes, face);
        uvec4 key = key_of(corners);
        uint slot;
        uint unused;
        umulExtended(sum_of(mixed(key + uvec4(1, 2, 3, 4) * 0x9e3779b1u)), slots, slot, unused);
        for (bool is_done = !is_drawn || !any(halves_of(corners)); !is_done; slot = mix(slot + 1, 0u, slot + 1 == slots)) {
            uint there = atomicCompSwap(Word(advance(table, slot, 4)).bits, 0, cell * 8 + face + 1) - 1;
            Nodes theirs = read_nodes(lower, upper, mix(there / 8, cell, there == no_element));
            bool is_same = there != no_element && key_of(corners_of(theirs, there % 8)) == key;
            // A cell that is listed twice must not hide its own faces.
            if (is_same && digest_of(theirs) != digest_of(nodes)) {
                atomicOr(word_of_cell(there / 8).bits, 1u << there % 8);
                own_bits |= 1u << face;
            }
            is_done = is_same || there == no_element;
        }
    }
    atomicOr(word_of_cell(cell).bits, own_bits);
}
