// Sums a hash of each cell's number and nodes. A program may well write the same indices in every frame,
// and reading them once costs far less than finding the outer faces again.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "topology.glsl"

layout(local_size_x = cell_threads) in;
#include "../common/teams.glsl"

void main() {
    Source lower = draw.indices;
    Source upper = draw.extra;
    uvec2 sums = uvec2(0);
    uvec2 share = my_share(parameters.cells, 1);
    for (uint cell = share.x; cell < share.y; cell += team_size()) {
        Nodes nodes = read_nodes(lower, upper, cell);
        uvec4 salt = (8 * cell + uvec4(1, 2, 3, 4)) * 0x9e3779b1u;
        uvec4 one = mixed(nodes.lower + salt);
        uvec4 other = mixed(nodes.upper + (salt + 4 * 0x9e3779b1u));
        sums += uvec2(sum_of(one + other), sum_of((one ^ one >> 13) * (salt | 1) + (other ^ other >> 11) * (salt | 3)));
    }
    atomicAdd(AnswersBuffer(parameters.answers_address).answers.digest[0], sums.x);
    atomicAdd(AnswersBuffer(parameters.answers_address).answers.digest[1], sums.y);
}
