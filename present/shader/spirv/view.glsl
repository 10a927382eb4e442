// <transom/view.glsl>: the camera, the clock and the mouse, for a layer's shaders.
#ifndef TRANSOM_VIEW_GLSL
#define TRANSOM_VIEW_GLSL

layout(set = 7, binding = 0, std140) uniform TransomView {
    // `view` maps the world to the camera, which looks along -z. `projection` maps from there to
    // Vulkan's clip space.
    mat4 view;
    mat4 projection;
    mat4 view_projection;
    mat4 inverse_view_projection;
    vec3 eye;
    // Seconds since the viewer opened.
    float time;
    // The panel's size, and the cursor's position from its top left corner, in pixels.
    vec2 viewport;
    vec2 mouse;
    // Bits 0, 1 and 2: the left, right and middle button is down.
    uint buttons;
    // The frame that is drawn, as publish() numbered it.
    uint frame;
    // The panel's top left corner, in the coordinates of gl_FragCoord.
    vec2 origin;
} transom;

// The direction from the eye through a point of the picture, from (0, 0) to (1, 1).
vec3 transom_ray(vec2 uv) {
    vec4 near = transom.inverse_view_projection * vec4(2 * uv - 1, 0, 1);
    return normalize(near.xyz / near.w - transom.eye);
}

#endif
