// What the Cells layer tells its shaders. Shared by C++ and GLSL: see common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/glsl_types.hpp"
namespace transom::present::glsl::cells {
#endif

struct Parameters {
    // The clip plane among the positions as they are read.
    vec4 cut_plane;
    uint cells;
    // How many triangles `own_scratch` has, and for how many cells `table_scratch` has a cap.
    uint outer_triangles;
    uint cut_cells;
    // The slots of match.comp's hash table.
    uint table_size;
    // Of the `Answers`; of that table, after which each cell has a word; and of the cut cells'
    // list.
    uvec2 answers_address;
    uvec2 table_address;
    uvec2 cut_address;
    // Where corners.comp writes.
    uvec2 placed_address;
};

// An outer triangle's record, and its corners as they are read. Their fourth numbers together are
// the centre of its cell.
struct PlacedTriangle {
    uvec4 record;
    vec4 points[3];
};

// What the inquiry's shaders find.
struct Answers {
    // Two sums over all cells, which tell whether the indices have changed.
    uint digest[2];
    uint outer_triangles;
    uint left_out;
    // With its bits inverted.
    uint first_left_out;
    uint cut_cells;
};

const uint cell_threads = 128;
// The flags of `variant`, above those of triangles.glsl. With `writes_triangles`, outer.comp does
// so, and otherwise only counts them.
const uint has_hexahedra = 64, writes_triangles = 128;

// In a cell's word: a bit for each face that another cell shares, and this one.
const uint is_left_out = 64;

// A triangle is a record of four words: its nodes, and then its cell. That has this bit if the edge
// opposite the second node is a quad's diagonal.
const uint has_diagonal = 0x80000000u;
// A cap is two records for its centre, and then one for each triangle of the cell's faces.
const uint centre_records = 2;

#ifdef __cplusplus
} // namespace transom::present::glsl::cells
#endif
