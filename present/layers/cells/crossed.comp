// Lists the cells that have nodes on both sides of the clip plane.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "topology.glsl"

layout(local_size_x = cell_threads) in;
#include "../common/teams.glsl"

void main() {
    Source lower = draw.indices;
    Source upper = draw.extra;
    Source positions = draw.positions;
    Origin origin = draw.local_origin;
    int exponent = draw.unit_exponent;
    vec4 plane = parameters.cut_plane;
    uvec2 share = my_share(parameters.cells, 1);
    for (uint first = share.x; first < share.y; first += 32 * team_size()) {
        // The few that are crossed are put off, since a CPU driver runs code that no thread takes.
        uint crossed = 0;
        uint bit = 1;
        for (uint cell = first; cell < share.y && bit != 0; cell += team_size(), bit <<= 1) {
            Nodes nodes = read_nodes(lower, upper, cell);
            bvec2 has_side = bvec2(false);
            for (uint which = 0; which < (are_hexahedra ? 8 : 4); ++which) {
                precise float excess = dot(plane, vec4(read_position(positions, origin, exponent, nodes.lower.x), 1));
                has_side = bvec2(has_side.x || excess > 0, has_side.y || excess <= 0);
                nodes = Nodes(uvec4(nodes.lower.yzw, nodes.upper.x), nodes.upper.yzwx);
            }
            crossed |= mix(0u, bit, all(has_side));
        }
        uint place = 0;
        if (crossed != 0) {
            place = atomicAdd(AnswersBuffer(parameters.answers_address).answers.cut_cells, bitCount(crossed));
        }
        for (; crossed != 0; crossed &= crossed - 1) {
            Word(advance(parameters.cut_address, place++, 4)).bits = first + findLSB(crossed) * team_size();
        }
    }
}
