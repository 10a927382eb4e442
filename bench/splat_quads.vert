// One instance for each splat, in the host's order: a quad along the axes of its footprint.
#version 460
#extension GL_EXT_buffer_reference : require

layout(buffer_reference, buffer_reference_align = 4) readonly buffer Order {
    uint indices[];
};

// As `Splat` in splat_scene.hpp.
layout(buffer_reference, buffer_reference_align = 16) readonly buffer Model {
    vec4 quarters[];
};

layout(push_constant) uniform Constants {
    mat4 opencv_view;
    Order order;
    Model model;
    vec2 size;
    float focal;
};

// In deviations.
layout(location = 0) out vec2 place;
layout(location = 1) flat out vec4 tint;

void main() {
    uint first = 4 * order.indices[gl_InstanceIndex];
    vec4 mean_and_opacity = model.quarters[first];
    vec4 turn = normalize(model.quarters[first + 1]).yzwx;
    vec3 scales = model.quarters[first + 2].xyz;
    tint = vec4(model.quarters[first + 3].rgb, mean_and_opacity.w);

    vec3 seen = (opencv_view * vec4(mean_and_opacity.xyz, 1)).xyz;
    mat3 crossing = mat3(0, turn.z, -turn.y, -turn.z, 0, turn.x, turn.y, -turn.x, 0);
    mat3 axes = mat3(opencv_view) * (mat3(1) + 2 * turn.w * crossing + 2 * crossing * crossing);
    vec2 slope = seen.xy / seen.z;
    vec3 across = focal / seen.z * vec3(1, 0, -slope.x) * axes * scales;
    vec3 down = focal / seen.z * vec3(0, 1, -slope.y) * axes * scales;
    vec3 covariance = vec3(dot(across, across) + 0.3, dot(across, down), dot(down, down) + 0.3);
    float middle = (covariance.x + covariance.z) / 2;
    float spread = length(vec2(covariance.x - middle, covariance.y));
    vec2 major = normalize(vec2(covariance.y, middle + spread - covariance.x) + vec2(1e-9, 0));

    place = sqrt(2 * log(max(255 * tint.a, 1))) * (2 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1);
    vec2 pixel = focal * slope + place.x * sqrt(middle + spread) * major + place.y * sqrt(max(middle - spread, 0.3)) * vec2(-major.y, major.x);
    gl_Position = vec4(2 * pixel / size, seen.z > 0.01 ? 0.5 : 2, 1);
}
