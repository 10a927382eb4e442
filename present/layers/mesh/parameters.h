// What the Mesh layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::mesh {
#endif

struct Parameters {
    uint triangles;
    // In pixels.
    float wire_half_width;
};

// The flags of `variant`. With `is_smooth`, the scratch buffer has normals.comp's normals. With
// `is_indexed`, the draw takes the indices as an index buffer, and the shaders do not read them.
const uint is_smooth = 1, wires_over = 2, wires_only = 4, is_lit = 8, is_indexed = 16;

#ifdef __cplusplus
} // namespace transom::present::glsl::mesh
#endif
