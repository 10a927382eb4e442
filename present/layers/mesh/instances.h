// What poses.comp measures of a mesh's instances. Shared by C++ and GLSL: see
// common/glsl_types.hpp.
#ifdef __cplusplus
#pragma once
#include "present/layers/common/blocks.h"
namespace transom::present::glsl::mesh {
#endif

struct Request {
    // What places are measured from, in the local frame's unit.
    Origin anchor;
    // The centre of the fence round all but the strays, and what turns a distance into the fence's
    // unit. That is zero if there is no fence.
    vec4 fence;
    // Of the `InstanceStats`.
    uvec2 stats_address;
    uint fence_ring;
    // From one sampled instance to the next. Zero if nothing is to be measured.
    uint sample_step;
};

const uint sampled_instances = 128;

struct InstanceStats {
    // The middles of some instances. Their w is zero where there is none.
    vec4 samples[sampled_instances];
    // The box round all, and that round those inside the fence, as the keys of floats: the least
    // inverted, and then the greatest.
    uint boxes[12];
    uint strays;
    // With its bits inverted.
    uint first_stray;
    uint unused[2];
    uint rings[ring_count];
};

#ifdef __cplusplus
} // namespace transom::present::glsl::mesh
#endif
