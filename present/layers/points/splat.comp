// Splatting: draws small points from a compute shader, which is far faster than rasterising two
// triangles for each.
//
// The scratch buffer has a 64-bit word for each pixel of the scissor, with a depth in its high half
// and a colour in its low half, and starts with all bits set. Depths are not negative, so they order
// as their bits do, and one atomicMin both tests a point's depth and stores its colour. resolve.frag
// then copies the words into the target.
//
// Points larger than a speck are left to points.vert. Its draw is indirect, and has no instance
// unless this shader has met such a point.
//
// When picking, the scissor is the one pixel under the cursor. Any point that covers that pixel is
// splatted, with its index in place of its colour.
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
    // A CPU driver would read the uniform block again for each point.
    Projector projector = panel_projector();
    Source positions = draw.positions;
    Origin origin = draw.local_origin;
    int exponent = draw.unit_exponent;
    // Plain floats need only these. One that overflows is left out, and lies far out of view.
    float per_unit = powers_of_two(ivec4(-exponent)).x;
    vec3 plain_origin = (origin.high + origin.middle + origin.low).xyz;
    Source colors = draw.colors;
    ivec4 part = draw.scissor;
    uvec2 pixels = draw.scratch_address;
    uint count = parameters.count;
    bool by_order = parameters.later_on_top != 0;
    ColorScale scale = find_scale();

    bool has_large = false;
    uint threads = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint index = gl_GlobalInvocationID.x; index < count; index += threads) {
        Point point;
        vec3 position = position_format.is_plain ? floats_of(position_format.scalar, read(positions, position_format, index).lower).xyz * per_unit - plain_origin
                                                 : read_position(positions, origin, exponent, index);
        bool is_drawn = find_point(projector, position, index, point);
        vec2 centre = point.centre - part.xy;
        bool is_small = picking ? distance(centre, vec2(0.5)) <= point.radius : point.radius <= speck_radius;
        has_large = has_large || (is_drawn && !is_small && !picking);

        uint color = picking ? index
                      : (variant & keeps_bytes) != 0 ? read_bits(colors, color_format, min(index, colors.count - 1), 0).x
                      : packUnorm4x8(vec4(color_of(scale, index), 1));
        uint depth = by_order ? count - index : floatBitsToUint(abs(point.depth));
        ivec2 first = picking ? ivec2(0) : ivec2(ceil(clamp(centre - point.radius - 0.5, -4, 1e6)));
        uint64_t drawn = pack64(uvec2(color, depth));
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
