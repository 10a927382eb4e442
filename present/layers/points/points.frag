#version 460
#extension GL_GOOGLE_include_directive : require
#include "points.glsl"
#include "../common/splats.glsl"

layout(location = 0) flat in vec4 on_screen;
layout(location = 1) flat in vec4 ball;
layout(location = 2) flat in vec4 paint;
layout(location = 3) flat in uint index;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;
layout(depth_less) out float gl_FragDepth;

void main() {
    Point point = Point(on_screen.xy, on_screen.z, on_screen.w, ball, vec4(0));
    float depth;
    vec3 normal;
    bool is_covered = covers(panel_projector(), point, gl_FragCoord.xy - draw.viewport.xy, depth, normal);
    // With no depth buffer, later points lie on top, and that goes for the splatted ones too.
    if ((variant & is_splatted) != 0 && (pass_flags & pass_has_depth) == 0) {
        uint splatted;
        float unused;
        is_covered = is_covered && !(find_splat(splatted_part(), draw.splatting.epoch, gl_FragCoord.xy, splatted, unused) && splatted > index);
    }
    vec4 own = shaded(point, paint, normal);
    if (!place_fragment(is_covered, gl_FragCoord.xy, depth, own)) {
        discard;
    }
    color = own;
    gl_FragDepth = depth;
    if ((pass_flags & pass_has_ids) != 0) {
        id = element_id(index, depth);
    }
}
