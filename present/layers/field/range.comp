// Finds the smallest and the largest finite value of a field's live cells.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "field.glsl"

layout(local_size_x = 64) in;

layout(push_constant) uniform Constants {
    Field field;
};

layout(buffer_reference, buffer_reference_align = 4) buffer Found {
    uint low;
    uint high;
};

void main() {
    // A group reads one stretch of memory, and its threads read neighbours.
    uint share = field.live_cells / gl_NumWorkGroups.x + 1;
    uint first = gl_WorkGroupID.x * share;
    uint end = min(first + share, field.live_cells);
    uvec2 keys = uvec2(0);
    for (uint index = first + gl_LocalInvocationID.x; index < end; index += gl_WorkGroupSize.x) {
        float value = scalar_of(read_cell(field, index));
        uint key = key_of(value);
        keys = is_finite(value) ? max(keys, uvec2(~key, key)) : keys;
    }
    if (keys.x != 0) {
        atomicMax(Found(field.scale).low, keys.x);
        atomicMax(Found(field.scale).high, keys.y);
    }
}
