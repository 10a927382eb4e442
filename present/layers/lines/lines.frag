#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/data.glsl"

layout(location = 0) in vec3 where;
layout(location = 1) in vec3 vertex_color;
layout(location = 2) flat in uvec2 ends;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

void main() {
    float past_an_end = where.x - clamp(where.x, 0, where.z);
    if (past_an_end != 0 && length(vec2(past_an_end, where.y)) > 1) {
        discard;
    }
    color = vec4(vertex_color, 1);
    if ((pass_flags & pass_has_ids) != 0) {
        id = element_id(2 * where.x < where.z ? ends.x : ends.y, nearer_by(gl_FragCoord.z, -2 * max(parameters.half_width, 0.5)));
    }
}
