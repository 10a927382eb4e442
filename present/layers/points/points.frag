#version 460
#extension GL_GOOGLE_include_directive : require
#include "points.glsl"

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 vertex_color;
layout(location = 2) flat in vec2 ball;
layout(location = 0) out vec4 color;

void main() {
    float off_centre = dot(corner, corner);
    if (off_centre > 1) {
        discard;
    }
    color = vertex_color;
#ifdef SPHERES
    vec3 normal = vec3(corner.x, -corner.y, sqrt(1 - off_centre));
    vec4 clip = draw.projection * vec4(0, 0, ball.x + normal.z * ball.y, 1);
    gl_FragDepth = clip.w > 0 ? max(clip.z / clip.w, 0) : 0;
    color.rgb = picking || ball.y == 0 ? vertex_color.rgb : lit(vertex_color.rgb, normal);
#endif
}
