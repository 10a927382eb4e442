// Tells the host where each outer triangle lies, so that it can be matched with other ranks'.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "topology.glsl"

layout(local_size_x = cell_threads) in;

layout(buffer_reference, buffer_reference_align = 16) writeonly buffer PlacedBuffer {
    PlacedTriangle placed;
};

void main() {
    uint triangle = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * cell_threads + gl_LocalInvocationID.x;
    if (triangle >= parameters.outer_triangles) {
        return;
    }
    uvec4 record = read_scratch(own_scratch, triangle, 4);
    Nodes nodes = read_nodes(record.w & ~has_diagonal);
    vec3 centre = vec3(0);
    for (uint which = 0; which < 8; ++which) {
        centre += read_position(nodes.lower.x) / 8;
        nodes = Nodes(uvec4(nodes.lower.yzw, nodes.upper.x), nodes.upper.yzwx);
    }
    mat3 corners = mat3(0);
    uvec3 three = record.xyz;
    for (uint which = 0; which < 3; ++which, three = three.yzx) {
        corners = mat3(corners[1], corners[2], read_position(three.x));
    }
    PlacedBuffer(advance(parameters.placed_address, triangle, 64)).placed =
        PlacedTriangle(record, vec4[3](vec4(corners[0], centre.x), vec4(corners[1], centre.y), vec4(corners[2], centre.z)));
}
