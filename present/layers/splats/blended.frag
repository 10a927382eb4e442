// Draws what blend_tiles.comp has left for each pixel.
#version 460
#extension GL_GOOGLE_include_directive : require
#define TRANSOM_IN_FRAGMENT
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/translucency.glsl"
#include "footprints.glsl"

layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 id;

// The splat may be another layer's.
uvec2 id_of(uint splat, float depth) {
    uvec2 owner = uvec2(0);
    for (uint layer = 0; layer < part.owners; ++layer) {
        uvec2 other = TwoWords(advance(part.owners_address, layer, 8)).bits;
        owner = mix(owner, other, bvec2(other.x <= splat));
    }
    return element_id(splat - owner.x, depth, owner.y);
}

vec3 color_at_depth(float depth) {
    vec3 depths = vec3(parameters.depth_ends, depth);
    depths = (range_flags & is_logarithmic) != 0 ? log2(depths) : depths;
    return palette_entry(depths.y > depths.x ? (depths.z - depths.x) / (depths.y - depths.x) : 0.5).rgb;
}

// In the camera's space, from how the depth changes from one pixel to the next.
vec3 normal_of(Footprint footprint, vec3 relief, vec2 pixel) {
    vec2 place = whitened(footprint.whitening, pixel - footprint.centre);
    float height = sqrt(max(reach_of(footprint.opacity) - dot(place, place), 1e-6));
    vec2 rise = relief.xy * height + relief.z * place;
    vec2 slope = vec2(rise.x * footprint.whitening.x, dot(rise, footprint.whitening.yz));
    float zoom = draw.focal / (is_orthographic() ? 1 : footprint.depth);
    return vec3(slope * vec2(zoom, -zoom), height);
}

void main() {
    vec2 in_panel = clamp(gl_FragCoord.xy - draw.viewport.xy, vec2(0.5), draw.viewport.zw - 0.5);
    uvec2 pixel = uvec2(ivec2(in_panel));
    uint tile = pixel.y / tile_side * part.tiles.x + pixel.x / tile_side;
    bool is_drawn = read_tile(tile).x != untouched_tile;
    float depth = 1;
    uvec2 pick = uvec2(no_element, 0);
    if ((variant & picks) != 0) {
        pick = mix(pick, pick_at(tile, pixel % tile_side).bits, bvec2(is_drawn));
        is_drawn = pick.x != no_element;
        pick.x = mix(0u, pick.x, is_drawn);
    }
    if (is_solid) {
        Footprint footprint = read_footprint(pick.x);
        vec3 normal = normal_of(footprint, read_relief(pick.x), in_panel - draw.jitter * draw.viewport.zw / 2);
        color = vec4(lit(min(footprint.color, 1), normal), 1);
        depth = clamp(depth_at(min(uintBitsToFloat(pick.y), -parameters.nearest)), 0, 1);
    } else {
        vec4 light = uintBitsToFloat(pixel_at(tile, pixel % tile_side).bits);
        color = vec4((variant & shows_depth) != 0 ? color_at_depth(light.x / max(light.y, 1e-30)) * light.y : light.rgb, 1 - abs(light.a));
        is_drawn = is_drawn && color.a > 0;
        if ((variant & (draws_named | draws_veils)) != 0) {
            bool is_veil = opaque_depth_at(pixel_in_target(ivec2(gl_FragCoord.xy))) > 0 && color.a < 0.5;
            is_drawn = is_drawn && is_veil == ((variant & draws_veils) != 0);
        }
    }
    if ((pass_flags & pass_has_ids) != 0) {
        id = id_of(pick.x, is_solid ? depth : depth_at(-read_footprint(pick.x).depth));
    }
    if (!is_drawn) {
        discard;
    }
    // Blended splats have stopped at the geometry, and so lie in front of it.
    gl_FragDepth = depth;
}
