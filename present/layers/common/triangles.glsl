// What meshes, surfaces and cells share. The layer's own file includes this, and defines the functions
// that are declared here. Its three shaders then include one each of triangles_*.glsl.
//
// A layer with few triangles is rasterised: the vertex shader reads its corner, and hands
// that on. One with many is splatted (splatter.hpp), and the fragment shader reads the triangle
// that has won its pixel. It does that for the large triangles too, so one pipeline draws both.
//
// Colorings are compiled with this, so no name here may be a swizzle or a built-in function.

// All that a layer has to know of one triangle to find its corners.
struct Face {
    uvec3 elements;
    // Whatever else the layer wants to keep.
    uvec3 extra;
    // The element of the colours that each corner has, and what hovering finds near it.
    uvec3 colors;
    uvec3 ids;
    // A bit for each corner whose opposite edge is no true one, such as a quad's diagonal, and `is_cap`.
    uint traits;
    // From its corners' positions to the local frame.
    mat4x3 placement;
};

// It lies in the clip plane, and fills the cut.
const uint is_cap = 8;
const bool is_placed = (layer_flags & (is_transformed | has_instances)) != 0;

struct Corner {
    // Before the face's placement.
    vec3 position;
    // It is interpolated across the triangle, and then `color_of_paint` takes it.
    vec4 paint;
    // What `normal_at` needs.
    vec4 bend;
    bool is_known;
};

// Copies what the others need of the uniform block, which a CPU driver would read for each triangle.
void begin_triangles();
Face face_of(uint triangle);
// False if the corner has no place, and the triangle is left out.
bool find_place(Face face, uint which, out vec3 position);
Corner corner_of(Face face, uint which);
// With `is_smooth`. `flat_normal` is the triangle's, and the result has a length of 1. The three corners'
// must point to the same side.
vec3 normal_at(vec4 bend, vec3 flat_normal);
// Before lighting, and with its own alpha. `across` and `down` are the changes to the next pixel's paint.
vec4 color_of_paint(vec4 paint, vec4 across, vec4 down);

mat4x3 layers_placement;

void begin_faces() {
    layers_placement = mat4x3(draw.placement);
    begin_triangles();
}

Face plain_face(uvec3 elements, uvec3 extra) {
    return Face(elements, extra, elements, elements, 0, layers_placement);
}

uint one_of(uvec3 three, uint which) {
    return mix(mix(three.x, three.y, which == 1), three.z, which == 2);
}

vec3 placed(Face face, vec3 position) {
    return is_placed ? moved_by(face.placement, position) : position;
}

// In pixels.
float wire_half_width() {
    return 0.55 * draw.pixel_scale;
}

// Of length 1, or zero if the triangle has no area.
vec3 normal_between(vec3 one_side, vec3 other_side) {
    vec3 sizes = max(abs(one_side), abs(other_side));
    float unit = 1 / max(max(max(sizes.x, sizes.y), sizes.z), 1e-30);
    vec3 across = cross(one_side * unit, other_side * unit);
    return across * inversesqrt(max(dot(across, across), 1e-36));
}

// Of length 1, in the local frame.
vec3 placed_normal(Face face, vec3 normal) {
    if (!is_placed) {
        return normal;
    }
    mat3 axes = mat3(face.placement);
    vec3 sizes = max(max(abs(axes[0]), abs(axes[1])), abs(axes[2]));
    axes /= max(max(max(sizes.x, sizes.y), sizes.z), 1e-30);
    vec3 turned = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * normal;
    return turned * inversesqrt(max(dot(turned, turned), 1e-36));
}

struct Triangle {
    uvec3 ids;
    uint traits;
    // A column for each corner, in the local frame.
    mat3 positions;
    mat3x4 paints;
    mat3 normals;
    vec3 flat_normal;
    bool is_known;
};

Triangle read_triangle(uint index) {
    Face face = face_of(index);
    Triangle read_so_far = Triangle(face.ids, face.traits, mat3(0), mat3x4(0), mat3(0), vec3(0), true);
    mat3x4 bends = mat3x4(0);
    // The driver unrolls this once it has folded the formats. Three calls would each be compiled for
    // all formats, and an index into a matrix would put that into memory.
    for (uint which = 0; which < 3; ++which) {
        Corner corner = corner_of(face, which);
        read_so_far.positions = mat3(read_so_far.positions[1], read_so_far.positions[2], corner.position);
        read_so_far.paints = mat3x4(read_so_far.paints[1], read_so_far.paints[2], corner.paint);
        bends = mat3x4(bends[1], bends[2], corner.bend);
        read_so_far.is_known = read_so_far.is_known && corner.is_known;
    }
    vec3 flat_normal = normal_between(read_so_far.positions[1] - read_so_far.positions[0], read_so_far.positions[2] - read_so_far.positions[0]);
    mat3 normals = (variant & is_smooth) != 0 ? mat3(normal_at(bends[0], flat_normal), normal_at(bends[1], flat_normal), normal_at(bends[2], flat_normal))
                                              : mat3(flat_normal, flat_normal, flat_normal);
    read_so_far.flat_normal = placed_normal(face, flat_normal);
    read_so_far.normals = mat3(placed_normal(face, normals[0]), placed_normal(face, normals[1]), placed_normal(face, normals[2]));
    read_so_far.positions = mat3(placed(face, read_so_far.positions[0]), placed(face, read_so_far.positions[1]), placed(face, read_so_far.positions[2]));
    return read_so_far;
}

// Both ways of drawing round a corner to the same step of a pixel, so that no crack opens between a
// splatted triangle and a rasterised one. The result counts steps from the panel's corner.
vec2 in_subpixels(vec4 clip, vec2 half_panel) {
    precise vec2 steps = (clip.xy * (1 / clip.w) + 1) * half_panel;
    return roundEven(steps);
}

vec4 clip_of(mat4 to_clip, vec3 position) {
    precise vec4 clip = to_clip[0] * position.x + to_clip[1] * position.y + to_clip[2] * position.z + to_clip[3];
    return clip;
}
