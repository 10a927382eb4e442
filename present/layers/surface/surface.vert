// Each instance is the strip of triangles between one row and the next.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 to_eye;
layout(location = 2) out float place;
// Above zero in every triangle that has a corner with no height.
layout(location = 3) out float hole;

// The height from the low end of the range to the high end. The longer side is 2 long.
const float relief = 0.6;

vec2 range;

// False where the cell has no height.
bool place_at(uvec2 at, out float found) {
    uint index = at.y * field.columns + at.x;
    float value = scalar_of(read_cell(field, index));
    bool known = index < field.live_cells && is_finite(value);
    found = known ? clamp(place_in(range, value), -4, 5) : 0.5;
    return known;
}

// The change of place from one cell to the next, from the neighbours that have a height.
float slope(uvec2 at, uvec2 step) {
    uvec2 before = max(at, step) - step;
    uvec2 after = min(at + step, uvec2(field.columns, field.rows) - 1);
    float low, high;
    bool has_low = place_at(before, low) && before != at;
    bool has_high = place_at(after, high) && after != at;
    return ((has_high ? high : place) - (has_low ? low : place)) * (has_low && has_high ? 0.5 : 1);
}

void main() {
    uvec2 at = uvec2(gl_VertexIndex >> 1, gl_InstanceIndex + (gl_VertexIndex & 1));
    range = range_of(field);
    hole = place_at(at, place) ? 0 : 1;

    vec2 last = vec2(field.columns, field.rows) - 1;
    float spacing = 2 / max(last.x, last.y);
    vec2 ground = (vec2(at) - last / 2) * spacing;
    vec3 position = vec3(ground.x, (place - 0.5) * relief, ground.y);
    normal = normalize(
        vec3(-slope(at, uvec2(1, 0)), spacing / relief, -slope(at, uvec2(0, 1))));
    to_eye = eye - position;
    gl_Position = view_projection * vec4(position, 1);
}
