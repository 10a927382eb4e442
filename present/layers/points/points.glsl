// Where a point lies on the screen, for each of the ways of drawing that points.cpp describes.
#include "parameters.h"
#include "../common/colors.glsl"

// The start of the indirect draw that follows the pixels in the scratch buffer.
layout(buffer_reference, buffer_reference_align = 4) buffer LargePoints {
    uint vertices;
    uint instances;
};

// What projecting a point needs of the uniform block, so that a loop can read it once.
struct Projector {
    mat4 to_clip;
    vec2 half_size;
    float focal_length;
    float world_radius;
    float pixel_radius;
};

Projector panel_projector() {
    return Projector(draw.view_projection, draw.viewport.zw / 2, draw.focal, parameters.world_radius, parameters.pixel_radius);
}

struct Point {
    // In the panel's pixels.
    vec2 centre;
    float radius;
    float depth;
    float w;
};

// False if the point is not to be drawn.
bool find_point(Projector projector, vec3 position, uint index, out Point point) {
    vec4 clip = projector.to_clip * vec4(position, 1);
    float nearness = 1 / clip.w;
    bool is_sized = (variant & with_radius) != 0;
    float radius = auxiliary_format.components > 0 ? read_length(index) : projector.world_radius;
    point = Point((clip.xy * nearness + 1) * projector.half_size,
                  max(is_sized ? radius * projector.focal_length * nearness : projector.pixel_radius, picking ? 3 * draw.pixel_scale : 0.5),
                  clip.z * nearness, clip.w);
    return all_finite(position) && (!is_sized || (is_finite(radius) && radius > 0)) && clip.z >= 0 && clip.z <= clip.w;
}
