// Each instance is the strip of triangles between one row and the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "../common/colours.glsl"

// In the camera's space.
layout(location = 0) out vec3 normal;
// The column, the row, and the place in the range.
layout(location = 1) out vec3 spot;
// Above zero in every triangle that has a corner with no height.
layout(location = 2) out float hole;

// own[0].xyz: the box's low corner. own[1].xyz: a column's, the range's and a row's extent.

vec2 range;

// False where the cell has no height.
bool place_at(uvec2 at, out float found) {
    uint index = at.y * grid.x + at.x;
    float value = scalar_of(tint_format, read_tint(index));
    bool known = index < tints.count && is_finite(value);
    found = known ? clamp(place_in(range, value), -4, 5) : 0.5;
    return known;
}

// The change of place from one cell to the next, from the neighbours that have a height.
float slope(uvec2 at, uvec2 step) {
    uvec2 before = max(at, step) - step;
    uvec2 after = min(at + step, grid.xy - 1);
    float low, high;
    bool has_low = place_at(before, low) && before != at;
    bool has_high = place_at(after, high) && after != at;
    return ((has_high ? high : spot.z) - (has_low ? low : spot.z)) * (has_low && has_high ? 0.5 : 1);
}

void main() {
    uvec2 at = uvec2(gl_VertexIndex >> 1, gl_InstanceIndex + (gl_VertexIndex & 1));
    range = find_range();
    spot.xy = at;
    hole = place_at(at, spot.z) ? 0 : 1;
    vec3 upwards = vec3(-slope(at, uvec2(1, 0)), 1, -slope(at, uvec2(0, 1))) / own[1].xyz;
    normal = mat3(view) * (upwards / length_of(vec4(upwards, 0)));
    gl_Position = view_projection * vec4(own[0].xyz + spot.xzy * own[1].xyz, 1);
}
