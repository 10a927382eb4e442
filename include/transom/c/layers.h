// Layers in C. A layer's handle is safe to use from any thread. docs/layers.md shows each kind.
#pragma once

#include <transom/c/base.h>
#include <transom/c/shader.h>

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C
#ifdef __cplusplus
extern "C" {
#endif

// Every built-in layer has these members:
// - `name`, for labels and errors. Null: its first array's.
// - `panel`, from 0 to 15. Panels lie side by side, each with a camera of its own.
// - `colormap`, and `range_min` and `range_max` for the values at its ends. A null end is found on
//   the GPU for each frame, but on a linear scale colours and u8 images have their full one.
// - `range_min_percentile` and `range_max_percentile`, from 0 to 100, in place of those values.
// - `range_group`: layers that give the same name share one scale and one colour bar. They take the
//   colormap, range and label of the first of them, and its null ends are fitted to all of their
//   data.
// - `colormap_table`, in place of `colormap`: `colormap_count` colours, each three numbers
//   from 0 to 1, used as `colormap_kind` says. `colormap_reversed` turns either round.
// - `label`, the title of its colour bar. Null: its name.
// - `transform` or `transform_matrix`, an affine map from its own coordinates to the world's. The
//   first is numbers that a kernel can write: `{4, 4}`, `{3, 4}`, one element that is such a
//   matrix, or seven, which are a position and then a quaternion's x, y, z and w. The second is 16
//   fixed numbers. Unlike a camera's, these matrices go row by row, and end in 0, 0, 0, 1.
//
// Where it has them, `clip` cuts it after the transform, and `contour_count` is a number of contour
// lines, at most 64. They lie at `contour_levels`, or if that is null, cut the range evenly.
//
// Where it has them, `color` is three numbers from 0 to 1 for all elements, and `colors` gives each
// an RGB colour, an RGBA one or a scalar for the colormap. `opacity` is from 0, which is clear, to
// 1, which null means. Positions are 2-, 3- or 4-vectors, or scalars with such a last axis.

typedef int32_t transom_colormap;
enum {
    /// Grey for u8 images, coolwarm for a symmetric range, and viridis for everything else.
    TRANSOM_COLORMAP_AUTOMATIC = 0,
    TRANSOM_COLORMAP_VIRIDIS = 1,
    TRANSOM_COLORMAP_MAGMA = 2,
    TRANSOM_COLORMAP_INFERNO = 3,
    TRANSOM_COLORMAP_TURBO = 4,
    TRANSOM_COLORMAP_COOLWARM = 5,
    TRANSOM_COLORMAP_GREY = 6,
    /// A circle of hues, for angles and phases.
    TRANSOM_COLORMAP_CYCLIC = 7,
    /// Ten distinct colours, for labels.
    TRANSOM_COLORMAP_CATEGORICAL = 8
};

typedef int32_t transom_colormap_kind;
enum {
    /// From 2 to 65,536 colours, which are spread evenly over the range, and blended.
    TRANSOM_COLORMAP_KIND_CONTINUOUS = 0,
    /// The same, but the last colour leads back to the first, and values past the range wrap round.
    TRANSOM_COLORMAP_KIND_CYCLIC = 1,
    /// The range is cut into one step for each of up to 256 colours. Integers with no range are
    /// labels instead: label k has colour k, and past the last the colours repeat.
    TRANSOM_COLORMAP_KIND_CATEGORICAL = 2
};

typedef int32_t transom_scale;
enum { TRANSOM_SCALE_LINEAR = 0, TRANSOM_SCALE_LOGARITHMIC = 1, TRANSOM_SCALE_SYMMETRIC = 2 };

/// Where a grid lies in the world: columns along x, rows along y, and slabs along z.
typedef struct transom_box {
    float min[3];
    float max[3];
} transom_box;

/// The same in double precision. A layer takes a `box` or a `box64`, and not both.
typedef struct transom_box64 {
    double min[3];
    double max[3];
} transom_box64;

/// In elements.
typedef struct transom_region {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} transom_region;

/// In the world. As a layer's `clip`, it removes what lies on the side that the normal points to.
typedef struct transom_plane {
    double point[3];
    double normal[3];
} transom_plane;

/// What an array has one value for. As `values_on` it is an `int64_t`, so that no padding follows.
typedef int32_t transom_location;
enum {
    /// It goes by the counts, and fails if several fit.
    TRANSOM_LOCATION_AUTOMATIC = 0,
    TRANSOM_LOCATION_NODES = 1,
    TRANSOM_LOCATION_CELLS = 2,
    TRANSOM_LOCATION_INSTANCES = 3,
    TRANSOM_LOCATION_VERTICES = 1,
    TRANSOM_LOCATION_FACES = 2
};

/// Which axis of an image has its channels. In a batch, the first is the one after the pictures'.
/// With none, three axes are a batch of pictures of one channel.
typedef int32_t transom_channels;
enum {
    TRANSOM_CHANNELS_AUTOMATIC = 0,
    TRANSOM_CHANNELS_LAST = 1,
    TRANSOM_CHANNELS_FIRST = 2,
    TRANSOM_CHANNELS_NONE = 3
};

typedef int32_t transom_tone_map;
enum { TRANSOM_TONE_MAP_NONE = 0, TRANSOM_TONE_MAP_REINHARD = 1, TRANSOM_TONE_MAP_ACES = 2 };

/// A 2D picture with row 0 on top.
typedef struct transom_image {
    uint64_t struct_size;
    /// `{height, width}` of scalars or of 3- or 4-vectors; scalars with an axis of 1, 3 or 4
    /// channels; or a texture. With one more axis in front it is a batch of up to 65,536 pictures,
    /// which are drawn as a grid on one colour scale.
    const transom_array* pixels;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    transom_channels channels;
    /// In stops. Then comes the tone map, and then the power of 1 / gamma. A gamma of zero is 1.
    float exposure;
    transom_tone_map tone_map;
    float gamma;
    /// Shows only this part.
    const transom_region* region;
    /// Each pixel's distance along the camera's axis, for composing with 3D layers.
    const transom_array* depth;
    /// Null: an element is one unit wide, from the origin.
    const transom_box* box;
    const transom_coloring* coloring;
    const transom_box64* box64;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    /// Not zero for linear light: the sRGB curve, in place of a gamma.
    uint64_t srgb;
    /// For a stretched grid: scalars that rise or fall along the columns, and along the rows. One
    /// for each value puts the values on nodes, and one more puts them in cells. An axis with none
    /// follows the box.
    const transom_array* coordinates[2];
    /// Whether the box runs from the first value to the last, or round their cells. Values are
    /// interpolated between nodes. Zero: as the coordinates say, and otherwise in cells.
    int64_t values_on;
    /// For a curvilinear grid: a position for each value, or for each corner of their cells.
    const transom_array* positions;
    const double* contour_levels;
    uint64_t contour_count;
    const transom_array* transform;
    const double* transform_matrix;
    /// Of a batch's grid. Zero: about as many as it has rows.
    int64_t columns;
} transom_image;

/// A lit height field. The range scales the relief as well as the colours.
typedef struct transom_surface {
    uint64_t struct_size;
    /// Scalars of shape `{rows, columns}`, at least two of each.
    const transom_array* height;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    /// Here rows run along z, and the range along y. Null: 2 long and 0.6 high, about the origin.
    const transom_box* box;
    const transom_coloring* coloring;
    const transom_box64* box64;
    const double* range_min_percentile;
    const double* range_max_percentile;
    /// As a mesh's.
    const double* crease_angle;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    /// As an image's, but with no coordinates the values are by default on nodes.
    const transom_array* coordinates[2];
    int64_t values_on;
    const double* contour_levels;
    uint64_t contour_count;
    const transom_array* transform;
    const double* transform_matrix;
    const transom_plane* clip;
} transom_surface;

typedef int32_t transom_point_style;
enum {
    /// Spheres in 3D, and flat in 2D.
    TRANSOM_POINT_STYLE_AUTOMATIC = 0,
    TRANSOM_POINT_STYLE_FLAT = 1,
    TRANSOM_POINT_STYLE_SPHERES = 2,
    /// Each pixel shows how many points fall into it.
    TRANSOM_POINT_STYLE_DENSITY = 3
};

typedef struct transom_points {
    uint64_t struct_size;
    const transom_array* positions;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    transom_point_style style;
    const float* color;
    const transom_array* colors;
    /// In the world's units: one for all, or a scalar for each.
    const double* radius;
    const transom_array* radii;
    /// Without either, the diameter in pixels. Null: smaller, the more points there are.
    const double* pixels;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    const transom_array* transform;
    const double* transform_matrix;
    const transom_plane* clip;
} transom_points;

/// One line through the positions, or one for each row where they have two axes.
typedef struct transom_lines {
    uint64_t struct_size;
    const transom_array* positions;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    /// In pixels. Zero: 2.
    float width;
    /// Without indices: a segment from each even position to the next.
    transom_bool pairs;
    /// Pairs of integers: one segment each.
    const transom_array* indices;
    const float* color;
    const transom_array* colors;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    const transom_array* transform;
    const double* transform_matrix;
    const transom_plane* clip;
} transom_lines;

typedef int32_t transom_wireframe;
enum { TRANSOM_WIREFRAME_NONE = 0, TRANSOM_WIREFRAME_OVER = 1, TRANSOM_WIREFRAME_ONLY = 2 };

typedef int32_t transom_quaternion_order;
enum { TRANSOM_QUATERNION_ORDER_XYZW = 0, TRANSOM_QUATERNION_ORDER_WXYZ = 1 };

typedef struct transom_mesh {
    uint64_t struct_size;
    const transom_array* positions;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    /// Keeps normals from being blended across edges.
    transom_bool flat;
    transom_wireframe wireframe;
    /// Three integers for each triangle, or four for each quad. Without them, `{3 * n}` and
    /// `{n, 3}` positions are triangles, and any other `{rows, columns}` a sheet of quads.
    const transom_array* indices;
    const float* color;
    const transom_array* colors;
    const double* range_min_percentile;
    const double* range_max_percentile;
    /// In degrees. An edge is a crease if its triangles' planes differ by more. Null: 40.
    const double* crease_angle;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    /// Whether `colors` has a value for each of the vertices, the faces or the instances.
    transom_location color_on;
    transom_quaternion_order quaternion_order;
    /// Copies of the mesh. For each, a matrix or seven numbers as `transform` takes them, or only a
    /// position. Positions may come with `quaternions`, of any length above zero.
    const transom_array* instances;
    const transom_array* quaternions;
    /// One for each position, of any length, in place of those that are found on the GPU.
    const transom_array* normals;
    /// In place of a colour: a picture with its channels last, and a place in it for each position.
    /// (0, 0) is the start of row 0, and (1, 1) the end of the last row. Past those it repeats.
    const transom_array* texture;
    const transom_array* uvs;
    /// Of a scalar for each vertex.
    const double* contour_levels;
    uint64_t contour_count;
    const transom_array* transform;
    const double* transform_matrix;
    const transom_plane* clip;
} transom_mesh;

/// Tetrahedra or hexahedra, of which the outer faces are drawn. A cell is left out if an index is
/// out of range, or so many are repeated that it has no volume.
typedef struct transom_cells {
    uint64_t struct_size;
    const transom_array* positions;
    /// Four or eight integers for each cell, in VTK's order.
    const transom_array* indices;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    /// Whether `colors` has a value for each of the nodes or the cells.
    transom_location color_on;
    const float* color;
    const transom_array* colors;
    /// Not zero to outline each cell.
    uint64_t edges;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    const transom_array* transform;
    const double* transform_matrix;
    /// The cut shows the cells there.
    const transom_plane* clip;
} transom_cells;

/// A vector field, thinned to stay readable, and by default coloured by magnitude.
typedef struct transom_arrows {
    uint64_t struct_size;
    /// On a grid, `{rows, columns}` or `{slabs, rows, columns}`, or one for each position.
    const transom_array* vectors;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    const transom_array* positions;
    const float* color;
    const transom_array* colors;
    /// The length of a vector of 1. Null: the longest reaches its neighbour.
    const double* scale;
    /// About how far apart arrows are kept, in pixels; zero draws them all. Null: 28.
    const double* spacing;
    /// A grid's place. Null: an image's in 2D, and a volume's in 3D.
    const transom_box* box;
    const transom_box64* box64;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    /// As an image's, and along the slabs.
    const transom_array* coordinates[3];
    int64_t values_on;
    const transom_array* transform;
    const double* transform_matrix;
    const transom_plane* clip;
} transom_arrows;

typedef int32_t transom_volume_mode;
enum {
    TRANSOM_VOLUME_MODE_RAY_MARCH = 0,
    TRANSOM_VOLUME_MODE_MAXIMUM = 1,
    TRANSOM_VOLUME_MODE_ISOSURFACE = 2,
    TRANSOM_VOLUME_MODE_SLICES = 3
};

typedef struct transom_volume {
    uint64_t struct_size;
    /// Scalars of shape `{slabs, rows, columns}`.
    const transom_array* values;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    transom_scale range_scale;
    transom_volume_mode mode;
    /// From 0 to 1, evenly spread over the range. None: 0 and 1, or on a symmetric scale 1, 0
    /// and 1.
    const float* opacities;
    uint64_t opacity_count;
    /// At an opacity of 1, light falls by e this many times along the longest side. Null: 20.
    const double* density;
    /// The isosurface's value. Null: the middle of the range.
    const double* level;
    /// Three numbers from 0 to 1: where the slices cross x, y and z. A NaN leaves one out.
    /// Null: the middle.
    const float* slices;
    /// Null: cubic voxels, 2 along the longest side, about the origin.
    const transom_box* box;
    const transom_box64* box64;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    /// As an image's, and along the slabs.
    const transom_array* coordinates[3];
    int64_t values_on;
    /// Scalars in the shape of `values`, which colour the isosurface. The colormap and the range
    /// are then theirs.
    const transom_array* colors;
    const transom_array* transform;
    const double* transform_matrix;
    /// The cut shows the values there: all of them, or for an isosurface those above the level.
    const transom_plane* clip;
} transom_volume;

typedef int32_t transom_splat_style;
enum {
    TRANSOM_SPLAT_STYLE_COLOR = 0,
    /// Each pixel's mean distance along the camera's axis, through the colormap.
    TRANSOM_SPLAT_STYLE_DEPTH = 1,
    /// Lit and opaque: the surface on which each one's opacity has fallen to 0.1, and at
    /// least one standard deviation out.
    TRANSOM_SPLAT_STYLE_ELLIPSOIDS = 2
};

/// 3D Gaussians, drawn by gsplat's rules. One is left out if any of its numbers is not finite.
typedef struct transom_splats {
    uint64_t struct_size;
    const transom_array* means;
    /// Rotations with w first, of any length above zero.
    const transom_array* quats;
    /// Three standard deviations for each.
    const transom_array* scales;
    const transom_array* opacities;
    /// An RGB colour or a scalar for the colormap; or `{n, k}` of RGB, for 1, 4, 9 or 16 spherical
    /// harmonics.
    const transom_array* colors;
    /// With this, `colors` has only each splat's first harmonic, and this the other 3, 8 or 15.
    const transom_array* colors_rest;
    /// For a model's raw parameters.
    transom_bool log_scales;
    transom_bool logit_opacities;
    /// For a model that was trained in gsplat's mode of that name.
    uint64_t antialiased;
    transom_splat_style style;
    transom_scale range_scale;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    const transom_array* transform;
    const double* transform_matrix;
    const transom_plane* clip;
} transom_splats;

/// A frustum for each pinhole camera. A click on one looks through it.
typedef struct transom_cameras {
    uint64_t struct_size;
    /// For each, a matrix or seven numbers as `transform` takes them, from the camera to the world.
    const transom_array* poses;
    /// For all or for each: K as `{3, 3}`, or fx, fy, cx and cy, which a width and a height may
    /// follow.
    const transom_array* intrinsics;
    /// Of their pictures, in pixels, unless the intrinsics have them.
    int32_t width;
    int32_t height;
    /// Of the poses' axes, and of the pixels' centres. Zero is OpenGL's.
    transom_convention convention;
    transom_scale range_scale;
    /// Not zero if the poses lead the other way, as view matrices do.
    uint64_t world_to_camera;
    /// `{n, rows, columns}` of colours or greys, with row 0 on top.
    const transom_array* thumbnails;
    /// From an eye to its picture. Null: smaller, the more cameras there are.
    const double* size;
    const float* color;
    const transom_array* colors;
    const char* name;
    int32_t panel;
    transom_colormap colormap;
    const double* range_min;
    const double* range_max;
    const double* range_min_percentile;
    const double* range_max_percentile;
    const char* range_group;
    const float* colormap_table;
    uint64_t colormap_count;
    transom_colormap_kind colormap_kind;
    transom_bool colormap_reversed;
    const char* label;
    const double* opacity;
    const transom_array* transform;
    const double* transform_matrix;
    const transom_plane* clip;
} transom_cameras;

/// An array with one axis as a curve over its indices. The range is that of the vertical axis.
typedef struct transom_curve {
    uint64_t struct_size;
    const transom_array* values;
    const char* name;
    int32_t panel;
    transom_scale range_scale;
    const double* range_min;
    const double* range_max;
    const double* range_min_percentile;
    const double* range_max_percentile;
} transom_curve;

/// How the values of an array of any shape are spread over the range.
typedef struct transom_histogram {
    uint64_t struct_size;
    const transom_array* values;
    const char* name;
    int32_t panel;
    transom_scale range_scale;
    const double* range_min;
    const double* range_max;
    const double* range_min_percentile;
    const double* range_max_percentile;
    /// At most 1024. Zero: 64.
    int64_t bins;
} transom_histogram;

/// Each adds a layer, in front of earlier ones where depth does not decide, and waits for its
/// pipelines to be built. The viewer keeps the arrays alive. `layer` may be null.
TRANSOM_C_API transom_status transom_viewer_add_image(transom_viewer* viewer,
                                                      const transom_image* image,
                                                      transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_surface(transom_viewer* viewer,
                                                        const transom_surface* surface,
                                                        transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_points(transom_viewer* viewer,
                                                       const transom_points* points,
                                                       transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_lines(transom_viewer* viewer,
                                                      const transom_lines* lines,
                                                      transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_mesh(transom_viewer* viewer,
                                                     const transom_mesh* mesh,
                                                     transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_cells(transom_viewer* viewer,
                                                      const transom_cells* cells,
                                                      transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_arrows(transom_viewer* viewer,
                                                       const transom_arrows* arrows,
                                                       transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_volume(transom_viewer* viewer,
                                                       const transom_volume* volume,
                                                       transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_splats(transom_viewer* viewer,
                                                       const transom_splats* splats,
                                                       transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_cameras(transom_viewer* viewer,
                                                        const transom_cameras* cameras,
                                                        transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_curve(transom_viewer* viewer,
                                                      const transom_curve* curve,
                                                      transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_histogram(transom_viewer* viewer,
                                                          const transom_histogram* histogram,
                                                          transom_layer** layer);
TRANSOM_C_API transom_status transom_viewer_add_shader(transom_viewer* viewer,
                                                       const transom_shader* shader,
                                                       transom_layer** layer);
/// The layer stays in its viewer.
TRANSOM_C_API void transom_layer_destroy(transom_layer* layer);

/// Each replaces a layer of any kind, keeping its place in the drawing order. On failure nothing
/// changes. Once the layer or its viewer is gone, these and the calls below change nothing, and
/// their results are zero or empty.
TRANSOM_C_API transom_status transom_layer_set_image(transom_layer* layer,
                                                     const transom_image* image);
TRANSOM_C_API transom_status transom_layer_set_surface(transom_layer* layer,
                                                       const transom_surface* surface);
TRANSOM_C_API transom_status transom_layer_set_points(transom_layer* layer,
                                                      const transom_points* points);
TRANSOM_C_API transom_status transom_layer_set_lines(transom_layer* layer,
                                                     const transom_lines* lines);
TRANSOM_C_API transom_status transom_layer_set_mesh(transom_layer* layer, const transom_mesh* mesh);
TRANSOM_C_API transom_status transom_layer_set_cells(transom_layer* layer,
                                                     const transom_cells* cells);
TRANSOM_C_API transom_status transom_layer_set_arrows(transom_layer* layer,
                                                      const transom_arrows* arrows);
TRANSOM_C_API transom_status transom_layer_set_volume(transom_layer* layer,
                                                      const transom_volume* volume);
TRANSOM_C_API transom_status transom_layer_set_splats(transom_layer* layer,
                                                      const transom_splats* splats);
TRANSOM_C_API transom_status transom_layer_set_cameras(transom_layer* layer,
                                                       const transom_cameras* cameras);
TRANSOM_C_API transom_status transom_layer_set_curve(transom_layer* layer,
                                                     const transom_curve* curve);
TRANSOM_C_API transom_status transom_layer_set_histogram(transom_layer* layer,
                                                         const transom_histogram* histogram);
TRANSOM_C_API transom_status transom_layer_set_shader(transom_layer* layer,
                                                      const transom_shader* shader);

/// Takes the layer out of its viewer. The handle must still be destroyed.
TRANSOM_C_API transom_status transom_layer_remove(transom_layer* layer);
TRANSOM_C_API transom_status transom_layer_is_shown(const transom_layer* layer,
                                                    transom_bool* shown);

/// Whether the layer is drawn. If the user has ticked or cleared its checkbox in the control panel,
/// that counts instead of what the program sets, until they reset it.
TRANSOM_C_API transom_status transom_layer_set_visible(transom_layer* layer, transom_bool visible);
TRANSOM_C_API transom_status transom_layer_is_visible(const transom_layer* layer,
                                                      transom_bool* visible);

/// Sets a parameter of a shader or a colouring, from the next picture on. It waits only for the
/// pipeline of a specialisation constant's new value.
TRANSOM_C_API transom_status transom_layer_set_parameter(transom_layer* layer, const char* name,
                                                         const double* numbers, uint64_t count);
/// Writes at most `capacity` numbers. `count`, which may be null, gets how many there are.
TRANSOM_C_API transom_status transom_layer_get_parameter(const transom_layer* layer,
                                                         const char* name, double* numbers,
                                                         uint64_t capacity, uint64_t* count);

/// Why the shader's files do not load as they are now; empty if they do. The text is written as
/// `transom_layout_get_glsl` writes its own.
TRANSOM_C_API transom_status transom_layer_get_error(const transom_layer* layer, char* text,
                                                     uint64_t capacity, uint64_t* length);

/// What a layer's data was like in a picture.
typedef struct transom_layer_stats {
    uint64_t struct_size;
    /// The picture's frame. Zero if there has been no picture.
    uint64_t frame;
    /// Of the finite values that give the colours. NaN if there are none.
    double min;
    double max;
    /// The elements with a NaN in their value, position, vector or radius, and the others with an
    /// infinity there.
    uint64_t nans;
    uint64_t infinities;
    /// The index of the first element of either kind along each axis, and how many axes that is:
    /// zero if there is no such element.
    uint64_t first_non_finite[6];
    uint64_t first_non_finite_count;
    /// The elements with a finite value past an end of the range that is not fitted to the data.
    uint64_t below;
    uint64_t above;
    /// The few elements that the camera leaves out, because they lie so far from the rest.
    uint64_t outside;
    /// The segments, faces, cells or instances that are not drawn, because an index is out of
    /// range, they are degenerate, or their pose is no affine map.
    uint64_t left_out;
    /// In a viewer that spans ranks all of these are of the whole, and this rank has the element
    /// `first_non_finite`.
    int64_t first_non_finite_rank;
} transom_layer_stats;

/// Of the last picture that showed the layer. It does not wait. Until the first call, only captures
/// and about four pictures a second are measured, and from then on all.
TRANSOM_C_API transom_status transom_layer_get_stats(const transom_layer* layer,
                                                     transom_layer_stats* stats);
/// How many times a change to the shader's files has taken effect.
TRANSOM_C_API transom_status transom_layer_get_reloads(const transom_layer* layer,
                                                       uint64_t* reloads);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
