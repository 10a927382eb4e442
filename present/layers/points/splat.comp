// Draws small points into the scratch buffer, where the nearest wins by one 64-bit atomic.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#include "points.glsl"

layout(local_size_x = 128) in;

layout(buffer_reference, buffer_reference_align = 8) buffer Pixel {
    uint64_t nearest;
};

void put(uvec2 pixels, ivec2 size, bool is_wanted, ivec2 at, uint64_t drawn) {
    if (is_wanted && all(lessThan(uvec2(at), uvec2(size)))) {
        Pixel pixel = Pixel(advance(pixels, uvec2((at.y * size.x + at.x) * 8, 0)));
        if ((variant & reads_first) == 0 || drawn < pixel.nearest) {
            atomicMin(pixel.nearest, drawn);
        }
    }
}

void main() {
    // A CPU driver would read the block again for each point.
    Lens lens = lens_of_panel();
    Source where = places;
    Source what = tints;
    ivec4 part = window;
    uvec2 pixels = scratch_address;
    uint count = floatBitsToUint(own[0].z);
    bool by_order = own[1].x > 0;
    vec2 range = find_range();

    bool has_large = false;
    uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint index = gl_GlobalInvocationID.x; index < count; index += threads) {
        Point point;
        bool is_drawn = find_point(lens, read(where, place_format, index).xyz, index, point);
        vec2 centre = point.centre - part.xy;
        bool is_small = picking ? distance(centre, vec2(0.5)) <= point.radius : point.radius <= speck;
        has_large = has_large || (is_drawn && !is_small && !picking);

        uint colour = picking ? index
                      : (variant & keeps_bytes) != 0 ? read_bits(what, tint_format, min(index, what.count - 1), 0).x
                      : packUnorm4x8(vec4(colour_of(range, index), 1));
        uint depth = by_order ? count - index : floatBitsToUint(abs(point.depth));
        ivec2 first = picking ? ivec2(0) : ivec2(ceil(clamp(centre - point.radius - 0.5, -4, 1e6)));
        uint64_t drawn = pack64(uvec2(colour, depth));
        put(pixels, part.zw, is_drawn && is_small, first, drawn);
        if (!picking && (variant & wider_than_a_pixel) != 0) {
            bvec2 wide = lessThan(first + 1.5, centre + point.radius);
            put(pixels, part.zw, is_drawn && is_small && wide.x, first + ivec2(1, 0), drawn);
            put(pixels, part.zw, is_drawn && is_small && wide.y, first + ivec2(0, 1), drawn);
            put(pixels, part.zw, is_drawn && is_small && all(wide), first + 1, drawn);
        }
    }
    if (has_large) {
        LargePoints(advance(pixels, part.z * part.w, 8)).instances = 1;
    }
}
