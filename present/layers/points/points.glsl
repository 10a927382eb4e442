// Which pixels a point covers, for each of the ways of drawing that points.cpp describes.
#include "parameters.h"
#include "../common/colors.glsl"
#include "../common/translucency.glsl"

// What projecting a point needs of the uniform block, so that a loop can read it once.
struct Projector {
    Source positions;
    Origin origin;
    int exponent;
    mat4 to_clip;
    mat4 to_seen;
    vec2 half_size;
    // The pixels along x and y that a unit of the camera's space covers where w is 1, and the pixel
    // on the camera's axis.
    vec2 focal;
    vec2 axis;
    float world_radius;
    float pixel_radius;
    bool is_flat;
    mat4x3 placement;
    vec4 clip_plane;
};

Projector panel_projector() {
    mat4 lens = draw.projection;
    vec2 half_size = draw.viewport.zw / 2;
    return Projector(draw.positions, draw.local_origin, draw.unit_exponent, draw.view_projection, draw.view, half_size,
                     vec2(lens[0][0], lens[1][1]) * half_size, (1 + lens[3].xy - lens[2].xy) * half_size,
                     parameters.world_radius, parameters.pixel_radius, is_orthographic(), mat4x3(draw.placement), draw.clip_plane);
}

struct Point {
    // In the panel's pixels.
    vec2 centre;
    float radius;
    float depth;
    // Its centre in the camera's space, and its radius there.
    vec4 ball;
    // The box round it, in pixels: the least x and y, and the greatest.
    vec4 box;
};

bool is_speck(Point point) {
    return (variant & is_round) == 0 || point.radius <= speck_radius;
}

// Other points are discs on the screen, even if they are shaded as spheres.
bool is_true_sphere(Projector projector, Point point) {
    return (~variant & (with_radius | as_spheres)) == 0 && !projector.is_flat && !is_speck(point);
}

// The box between the tangents from the eye. If the sphere reaches behind the eye, that is the
// whole panel, unless it lies outside a side of the view.
vec4 box_of_sphere(Projector projector, vec4 ball) {
    float ahead = -ball.z;
    float clearance = (ahead - ball.w) * (ahead + ball.w);
    vec2 middle = projector.axis + projector.focal * ball.xy * (ahead / clearance);
    vec2 reach = abs(projector.focal) * (ball.w / clearance) * sqrt(max(ball.xy * ball.xy + clearance, 0));
    vec4 edges = vec4(-projector.axis, 2 * projector.half_size - projector.axis);
    vec4 outside = (projector.focal.xyxy * ball.xyxy - edges * ahead) * vec4(-1, -1, 1, 1) * inversesqrt(projector.focal.xyxy * projector.focal.xyxy + edges * edges);
    bool is_out = any(greaterThan(outside, ball.wwww)) || ahead < -ball.w;
    vec4 panel = vec4(0, 0, 2 * projector.half_size);
    return mix(mix(panel, clamp(vec4(middle - reach, middle + reach), -8.0, 1e5), bvec4(ahead > ball.w)), vec4(-8), bvec4(is_out));
}

// False if the point is not to be drawn.
bool find_point(Projector projector, uint index, out Point point) {
    vec3 position = read_position(projector.positions, projector.origin, projector.exponent, index);
    position = (layer_flags & is_transformed) != 0 ? moved_by(projector.placement, position) : position;
    vec4 clip = projector.to_clip * vec4(position, 1);
    float nearness = 1 / clip.w;
    bool is_sized = (variant & with_radius) != 0;
    float radius = auxiliary_format.components > 0 ? read_length(index) * projector.world_radius : projector.world_radius;
    point.centre = (clip.xy * nearness + 1) * projector.half_size;
    point.radius = max(is_sized ? radius * abs(projector.focal.y * nearness) : projector.pixel_radius, 0.5);
    point.depth = clip.z * nearness;
    point.ball = vec4((projector.to_seen * vec4(position, 1)).xyz, is_sized ? radius : point.radius * clip.w / abs(projector.focal.y));
    bool is_sphere = is_true_sphere(projector, point);
    point.box = mix(point.centre.xyxy + vec4(-1, -1, 1, 1) * point.radius, box_of_sphere(projector, point.ball), bvec4(is_sphere));
    // An orthographic sphere may reach into the view from before the near plane or behind the far one.
    bool is_in_depth = is_sphere || (clip.z >= 0 && clip.z <= clip.w) || ((~variant & (with_radius | as_spheres)) == 0 && projector.is_flat && !is_speck(point));
    return all_finite(position) && (!is_sized || (is_finite(radius) && radius > 0)) && is_in_depth && !is_cut_away(projector.clip_plane, position);
}

// For a pixel's centre inside the point's box: whether the point covers it, and at which depth. The
// normal is in the camera's space. A sphere that the near plane cuts open shows its inside.
bool covers(Projector projector, Point point, vec2 pixel, out float depth, out vec3 normal) {
    depth = point.depth;
    normal = vec3(0, 0, 1);
    if ((variant & is_round) == 0) {
        return true;
    }
    vec2 corner = (pixel - point.centre) / point.radius;
    if ((variant & as_spheres) == 0) {
        return is_speck(point) || dot(corner, corner) <= 1;
    }
    // `aside` leads from the centre to the nearest point of the ray, in radii.
    bool is_sphere = is_true_sphere(projector, point);
    vec3 ray = mix(vec3(0, 0, -1), normalize(vec3((pixel - projector.axis) / projector.focal, -1)), bvec3(is_sphere));
    vec3 aside = mix(vec3(corner * sign(projector.focal), 0), (ray * dot(ray, point.ball.xyz) - point.ball.xyz) / point.ball.w, bvec3(is_sphere));
    float inside = 1 - dot(aside, aside);
    vec3 to_back = ray * sqrt(max(inside, 0));
    float front_z = point.ball.z + (aside.z - to_back.z) * point.ball.w;
    float near_z = mix(-draw.projection[3][2], 0, projector.is_flat);
    // One whose size is in pixels has no inside, and is flattened against the near plane.
    bool is_cut = (variant & with_radius) != 0 && front_z > near_z;
    normal = aside + mix(-to_back, to_back, bvec3(is_cut));
    float z = point.ball.z + normal.z * point.ball.w;
    float surface_depth = min(depth_at(min(z, near_z)), 1);
    depth = mix(surface_depth, depth, is_speck(point));
    return is_speck(point) || (inside >= 0 && surface_depth >= 0 && (!is_cut || z <= near_z));
}

// The pixels whose centres lie in a box, as the first and the last.
ivec4 pixels_in(vec4 box) {
    return ivec4(ceil(clamp(box - 0.5, -8.0, 1e5))) - ivec4(0, 0, 1, 1);
}

vec4 color_of_point(Source colors, uint index) {
    if ((variant & keeps_bytes) == 0) {
        return color_of(find_scale(), index);
    }
    vec4 bytes = color_of_bytes(read_bits(colors, color_format, min(index, colors.count - 1), 0).x);
    return vec4(bytes.rgb, color_channels() == 4 ? bytes.a : 1);
}

vec4 shaded(Point point, vec4 paint, vec3 normal) {
    return vec4((variant & as_spheres) != 0 ? mix(lit(paint.rgb, normal), paint.rgb, bvec3(is_speck(point))) : paint.rgb, paint.a);
}
