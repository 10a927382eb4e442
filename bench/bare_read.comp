// Reads every float once, four at a time, and does the least that keeps the reads from being
// removed. It divides them among its threads as the layers' shaders do.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_samplerless_texture_functions : require
#include "../present/layers/common/constants.h"

layout(constant_id = 0) const uint view_flags = 0;
layout(local_size_x = 128) in;
#include "../present/layers/common/teams.glsl"

layout(set = 0, binding = 0) uniform utextureBuffer texels;

layout(buffer_reference, buffer_reference_align = 16) buffer Quads {
    uvec4 quads[];
};

layout(push_constant) uniform Constants {
    Quads data;
    uint count;
};

void main() {
    uvec2 share = my_share(count, 1);
    uvec4 most = uvec4(0);
    for (uint quad = share.x; quad < share.y; quad += team_size()) {
        most = max(most, (view_flags & on_cpu) != 0 ? texelFetch(texels, int(quad)) : data.quads[quad]);
    }
    if (any(equal(most, uvec4(~0u)))) {
        data.quads[0] = most;
    }
}
