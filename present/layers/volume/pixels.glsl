// What trace.comp leaves for each pixel.

layout(push_constant) uniform Constants {
    Trace trace;
};

// What volume.frag draws. The id's index is `no_element` where there is nothing.
layout(buffer_reference, buffer_reference_align = 16) buffer Drawn {
    uvec2 id;
    uint color;
    float depth;
};

// With `is_mixed`: what the pixel's dispatches have found so far.
layout(buffer_reference, buffer_reference_align = 16) buffer Mixture {
    vec4 sum;
    // The light from the stretches before this one, as 16 bits a channel.
    uvec2 in_front;
    // That of the hit whose id is drawn.
    float weight;
};

// `at` counts from the corner of the part that has rays.
Drawn drawn_at(ivec2 at) {
    return Drawn(advance(trace.drawn_address, at.y * trace.part.z + at.x, 4 * drawn_words));
}

Mixture mixture_at(ivec2 at) {
    return Mixture(advance(trace.mixtures_address, at.y * trace.part.z + at.x, 4 * mixture_words));
}
