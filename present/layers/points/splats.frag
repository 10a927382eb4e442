// Colours the point that has won each pixel. splats.vert says what the inputs are copies of.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "points.glsl"
#include "../common/splats.glsl"

layout(location = 0) flat in ivec4 part;
layout(location = 1, component = 0) flat in uvec2 color_address;
layout(location = 1, component = 2) flat in uvec2 stride_and_count;
layout(location = 2, component = 0) flat in uint epoch;
layout(location = 2, component = 1) flat in uint layer_bits;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;
layout(depth_less) out float gl_FragDepth;

void main() {
    uint index;
    float depth;
    if (!find_splat(part, epoch, gl_FragCoord.xy, index, depth) || (is_deposited && !gives_id(ivec2(gl_FragCoord.xy), depth))) {
        discard;
    }
    Source colors = draw.colors;
    colors.first_two.xy = color_address;
    colors.stride = stride_and_count.x;
    colors.count = stride_and_count.y;
    // splat.comp has deposited translucent points, which leaves only their ids to be drawn.
    vec4 own = is_deposited ? vec4(0) : vec4(color_of_point(colors, index).rgb, 1);
    if ((~variant & (is_round | as_spheres)) == 0) {
        Projector projector = panel_projector();
        Point point;
        float unused;
        vec3 normal;
        find_point(projector, index, point);
        covers(projector, point, gl_FragCoord.xy - draw.viewport.xy, unused, normal);
        own = shaded(point, own, normal);
    }
    color = own;
    gl_FragDepth = depth;
    if ((pass_flags & pass_has_ids) != 0) {
        id = element_id(index, depth, layer_bits);
    }
}
