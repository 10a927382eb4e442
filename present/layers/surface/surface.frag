#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/colours.glsl"

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 spot;
layout(location = 2) in float hole;
layout(location = 0) out vec4 colour;

void main() {
    if (hole > 0) {
        discard;
    }
    vec4 paint = vec4(colour_at(spot.z), 1);
#ifdef TRANSOM_COLORING
    vec2 range = find_range();
    float height = mix(range.x, range.y, spot.z);
    height = (scale_flags & logarithmic) != 0 ? exp2(height) : height;
    paint = transom_recolour(vec4(height, 0, 0, 0), spot.z, spot.xy / (grid.xy - 1), paint);
#endif
    uvec2 nearest = uvec2(spot.xy + 0.5);
    colour = picking ? index_as_colour(nearest.y * grid.x + nearest.x) : vec4(lit(paint.rgb, normal), 1);
}
