// Finds what `variant` asks for: the range of the tints, the box round the places, and the longest
// of the extras. Only finite values count.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "colours.glsl"

layout(local_size_x = 64) in;

const uint of_tints = 1, of_places = 2, of_extras = 4;

// A group reads one stretch of memory, and its threads read neighbours.
uvec2 my_share(uint count) {
    uint share = count / gl_NumWorkGroups.x + 1;
    uint first = min(gl_WorkGroupID.x * share, count);
    return uvec2(first + gl_LocalInvocationID.x, first + min(share, count - first));
}

void measure_tints(Scale found) {
    // Of an image, only the part that is shown.
    bool is_cropped = grid.w > grid.x;
    uvec2 share = my_share(grid.w > 0 ? min(grid.x * grid.y, tints.count) : tints.count);
    uvec2 keys = uvec2(0);
    uint nans = 0;
    for (uint at = share.x; at < share.y; at += gl_WorkGroupSize.x) {
        uint index = is_cropped ? at / grid.x * grid.w + at % grid.x : at;
        vec4 cell = read_tint(index);
        float value = scalar_of(tint_format, cell);
        uint key = key_of(value);
        bool counts = index < tints.count && is_finite(value) && ((scale_flags & logarithmic) == 0 || value > 0);
        keys = counts ? max(keys, uvec2(~key, key)) : keys;
        nans += index < tints.count && has_nan(cell) ? 1 : 0;
    }
    if (keys.y != 0) {
        atomicMax(found.lowest, keys.x);
        atomicMax(found.highest, keys.y);
    }
    if (nans != 0) {
        atomicAdd(found.nans, nans);
    }
}

void measure_places(Scale found) {
    uvec2 share = my_share(places.count);
    uvec3 low = uvec3(0);
    uvec3 high = uvec3(0);
    uint lost = 0;
    for (uint index = share.x; index < share.y; index += gl_WorkGroupSize.x) {
        vec3 place = place_of(index);
        uvec3 keys = uvec3(key_of(place.x), key_of(place.y), key_of(place.z));
        low = all_finite(place) ? max(low, ~keys) : low;
        high = all_finite(place) ? max(high, keys) : high;
        lost += has_nan(vec4(place, 0)) ? 1 : 0;
    }
    for (int axis = 0; axis < 3 && high.x != 0; ++axis) {
        atomicMax(found.negated_corner[axis], low[axis]);
        atomicMax(found.corner[axis], high[axis]);
    }
    if (lost != 0) {
        atomicAdd(found.lost, lost);
    }
}

void measure_extras(Scale found) {
    uvec2 share = my_share(extras.count);
    uint longest = 0;
    for (uint index = share.x; index < share.y; index += gl_WorkGroupSize.x) {
        float size = length_of(vec4(read(extras, extra_format, index).xyz, 0));
        longest = is_finite(size) ? max(longest, key_of(size)) : longest;
    }
    if (longest != 0) {
        atomicMax(found.longest, longest);
    }
}

void main() {
    if ((variant & of_tints) != 0) {
        measure_tints(Scale(scale_address));
    }
    if ((variant & of_places) != 0) {
        measure_places(Scale(scale_address));
    }
    if ((variant & of_extras) != 0) {
        measure_extras(Scale(scale_address));
    }
}
