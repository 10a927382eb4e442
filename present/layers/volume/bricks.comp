// Finds the least and the greatest voxel of each brick, and from those one float that tells a ray
// whether it may pass over the brick. In a maximum projection that is the greatest voxel itself.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "voxels.glsl"
#include "../common/float_runs.glsl"

layout(local_size_x = brick_threads) in;

const int side = int(brick_side);

// False unless the brick has only finite floats, which lie in quads.
bool read_floats(ivec3 first, out vec2 ends) {
    FloatRun run = empty_run;
    uint to_second = min(4, grid.x - 4 - first.x);
    uint to_last = min(side, grid.x - 1 - first.x);
    bool is_live = index_of(first + side) < voxels.count;
    for (ivec2 at = ivec2(0); is_live && at.y <= side; at = mix(at + ivec2(1, 0), ivec2(0, at.y + 1), bvec2(at.x == side))) {
        uint index = index_of(first + ivec3(0, at));
        run = with_floats(with_floats(run, read_quad(voxels, index)), read_quad(voxels, index + to_second));
        run = with_floats(run, read(voxels, color_format, index + to_last).lower.xxxx);
    }
    Bits bits = ends_of(run);
    ends = offsets_of(bits).xy;
    // The offset of what is not positive need not be the least.
    return is_finite_run(run) && ((range_flags & is_logarithmic) == 0 || int(bits.lower.x) > 0 || int(bits.lower.y) <= 0);
}

// The greatest is `all_important` if any voxel is infinite.
vec2 read_any(ivec3 first) {
    vec2 ends = vec2(all_important, unimportant);
    for (ivec3 at = ivec3(0); at.z <= side;) {
        float value = voxel_at(position_of(first + at));
        ends = mix(ends, vec2(min(ends.x, value), max(ends.y, value)), bvec2(is_finite(value)));
        ends.y = mix(ends.y, all_important, is_infinite(value));
        at = mix(at + ivec3(1, 0, 0), mix(ivec3(0, at.y + 1, at.z), ivec3(0, 0, at.z + 1), bvec3(at.y == side)), bvec3(at.x == side));
    }
    return ends;
}

bool has_opacity(vec2 ends) {
    float last = clamp(place_in_palette(ends.y), 0, 1) * 255;
    bool is_found = false;
    for (float entry = floor(clamp(place_in_palette(ends.x), 0, 1) * 255 + 0.499); !is_found && entry <= last + 0.501; ++entry) {
        is_found = palette_entry(entry / 255).a > 0;
    }
    return is_found;
}

void main() {
    begin_voxels();
    ivec3 bricks = count_bricks();
    int brick = int((gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * brick_threads + gl_LocalInvocationID.x);
    if (brick >= bricks.x * bricks.y * bricks.z) {
        return;
    }
    ivec3 first = side * ivec3(brick % bricks.x, brick / bricks.x % bricks.y, brick / bricks.x / bricks.y);
    vec2 ends;
#ifdef SECOND_FIELD
    ends = read_any(first);
#else
    if (!has_plain_floats() || (view_flags & has_quads) == 0 || !read_floats(first, ends)) {
        ends = read_any(first);
    }
#endif
    float importance = ends.y;
    if (mode != maximum && ends.y > unimportant && ends.y < all_important) {
        importance = (mode == isosurface ? min(ends.x, ends.y) <= 0 && max(ends.x, ends.y) >= 0 : has_opacity(ends)) ? all_important : unimportant;
    }
    Word(scratch_address(own_scratch, brick, 1)).bits = floatBitsToUint(importance);
}
