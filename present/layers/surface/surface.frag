#version 460
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 to_eye;
layout(location = 2) in float place;
layout(location = 3) in float hole;
layout(location = 0) out vec4 colour;

void main() {
    if (hole > 0) {
        discard;
    }
    // The light hangs above the camera, so that both sides of the surface are lit from any angle.
    vec3 view = normalize(to_eye);
    vec3 light = normalize(view + vec3(0, view.y < 0 ? -0.8 : 0.8, 0));
    vec3 facing = normal * inversesqrt(max(dot(normal, normal), 1e-12));
    float diffuse = abs(dot(facing, light));
    float shine = pow(abs(dot(facing, normalize(light + view))), 48);
    vec4 paint = vec4(colour_at(field, place), 1);
#ifdef TRANSOM_COLORING
    vec2 range = range_of(field);
    vec2 last = vec2(field.columns, field.rows) - 1;
    vec2 uv = (eye - to_eye).xz * max(last.x, last.y) / (2 * last) + 0.5;
    paint = transom_recolour(vec4(mix(range.x, range.y, place), 0, 0, 0), place, uv, paint);
#endif
    colour = vec4(paint.rgb * (0.3 + 0.7 * diffuse) + 0.12 * shine, 1);
}
