// A mesh's triangles, for triangles.glsl. A quad is two of them, and each instance has all of them.
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/contours.glsl"
#include "../common/triangles.glsl"
#include "texture.glsl"

// Tells a packed normal from a link that blend.comp has left, as it does if the driver ends its loops.
const uint has_normal = 0x80000000u;
const bool is_instanced = (layer_flags & has_instances) != 0;

Source positions;
Source index_source;
Origin origin;
int exponent;
uint own_triangles;
uint sheet_faces;

void begin_triangles() {
    positions = draw.positions;
    index_source = draw.indices;
    origin = draw.local_origin;
    if (is_instanced) {
        origin = at_zero;
    }
    exponent = draw.unit_exponent;
    own_triangles = max(parameters.triangles, 1);
    sheet_faces = max(draw.faces_in_row, 1);
}

bool is_of_quads() {
    return (variant & is_sheet) != 0 || index_format.components == 4;
}

// A quad is cut from its first corner to its third. One that repeats a corner is a triangle.
uvec3 vertices_of(uint triangle, out bool has_diagonal) {
    has_diagonal = false;
    if (!is_of_quads()) {
        return index_format.components == 0 ? 3 * triangle + uvec3(0, 1, 2) : read_indices(index_source, index_format, triangle).xyz;
    }
    uint face = triangle / 2;
    uvec4 corners = (variant & is_sheet) != 0 ? face + face / sheet_faces + uvec4(0, 1, sheet_faces + 2, sheet_faces + 1) : read_indices(index_source, index_format, face);
    has_diagonal = all(notEqual(corners, corners.yzwx));
    return mix(mix(corners.xyz, corners.xwz, bvec3(triangle % 2)), uvec3(no_element), bvec3(any(greaterThanEqual(corners, uvec4(positions.count)))));
}

uvec3 vertices_of(uint triangle) {
    bool unused;
    return vertices_of(triangle, unused);
}

// `extra` has the corners' normals, as blend.comp packs them.
Face face_of(uint triangle) {
    uint instance = is_instanced ? min(triangle / own_triangles, parameters.instances - 1) : 0;
    triangle = min(triangle - instance * own_triangles, own_triangles - 1);
    bool has_diagonal;
    uvec3 vertices = vertices_of(triangle, has_diagonal);
    Face face = plain_face(vertices, (variant & (is_smooth | has_normals)) == is_smooth ? read_scratch(own_scratch, triangle, 3).xyz : uvec3(0));
    face.traits = has_diagonal ? 2 : 0;
    face.colors = (variant & colors_instances) != 0 ? uvec3(instance) : (variant & colors_faces) != 0 ? uvec3(is_of_quads() ? triangle / 2 : triangle) : vertices;
    face.ids = face.colors;
    if (is_instanced) {
        face.ids += (variant & colors_instances) != 0 ? 0 : instance * draw.ids_per_instance;
        face.placement = transpose(mat3x4(uintBitsToFloat(read_scratch(table_scratch, 3 * instance, 4)), uintBitsToFloat(read_scratch(table_scratch, 3 * instance + 1, 4)),
                                          uintBitsToFloat(read_scratch(table_scratch, 3 * instance + 2, 4))));
        face.elements = mix(uvec3(no_element), vertices, bvec3(is_finite(face.placement[0].x)));
    } else if ((variant & is_textured) != 0) {
        face.ids += draw.first_position;
    }
    return face;
}

bool find_place(Face face, uint which, out vec3 position) {
    uint vertex = one_of(face.elements, which);
    position = read_position(positions, origin, exponent, vertex);
    return vertex < positions.count && all_finite(position);
}

// Of length 1, or zero.
vec3 given_normal(uint vertex) {
    vec3 normal = narrowed(split(auxiliary_format.scalar, read_three(draw.auxiliary, auxiliary_format, vertex))).xyz;
    normal = mix(vec3(0), normal, bvec3(all_finite(normal)));
    return normal / max(length_of(normal), 1e-37);
}

Corner corner_of(Face face, uint which) {
    Corner corner;
    corner.is_known = find_place(face, which, corner.position);
    uint vertex = one_of(face.elements, which);
    corner.paint = (variant & is_textured) != 0 ? read_uv(vertex) : paint_of(find_scale(), one_of(face.colors, which));
    uint digits = one_of(face.extra, which);
    corner.bend = vec4((variant & has_normals) != 0 ? 2 * given_normal(vertex) : vec3(ivec3(mix(0u, digits, digits >= has_normal)) << ivec3(22, 12, 2) >> 22), 0);
    return corner;
}

// A blended normal that is far from the face's, as at the tip of a cone, would say nothing of it.
vec3 normal_at(vec4 bend, vec3 flat_normal) {
    vec3 normal = bend.xyz * inversesqrt(max(dot(bend, bend), 1));
    if ((variant & has_normals) != 0) {
        return mix(normal, flat_normal, bvec3(normal == vec3(0)));
    }
    float cosine = dot(normal, flat_normal);
    return mix(flat_normal, normal * sign(cosine), bvec3(abs(cosine) > max(parameters.crease_cosine, 0)));
}

vec4 color_of_paint(vec4 paint, vec4 across, vec4 down) {
    if ((variant & is_textured) != 0) {
        return sample_texture(paint.xy, across.xy, down.xy);
    }
    vec4 usual = color_of_blend(paint);
    return vec4(mix(usual.rgb, with_contours(usual.rgb, paint.x, vec2(across.x, down.x)), bvec3(paint.y > 0.999)), usual.a);
}
