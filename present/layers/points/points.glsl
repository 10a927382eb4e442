#include "../common/colours.glsl"

// own[0]: the radius in the world, or else zero; the radius in pixels; the points; and the radius
// in pixels up to which a point is splatted. own[1].x: 1 where later points lie on top.
// With `keeps_bytes`, an element's first word is its colour.
const uint wider_than_a_pixel = 1, with_radius = 2, keeps_bytes = 4, reads_first = 8;

// Up to this radius in pixels a point is a plain square.
const float speck = 1;

// What the scratch buffer has after its pixels.
layout(buffer_reference, buffer_reference_align = 4) buffer LargePoints {
    uint vertices;
    uint instances;
};

// What placing a point needs of the block.
struct Lens {
    mat4 to_clip;
    vec2 half_size;
    float focal_length;
    float world_radius;
    float pixel_radius;
};

Lens lens_of_panel() {
    return Lens(view_projection, viewport.zw / 2, focal, own[0].x, own[0].y);
}

struct Point {
    // In the panel's pixels.
    vec2 centre;
    float radius;
    float depth;
    float w;
};

// False if it is not to be drawn.
bool find_point(Lens lens, vec3 place, uint index, out Point point) {
    vec4 clip = lens.to_clip * vec4(place, 1);
    float nearness = 1 / clip.w;
    bool is_sized = (variant & with_radius) != 0;
    float radius = components_in(extra_format) > 0 ? scalar_of(extra_format, read(extras, extra_format, index)) : lens.world_radius;
    point = Point((clip.xy * nearness + 1) * lens.half_size,
                  max(is_sized ? radius * lens.focal_length * nearness : lens.pixel_radius, picking ? 3 * pixel_scale : 0.5),
                  clip.z * nearness, clip.w);
    return all_finite(place) && (!is_sized || (is_finite(radius) && radius > 0)) && clip.z >= 0 && clip.z <= clip.w;
}
