// A mesh's triangles, for triangles.glsl.
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/triangles.glsl"

// Tells a packed normal from a link that blend.comp has left, as it does if the driver ends its loops.
const uint has_normal = 0x80000000u;

Source positions;
Origin origin;
int exponent;

void begin_triangles() {
    positions = draw.positions;
    origin = draw.local_origin;
    exponent = draw.unit_exponent;
}

uvec3 vertices_of(uint triangle) {
    return index_format.components == 0 ? 3 * triangle + uvec3(0, 1, 2) : read_indices(triangle);
}

uint one_of(uvec3 three, uint which) {
    return mix(mix(three.x, three.y, which == 1), three.z, which == 2);
}

// `extra` has the corners' normals, as blend.comp packs them.
Face face_of(uint triangle) {
    triangle = min(triangle, parameters.triangles - 1);
    return Face(vertices_of(triangle), (variant & is_smooth) != 0 ? read_scratch(own_scratch, triangle, 3).xyz : uvec3(0));
}

bool find_place(Face face, uint which, out vec3 position) {
    uint vertex = one_of(face.elements, which);
    position = read_position(positions, origin, exponent, vertex);
    return vertex < positions.count && all_finite(position);
}

Corner corner_of(Face face, uint which) {
    Corner corner;
    corner.is_known = find_place(face, which, corner.position);
    corner.paint = color_of(find_scale(), one_of(face.elements, which));
    uint digits = one_of(face.extra, which);
    corner.bend = vec4(ivec3(mix(0u, digits, digits >= has_normal)) << ivec3(22, 12, 2) >> 22, 0);
    return corner;
}

// A blended normal that is far from the face's, as at the tip of a cone, would say nothing of it.
vec3 normal_at(vec4 bend, vec3 flat_normal) {
    vec3 normal = bend.xyz * inversesqrt(max(dot(bend, bend), 1));
    float cosine = dot(normal, flat_normal);
    return mix(flat_normal, normal * sign(cosine), bvec3(abs(cosine) > max(parameters.crease_cosine, 0)));
}

vec4 color_of_paint(vec4 paint) {
    return paint;
}
