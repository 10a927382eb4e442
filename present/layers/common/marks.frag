// The colour and the id that the vertex shader gave.
#version 460

layout(location = 0) flat in vec4 vertex_color;
layout(location = 1) flat in uvec2 vertex_id;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

void main() {
    color = vertex_color;
    id = vertex_id;
}
