#version 460

layout(location = 0) flat in vec4 tint;
layout(location = 0) out vec4 colour;

void main() {
    colour = tint;
}
