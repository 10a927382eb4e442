#version 450
// One instance for each height: a strip of four corners, with row 0 on top.

layout(push_constant) uniform Field { int grid; };
layout(location = 0) in float height;
layout(location = 0) flat out vec3 color;

void main() {
    const ivec2 cell = ivec2(gl_InstanceIndex % grid, gl_InstanceIndex / grid);
    const ivec2 corner = ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4(vec2(cell + corner) * 2 / grid - 1, 0, 1);

    // From blue at -0.5 through white to red at 0.5.
    const vec3 peak = height < 0 ? vec3(0.1, 0.3, 0.8) : vec3(0.8, 0.2, 0.1);
    color = mix(vec3(1), peak, min(abs(height) * 2, 1));
}
