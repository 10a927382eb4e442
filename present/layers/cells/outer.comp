// Counts or lists the triangles of the faces that match.comp has found no neighbour for.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "topology.glsl"

layout(local_size_x = cell_threads) in;

void main() {
    uint cell = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * cell_threads + gl_LocalInvocationID.x;
    if (cell >= parameters.cells) {
        return;
    }
    AnswersBuffer found = AnswersBuffer(parameters.answers_address);
    uint bits = word_of_cell(cell).bits;
    if ((bits & is_left_out) != 0) {
        atomicAdd(found.answers.left_out, 1);
        atomicMax(found.answers.first_left_out, ~cell);
        return;
    }
    Nodes nodes = read_nodes(cell);
    for (uint faces = ~bits & (1u << face_count) - 1; faces != 0; faces &= faces - 1) {
        uvec4 corners = corners_of(nodes, findLSB(faces));
        bvec2 halves = halves_of(corners);
        uint record = atomicAdd(found.answers.outer_triangles, uint(halves.x) + uint(halves.y));
        uint last_word = cell | (all(halves) ? has_diagonal : 0);
        if ((variant & writes_triangles) != 0 && halves.x) {
            FourWords(scratch_address(own_scratch, record, 4)).bits = uvec4(corners.xyz, last_word);
        }
        if ((variant & writes_triangles) != 0 && halves.y) {
            FourWords(scratch_address(own_scratch, record + uint(halves.x), 4)).bits = uvec4(corners.xwz, last_word);
        }
    }
}
