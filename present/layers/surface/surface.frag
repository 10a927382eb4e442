#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 spot;
layout(location = 2) in float hole;
layout(location = 0) out vec4 color;

void main() {
    if (hole > 0) {
        discard;
    }
    vec4 paint = vec4(color_at(spot.z), 1);
#ifdef TRANSOM_COLORING
    paint = transom_recolor(vec4(value_at(find_scale(), spot.z), 0, 0, 0), spot.z, spot.xy / (draw.grid.xy - 1), paint);
#endif
    uvec2 nearest = uvec2(spot.xy + 0.5);
    color = picking ? index_as_color(nearest.y * draw.grid.x + nearest.x) : vec4(lit(paint.rgb, normal), 1);
}
