// Your own shaders in C. docs/shaders.md teaches them.
#pragma once

#include <transom/c/base.h>

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

/// Where a type's bytes lie, so that a shader's view of them can be checked, or written for you.
typedef struct transom_layout {
    uint64_t struct_size;
    /// A member's name, and its `offsetof`.
    const char* name;
    uint64_t offset;
    /// Of a scalar, a vector or a matrix; none for a struct.
    transom_scalar scalar;
    /// A vector's components are its rows. Zero: one.
    uint32_t rows;
    uint32_t columns;
    transom_bool row_major;
    /// The type's `sizeof`, and with a `shape` that of one item. Zero: numbers with no padding.
    /// A struct must give it.
    uint64_t size;
    /// With a rank, this is a fixed array of the type that the rest describes.
    transom_shape shape;
    /// A struct's name, or "bool" for a u8 that is one.
    const char* type_name;
    /// A struct without them has only its size checked.
    const struct transom_layout* members;
    uint64_t member_count;
} transom_layout;

/// GLSL's rules for laying out a block.
typedef int32_t transom_packing;
enum { TRANSOM_PACKING_SCALAR = 0, TRANSOM_PACKING_STD430 = 1, TRANSOM_PACKING_STD140 = 2 };

/// The GLSL declaration of a struct, padded to lie as `layout` says. Like snprintf, it writes at
/// most `capacity` bytes, the closing zero included, but never part of a character. `length`, which
/// may be null, gets the whole text's, without that zero. It needs no device.
TRANSOM_C_API transom_status transom_layout_get_glsl(const transom_layout* layout,
                                                     transom_packing packing, char* text,
                                                     uint64_t capacity, uint64_t* length);

/// Give exactly one of `glsl`, `path` and `spirv`.
typedef struct transom_source {
    uint64_t struct_size;
    const char* glsl;
    /// A file of GLSL or SPIR-V, which is watched for as long as a layer uses it.
    const char* path;
    const uint32_t* spirv;
    /// In words.
    uint64_t spirv_count;
    /// Picks an entry point, where a module has several for one stage.
    const char* entry;
} transom_source;

/// The first value of a member of a push-constant or uniform block, or of a specialisation
/// constant.
typedef struct transom_parameter {
    uint64_t struct_size;
    const char* name;
    /// A matrix goes column by column. Whole numbers suit integers and bools too.
    const double* numbers;
    uint64_t number_count;
    /// With both, its widget is a slider.
    const double* min;
    const double* max;
} transom_parameter;

typedef int32_t transom_filter;
enum { TRANSOM_FILTER_LINEAR = 0, TRANSOM_FILTER_NEAREST = 1 };

typedef int32_t transom_wrap;
enum { TRANSOM_WRAP_CLAMP = 0, TRANSOM_WRAP_REPEAT = 1, TRANSOM_WRAP_MIRROR = 2 };

/// An array or a texture for a shader to read, or a view for a vertex input. It is found by at
/// most one of `name`, `binding` and `location`, and with none by the array's own name.
typedef struct transom_binding {
    uint64_t struct_size;
    const transom_array* array;
    const char* name;
    const uint32_t* binding;
    const uint32_t* location;
    /// Goes with `binding`.
    uint32_t set;
    /// For a vertex input.
    transom_bool per_instance;
    /// For a texture.
    transom_filter filter;
    transom_wrap wrap;
    /// Lets a block read the bytes in any way it likes.
    transom_bool no_layout_check;
    /// One element of the array, to have each member of a struct checked.
    const transom_layout* layout;
} transom_binding;

/// A fixed number, or however many elements of an array are live in the frame that is drawn.
/// With neither it is unset.
typedef struct transom_count {
    const int64_t* number;
    const transom_array* array;
} transom_count;

/// A storage buffer that shaders may write, found by `name` or by `set` and `binding`. It is zeroed
/// before each picture.
typedef struct transom_scratch {
    uint64_t struct_size;
    const char* name;
    const uint32_t* binding;
    uint32_t set;
    /// The length of its open array. Unset: one element for each pixel.
    transom_count elements;
} transom_scratch;

typedef int32_t transom_topology;
enum {
    TRANSOM_TOPOLOGY_TRIANGLES = 0,
    TRANSOM_TOPOLOGY_TRIANGLE_STRIP = 1,
    TRANSOM_TOPOLOGY_LINES = 2,
    TRANSOM_TOPOLOGY_LINE_STRIP = 3,
    TRANSOM_TOPOLOGY_POINTS = 4
};

typedef int32_t transom_blend;
enum {
    TRANSOM_BLEND_NONE = 0,
    TRANSOM_BLEND_ALPHA = 1,
    TRANSOM_BLEND_PREMULTIPLIED = 2,
    TRANSOM_BLEND_ADDITIVE = 3
};

typedef struct transom_glsl_options {
    uint64_t struct_size;
    /// Searched after the including file's own folder.
    const char* const* include_folders;
    uint64_t include_folder_count;
    /// "NAME" or "NAME=VALUE".
    const char* const* definitions;
    uint64_t definition_count;
} transom_glsl_options;

/// A layer that is drawn by your own shaders.
typedef struct transom_shader {
    uint64_t struct_size;
    /// Without `vertex` it covers the picture.
    const transom_source* fragment;
    const transom_source* vertex;
    /// Runs before each picture, and passes on its results in `scratch`.
    const transom_source* compute;
    const transom_binding* bindings;
    uint64_t binding_count;
    /// Those that are not given here are zero, and constants keep their defaults.
    const transom_parameter* parameters;
    uint64_t parameter_count;
    const transom_scratch* scratch;
    uint64_t scratch_count;
    /// Unset: all the indices, or else the live elements of the vertex inputs.
    transom_count vertices;
    /// Unset: the live elements of the per-instance inputs, or else one.
    transom_count instances;
    /// The compute pass's, along x. Unset: one for each pixel, along x and y.
    transom_count threads;
    /// Of 16- or 32-bit integers, or vectors of them.
    const transom_array* indices;
    transom_topology topology;
    /// Whether it tests depth, and writes it unless it blends. By default, if it has `vertex`.
    transom_choice depth;
    transom_blend blend;
    int32_t panel;
    const transom_glsl_options* glsl;
    const char* name;
    /// As a built-in layer's. It becomes part of the matrices of <transom/view.glsl>.
    const transom_array* transform;
    const double* transform_matrix;
} transom_shader;

/// GLSL that replaces the colouring of an image or a surface: `vec4 color(Cell cell) {...}`.
typedef struct transom_coloring {
    uint64_t struct_size;
    const transom_source* source;
    const transom_parameter* parameters;
    uint64_t parameter_count;
    const transom_glsl_options* glsl;
} transom_coloring;

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
