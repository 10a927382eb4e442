#version 460

layout(push_constant) uniform Constants {
    mat4 opengl_view_projection;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 0) flat out vec4 tint;

void main() {
    vec4 clip = opengl_view_projection * vec4(position, 1);
    gl_Position = vec4(clip.x, -clip.y, (clip.z + clip.w) / 2, clip.w);
    gl_PointSize = 1;
    tint = colour;
}
