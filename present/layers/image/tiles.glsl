// Goes through a tile's cells in one loop, which costs a CPU driver less than two.

struct Walk {
    uint index;
    uint columns;
    // What is left: of this row, and of the rows with this one.
    uint in_row;
    uint rows;
};

uint count_tiles() {
    return parameters.samples.x * parameters.samples.y * draw.grid.z;
}

uint cells_at_once() {
    return (variant & tiles_have_quads) != 0 ? 4 : 1;
}

// A tile at the edge may be smaller than the others.
Walk walk_through(uint tile, uint pitch) {
    uint picture = 0;
    if ((variant & is_batch) != 0) {
        picture = tile / (parameters.samples.x * parameters.samples.y);
        tile -= picture * parameters.samples.x * parameters.samples.y;
    }
    uint row = tile / parameters.samples.x;
    ivec2 start = parameters.first_cell + ivec2(uvec2(tile - row * parameters.samples.x, row) * parameters.sample_size);
    uvec2 first = uvec2(max(start, 0));
    uvec2 size = min(uvec2(start) + parameters.sample_size, draw.grid.xy) - first;
    return Walk((picture * draw.grid.y + first.y) * pitch + first.x, size.x, size.x, size.y);
}

void take_step(inout Walk walk, uint cells, uint pitch) {
    bool ends_row = walk.in_row == cells;
    walk.index += mix(cells, pitch - walk.columns + cells, ends_row);
    walk.in_row = mix(walk.in_row - cells, walk.columns, ends_row);
    walk.rows -= uint(ends_row);
}
