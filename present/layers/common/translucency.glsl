// What becomes of a fragment of geometry, by its alpha. Include it after colors.glsl.
//
// A layer with RGBA colours is drawn as opaque, which is several times as fast, until an element turns
// out not to be. A translucent layer is blended as it comes in 2D, and in 3D goes through the two steps
// of render/fragment_buffer.hpp.
#include "../../render/fragments.glsl"

const bool is_translucent = (pass_flags & pass_is_translucent) != 0;
const bool is_deposited = (~pass_flags & (pass_is_translucent | pass_has_depth)) == 0;

void note_alpha(float least_alpha) {
    if (!is_translucent && color_channels() == 4 && least_alpha < 0.998) {
        Word(draw.met_alpha_address).bits = 1;
    }
}

// A fragment shader's helper invocations lie outside, and read memory too.
uint pixel_in_target(ivec2 pixel) {
    ivec2 corner = ivec2(draw.viewport.xy);
    ivec2 inside = clamp(pixel, corner, corner + ivec2(draw.viewport.zw) - 1);
    return inside.y * draw.target_width + inside.x;
}

Fragments fragments_at(uint pixel) {
    return Fragments(advance(draw.fragments_address, pixel, 4 * fragments_words));
}

float opaque_depth_at(uint pixel) {
    return uintBitsToFloat(Word(advance(draw.depths_address, pixel, 4)).bits);
}

void sort_fragment(Fragments kept, uint key) {
    uint thickness = thickness_of_key(key);
    // The total stops long after the pixel has become opaque, and before it can wrap round.
    if (atomicAdd(kept.thickness, thickness) >= sign_bit) {
        atomicAdd(kept.thickness, 0 - thickness);
    }
    // A slot's key only grows, so an old value of the last still tells that this one is not kept.
    key = mix(0u, key, key > kept.keys[fragment_slots - 1]);
    for (uint slot = 0; slot < fragment_slots && key != 0; ++slot) {
        key = min(key, atomicMax(kept.keys[slot], key));
    }
}

void blend_fragment(uint pixel, uint key, vec3 light) {
    Fragments kept = fragments_at(pixel);
    uint rank = 0;
    uint in_front = 0;
    uint alongside = 0;
    bool is_last = true;
    for (uint slot = 0; slot < fragment_slots && is_last; ++slot) {
        uint other = kept.keys[slot];
        bool is_in_front = other >> 8 > key >> 8 && other >> 8 > kept.keys[fragment_slots - 1] >> 8;
        rank += uint(is_in_front);
        in_front += mix(0u, thickness_of_key(other), is_in_front);
        alongside += mix(0u, thickness_of_key(other), other >> 8 == key >> 8);
        is_last = other >> 8 >= key >> 8;
    }
    alongside = max(mix(alongside, kept.thickness - in_front, is_last), thickness_of_key(key));
    // The sums have room for sixteen times the whole.
    float share = exp2(28.0) * clearness_of(in_front) * (1 - clearness_of(alongside)) * thickness_of_key(key) / float(alongside);
    if (draw.shadows_address != uvec2(0)) {
        light *= exp(-Shadows(advance(draw.shadows_address, pixel, 4 * fragment_slots)).optical_depths[rank]);
    }
    uvec4 terms = uvec4(share * vec4(clamp(light, 0, 1), 1) + 0.5);
    atomicAdd(kept.sums[0], terms.x);
    atomicAdd(kept.sums[1], terms.y);
    atomicAdd(kept.sums[2], terms.z);
    atomicAdd(kept.sums[3], terms.w);
}

// `at` is in the target, and the colour has the element's own alpha.
void deposit(bool is_covered, ivec2 at, float depth, vec4 color) {
    uint pixel = pixel_in_target(at);
    uint key = fragment_key(depth, color.a * draw.solid_color.a);
    if (is_covered && key != 0 && depth >= opaque_depth_at(pixel)) {
        if (draw.fragment_step == sorts_fragments) {
            sort_fragment(fragments_at(pixel), key);
        } else {
            blend_fragment(pixel, key, color.rgb);
        }
    }
}

// Whether a deposited fragment is the one that hovering is to find.
bool gives_id(ivec2 at, float depth) {
    return (pass_flags & pass_has_ids) != 0 && draw.fragment_step == blends_fragments &&
           fragments_at(pixel_in_target(at)).keys[0] >> 8 == fragment_key(depth, 1) >> 8;
}

// For a fragment shader: turns the element's colour into the output. False if it is to discard.
bool place_fragment(bool is_covered, vec2 at, float depth, inout vec4 color) {
    if (is_deposited) {
        deposit(is_covered, ivec2(at), depth, color);
        color = vec4(0);
        return is_covered && gives_id(ivec2(at), depth);
    }
    note_alpha(mix(1, color.a, is_covered));
    color = is_translucent ? clamp(color, 0, 1) * vec4(1, 1, 1, draw.solid_color.a) : vec4(color.rgb, 1);
    return is_covered && color.a > 0;
}
