// Makes the tiles of a shrunk image, once its range is known. A thread takes one tile at a time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "parameters.h"
#include "../common/colors.glsl"
#include "image.glsl"
#include "tiles.glsl"

layout(local_size_x = measuring_threads) in;
#include "../common/teams.glsl"

void main() {
    ColorScale scale = find_scale();
    Source source = draw.colors;
    uint pitch = draw.row_pitch;
    uvec2 share = my_share(count_tiles(), 1);
    for (uint tile = share.x; tile < share.y; tile += team_size()) {
        Walk walk = walk_through(tile, pitch);
        vec4 sum = vec4(0);
        float cells = walk.columns * walk.rows;
        for (; walk.rows > 0; take_step(walk, cells_at_once(), pitch)) {
            if (cells_at_once() == 4) {
                sum += terms_of(scale, numbers_in(color_format, Bits(read_quad(source, walk.index), uvec4(0))), vec4(1));
            } else {
                bool is_live = (variant & has_gaps) == 0 || walk.index < source.count;
                sum += mix(vec4(0), term_of(scale, read_color(source, walk.index), vec2(0)), bvec4(is_live));
            }
        }
        TwoWords(scratch_address(own_scratch, tile, 2)).bits = packed_term(sum / cells);
    }
}
