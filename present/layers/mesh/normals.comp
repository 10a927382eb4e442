// Adds each triangle's normal to its vertices, weighted by its angle there.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "mesh.glsl"

layout(local_size_x = 128) in;

vec3 direction(vec3 from, vec3 to) {
    return (to - from) / length_of(to - from);
}

void main() {
    uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint triangle = gl_GlobalInvocationID.x; triangle < parameters.triangles; triangle += threads) {
        uvec3 corners = corners_of(triangle);
        vec3 a = read_position(corners.x);
        vec3 b = read_position(corners.y);
        vec3 c = read_position(corners.z);
        vec3 edges[3] = {direction(a, b), direction(b, c), direction(c, a)};
        vec3 normal = normalize(cross(edges[0], edges[1]));
        if (!are_live(corners) || !all_finite(a + b + c) || !all_finite(normal)) {
            continue;
        }
        for (int corner = 0; corner < 3; ++corner) {
            float angle = acos(clamp(-dot(edges[corner], edges[(corner + 2) % 3]), -1, 1));
            for (int axis = 0; axis < 3; ++axis) {
                atomicAdd(normal_of(corners[corner]).sums[axis], int(normal[axis] * angle * 65536));
            }
        }
    }
}
