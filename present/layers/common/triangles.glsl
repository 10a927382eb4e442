// What meshes and surfaces share. The layer's own file includes this, and defines the functions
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
};

struct Corner {
    // In the local frame.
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
// Before lighting, and with its own alpha.
vec4 color_of_paint(vec4 paint);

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

struct Triangle {
    uvec3 elements;
    // A column for each corner, in the local frame.
    mat3 positions;
    mat3x4 paints;
    mat3 normals;
    vec3 flat_normal;
    bool is_known;
};

Triangle read_triangle(uint index) {
    Face face = face_of(index);
    Triangle read_so_far = Triangle(face.elements, mat3(0), mat3x4(0), mat3(0), vec3(0), true);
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
    read_so_far.flat_normal = flat_normal;
    read_so_far.normals = (variant & is_smooth) != 0 ? mat3(normal_at(bends[0], flat_normal), normal_at(bends[1], flat_normal), normal_at(bends[2], flat_normal))
                                                     : mat3(flat_normal, flat_normal, flat_normal);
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
