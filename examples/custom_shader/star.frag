#version 460

layout(location = 0) in vec2 corner;
layout(location = 1) in vec3 light;
layout(location = 0) out vec4 color;

void main() {
    float fade = max(1 - dot(corner, corner), 0);
    color = vec4(light, fade * fade);
}
