// The fragment shader for segments_vert.glsl.
#include "colors.glsl"
#include "translucency.glsl"

layout(location = 0) in vec3 where;
layout(location = 1) in vec4 vertex_color;
layout(location = 2) flat in uvec2 elements;
layout(location = 3) flat in vec3 before;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

void main() {
    float past_an_end = where.x - clamp(where.x, 0, where.z);
    bool is_covered = past_an_end == 0 || length(vec2(past_an_end, where.y)) <= 1;
    // Where two segments overlap at their joint, only the first is blended.
    if (is_translucent) {
        vec2 nearest = before.xy * clamp(dot(where.xy, before.xy) / max(dot(before.xy, before.xy), 1e-12), 0, 1);
        is_covered = is_covered && (before.z == 0 || distance(where.xy, nearest) > 1);
    }
    vec4 own = vertex_color;
    if (!place_fragment(is_covered, gl_FragCoord.xy, gl_FragCoord.z, own)) {
        discard;
    }
    color = own;
    if ((pass_flags & pass_has_ids) != 0) {
        id = element_id(2 * where.x < where.z ? elements.x : elements.y, nearer_by(gl_FragCoord.z, -2 * max(parameters.half_width, 0.5)));
    }
}
