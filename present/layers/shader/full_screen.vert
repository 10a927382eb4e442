// One triangle over the viewport.
#version 460

layout(location = 0) out vec2 uv;

void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2;
    gl_Position = vec4(2 * uv - 1, 0, 1);
}
