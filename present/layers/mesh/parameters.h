// What the Mesh layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::mesh {
#endif

struct Parameters {
    // Of one instance.
    uint triangles;
    // That of the crease angle.
    float crease_cosine;
    // Positions are one if they round to the same whole number after being multiplied by this.
    float weld_scale;
    // The slots of weld.comp's hash table.
    uint table_size;
    // The word of the scratch buffer at which the vertices' heads start. See normals.glsl.
    uint first_head;
    uint instances;
    // Of each one's matrix, or zero if it has a position, and the bytes from one row to the next.
    uint pose_rows;
    int row_step;
    uint has_w_first;
};

// The flags of `variant`, above those of triangles.glsl. With `has_normals` the user has given
// them.
const uint is_sheet = 64, has_normals = 128, is_textured = 256;
// What each colour is of, if not of a vertex.
const uint colors_faces = 512, colors_instances = 1024;

// The threads in a work group of the shaders that find the normals, and of poses.comp.
const uint normal_threads = 128;

#ifdef __cplusplus
} // namespace transom::present::glsl::mesh
#endif
