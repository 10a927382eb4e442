// See normals.glsl. A triangle that is left out of the lists keeps its own normal.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "normals.glsl"

void main() {
    begin_triangles();
    uint triangle = thread_index();
    if (triangle >= parameters.triangles) {
        return;
    }
    uvec3 vertices = vertices_of(triangle);
    bool is_linked = all(lessThan(vertices, uvec3(draw.positions.count)));
    for (uint which = 0; which < 3; ++which) {
        uint head = head_of(min(vertices.x, draw.positions.count - 1)).bits;
        is_linked = is_linked && head != has_no_place;
        vertices = uvec3(vertices.yz, mix(vertices.x, head ^ is_alias, head >= is_alias));
    }
    is_linked = is_linked && !any(equal(vertices, vertices.yzx));
    for (uint corner = 3 * triangle; corner < 3 * triangle + 3; ++corner) {
        uint next = 0;
        if (is_linked) {
            next = atomicExchange(head_of(vertices.x).bits, corner);
        }
        word_of(corner).bits = next;
        vertices = vertices.yzx;
    }
}
