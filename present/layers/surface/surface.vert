// Each instance is the strip of triangles between one row and the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"

// In the camera's space.
layout(location = 0) out vec3 normal;
// The column, the row, and the height as a fraction of the range.
layout(location = 1) out vec3 spot;
// Above zero in every triangle that has a corner with no height.
layout(location = 2) out float hole;

ColorScale scale;

// A cell's height as a fraction of the range. False where it has none.
bool height_at(uvec2 at, out float found) {
    uint index = at.y * draw.grid.x + at.x;
    float above = offsets_in(scale.start, read_values(index)).x;
    bool known = index < draw.colors.count && is_finite(above);
    found = known ? clamp(fraction_in(scale, above), -4, 5) : 0.5;
    return known;
}

// The change of height from one cell to the next, from the neighbours that have a height.
float slope(uvec2 at, uvec2 step) {
    uvec2 before = max(at, step) - step;
    uvec2 after = min(at + step, draw.grid.xy - 1);
    float low, high;
    bool has_low = height_at(before, low) && before != at;
    bool has_high = height_at(after, high) && after != at;
    return ((has_high ? high : spot.z) - (has_low ? low : spot.z)) * (has_low && has_high ? 0.5 : 1);
}

void main() {
    uvec2 at = uvec2(gl_VertexIndex >> 1, gl_InstanceIndex + (gl_VertexIndex & 1));
    scale = find_scale();
    spot.xy = at;
    hole = height_at(at, spot.z) ? 0 : 1;
    vec3 upwards = vec3(-slope(at, uvec2(1, 0)), 1, -slope(at, uvec2(0, 1))) / parameters.spacing;
    normal = mat3(draw.view) * (upwards / length_of(upwards));
    gl_Position = draw.view_projection * vec4(parameters.origin + spot.xzy * parameters.spacing, 1);
}
