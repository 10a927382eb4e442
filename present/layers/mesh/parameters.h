// What the Mesh layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::mesh {
#endif

struct Parameters {
    uint triangles;
    // That of the crease angle.
    float crease_cosine;
    // Positions are one if they round to the same whole number after being multiplied by this.
    float weld_scale;
    // The slots of weld.comp's hash table.
    uint table_size;
    // The word of the scratch buffer at which the vertices' heads start. See normals.glsl.
    uint first_head;
};

// The threads in a work group of the shaders that find the normals.
const uint normal_threads = 128;

#ifdef __cplusplus
} // namespace transom::present::glsl::mesh
#endif
