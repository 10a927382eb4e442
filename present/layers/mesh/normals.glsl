// Finds a normal for each corner of each triangle, in three passes:
//
// 1. weld.comp finds the vertices that lie in one place, and lets one of them stand for all. So it
//    makes no difference which vertices the triangles share.
// 2. link.comp makes a list of the corners at each such vertex.
// 3. blend.comp sorts each list into fans of triangles that meet at less than the crease angle, and
//    gives all corners of a fan its mean normal. It goes by shared edges, so winding does not matter.
//
// The scratch buffer starts with a word for each corner. That holds the hash table in the first
// pass, the lists' links in the second, and the normals in the end. A head for each vertex follows:
// its list's first corner, or `is_alias` and the vertex that stands for it.
#include "mesh.glsl"

layout(local_size_x = normal_threads) in;

const uint is_alias = 0x80000000u;
const uint end_of_list = 0x7fffffffu;
// The head of a vertex whose position is not finite.
const uint has_no_place = ~0u;

uint thread_index() {
    return (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * normal_threads + gl_LocalInvocationID.x;
}

Word word_of(uint corner) {
    return Word(scratch_address(own_scratch, corner, 1));
}

Word head_of(uint vertex) {
    return word_of(parameters.first_head + vertex);
}

// Equal for positions that count as one.
uvec3 place_of(vec3 position) {
    vec3 rounded = roundEven(position * parameters.weld_scale);
    return mix(floatBitsToUint(rounded), uvec3(0), equal(rounded, vec3(0)));
}
