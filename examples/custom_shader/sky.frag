// Compiled at build time, and embedded in the program.
#version 460
#include <transom/view.glsl>

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    vec3 towards_centre = normalize(-transom.eye);
    float halo = pow(max(dot(transom_ray(uv), towards_centre), 0), 60);
    color = vec4(vec3(0.01, 0.012, 0.03) + halo * vec3(0.04, 0.04, 0.09), 1);
}
