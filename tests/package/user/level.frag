#version 460
#include "level.glsl"

layout(location = 0) out vec4 color;

void main() {
    color = vec4(SCALE * level / 255);
}
