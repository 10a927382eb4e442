// One triangle over the viewport, for a fragment shader that shows what a compute shader has drawn.
#version 460

void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 1, 1);
}
