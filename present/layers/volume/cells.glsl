// Takes a ray through a volume, one cell at a time. A cell lies between eight voxels' centres, and
// inside it the values along a ray are a cubic. So nothing is sampled, and nothing is stepped over.
//
// Coordinates are in voxels, whose centres lie at whole numbers, and distances along a ray too. On a
// stretched grid the unit is the mean voxel, and grid.glsl tells where the centres lie.
#include "voxels.glsl"

struct Ray {
    vec3 start;
    // Of length 1.
    vec3 along;
    // It has left the box, or met what was drawn before, at this distance.
    float end;
};

Ray ray;
vec3 inverse_along;
// A face that is nearer than this counts as passed, or rounding could keep a ray in one place.
float least_step;

void begin_ray(Ray given) {
    ray = given;
    inverse_along = 1 / mix(ray.along, vec3(1e-10), lessThan(abs(ray.along), vec3(1e-10)));
    least_step = max(max(grid.x, grid.y), grid.z) * exp2(-20.0);
}

// The distance to a face of the cubes of so many cells. Those outside the grid are never reached.
vec3 distances_to(ivec3 faces, int side) {
    ivec3 voxel = faces * side;
    vec3 distances = (knots_at(2 * voxel + 1) - ray.start) * inverse_along;
    return mix(vec3(1e30), distances, lessThan(uvec3(voxel), uvec3(grid)));
}

// The distance to the next face of the cubes of so many cells, or to the ray's end, and the cube before it.
float next_face(float from, int side, out ivec3 cube) {
    vec3 faces;
    if (is_stretched) {
        cube = (knots_before(ray.start + (from + least_step) * ray.along, grid) - 1 >> 1) >> findLSB(side);
        ivec3 ahead = ivec3(step(0, inverse_along));
        faces = distances_to(cube + ahead, side);
        bvec3 is_passed = lessThan(faces, vec3(from + least_step));
        cube += mix(ivec3(0), 2 * ahead - 1, is_passed);
        faces = distances_to(cube + ahead, side);
    } else {
        faces = ((floor((ray.start + from * ray.along) * (1.0 / side)) + step(0, inverse_along)) * side - ray.start) * inverse_along;
        faces = mix(faces, faces + side * abs(inverse_along), lessThan(faces, vec3(from + least_step)));
    }
    float to = min(max(min(min(faces.x, faces.y), faces.z), from + least_step), ray.end);
    cube = is_stretched ? cube : ivec3(floor((ray.start + (from + to) / 2 * ray.along) * (1.0 / side)));
    return to;
}

// Goes on to a brick that is more important than `bar`, or to the ray's end.
float pass_over_bricks(float from, float bar) {
    ivec3 bricks = count_bricks();
    bool is_passed;
    do {
        ivec3 brick;
        float to = next_face(from, int(brick_side), brick);
        brick = clamp(brick, ivec3(0), bricks - 1);
        is_passed = uintBitsToFloat(read_scratch(own_scratch, (brick.z * bricks.y + brick.y) * bricks.x + brick.x, 1).x) <= bar;
        from = mix(from, to, is_passed);
    } while (is_passed && from < ray.end);
    return from;
}

// The voxels round a cell: those of its lower slab and of its upper one, each row by row.
struct Corners {
    vec4 lower;
    vec4 upper;
};

bool may_have_gaps() {
    return voxel_format.is_magnitude || voxel_format.scalar >= f16 || (variant & has_gaps) != 0;
}

// The driver unrolls this once it has folded the format. Eight calls would each be compiled for all
// formats.
Corners corners_of(ivec3 cell) {
    uint first = position_of(cell);
    uvec3 to_next = mix(uvec3(0), pitches, lessThan(uvec3(cell), uvec3(grid - 1)));
    Corners corners = Corners(vec4(0), vec4(0));
    for (uint corner = 0; corner < 8; ++corner) {
        uvec3 steps = (uvec3(corner) >> uvec3(0, 1, 2) & 1) * to_next;
        corners = Corners(vec4(corners.lower.yzw, corners.upper.x), vec4(corners.upper.yzw, voxel_at(first + steps.x + steps.y + steps.z)));
    }
    return corners;
}

// A corner that is not finite takes a neighbour's value, so that the voxels beside it keep theirs.
Corners filled(Corners corners) {
    vec4 lower = mix(corners.lower.yxwz, corners.lower, are_finite(corners.lower));
    vec4 upper = mix(corners.upper.yxwz, corners.upper, are_finite(corners.upper));
    lower = mix(lower.zwxy, lower, are_finite(lower));
    upper = mix(upper.zwxy, upper, are_finite(upper));
    return Corners(mix(upper, lower, are_finite(lower)), mix(lower, upper, are_finite(upper)));
}

// The coefficients of the values from `from` to `from + by`, lowest power first.
vec4 cubic_along(Corners corners, vec3 from, vec3 by) {
    vec4 left = vec4(corners.lower.xz, corners.upper.xz);
    vec4 rise = vec4(corners.lower.yw, corners.upper.yw) - left;
    vec4 constant = left + rise * from.x;
    vec4 linear = rise * by.x;
    vec2 constant_rise = constant.yw - constant.xz;
    vec2 linear_rise = linear.yw - linear.xz;
    mat3x2 slabs = mat3x2(constant.xz + constant_rise * from.y, linear.xz + linear_rise * from.y + constant_rise * by.y, linear_rise * by.y);
    vec3 lower = vec3(slabs[0].x, slabs[1].x, slabs[2].x);
    vec3 up = vec3(slabs[0].y, slabs[1].y, slabs[2].y) - lower;
    return vec4(lower + up * from.z, 0) + vec4(0, up * by.z);
}

vec4 values_at(vec4 cubic, vec4 places) {
    return ((cubic.w * places + cubic.z) * places + cubic.y) * places + cubic.x;
}

// 0, the places between where the cubic may turn, and 1.
vec4 turns_of(vec4 cubic) {
    vec3 sizes = abs(cubic.yzw);
    vec3 slope = cubic.yzw * vec3(1, 1, 3) * (1 / max(max(max(sizes.x, sizes.y), sizes.z), 1e-30));
    float root = sqrt(max(slope.y * slope.y - slope.z * slope.x, 0));
    float far = -slope.y + mix(-root, root, slope.y < 0);
    vec2 below = vec2(slope.z, far);
    vec2 turns = clamp(vec2(far, slope.x) * below / max(below * below, 1e-30), 0, 1);
    return vec4(0, min(turns.x, turns.y), max(turns.x, turns.y), 1);
}

// A stretch of the ray inside one cell. Where a corner is not finite, it is also inside one voxel.
struct Segment {
    float to;
    // Over the stretch, from 0 to 1.
    vec4 cubic;
    // The value of that voxel, which is finite unless the stretch has no values.
    float voxel;
};

Segment segment_from(float from) {
    ivec3 cell;
    float to = next_face(from, 1, cell);
    Corners corners = corners_of(cell);
    // The ray, and the place where one voxel gives way to the next, as shares of the cell's sides.
    vec3 start = ray.start - cell;
    vec3 along = ray.along;
    vec3 inverse = inverse_along;
    vec3 border = vec3(0.5);
    if (is_stretched) {
        vec3 low;
        vec3 high;
        knots_from(2 * cell + 1, low, high);
        vec3 sides = max(high - low, least_step);
        start = (ray.start - low) / sides;
        along /= sides;
        inverse *= sides;
        border = (knots_at(2 * cell + 2) - low) / sides;
    }
    float voxel = 0;
    if (may_have_gaps()) {
        vec3 middles = (border - start) * inverse;
        middles = mix(middles, vec3(to), lessThan(middles, vec3(from + least_step)));
        to = mix(min(min(middles.x, middles.y), min(middles.z, to)), to, all(are_finite(corners.lower)) && all(are_finite(corners.upper)));
        bvec3 is_past = greaterThanEqual(start + (from + to) / 2 * along, border);
        vec4 slab = mix(corners.lower, corners.upper, is_past.zzzz);
        vec2 row = mix(slab.xy, slab.zw, is_past.yy);
        voxel = mix(row.x, row.y, is_past.x);
        corners = filled(corners);
    }
    vec3 entry = clamp(start + from * along, 0, 1);
    vec4 cubic = cubic_along(corners, entry, clamp(start + to * along, 0, 1) - entry);
    if (mode == isosurface) {
        // Values lie between their corners'. Rounding must not say otherwise, beside a plateau at the very
        // level or a huge fill value.
        bool is_above = all(greaterThanEqual(min(corners.lower, corners.upper), vec4(0)));
        bool is_below = all(lessThan(max(corners.lower, corners.upper), vec4(0)));
        cubic = mix(cubic, vec4(mix(-1, 1, is_above), 0, 0, 0), bvec4(is_above || is_below));
    }
    return Segment(to, cubic, voxel);
}

// A place among the voxels' indices.
vec3 in_indices(vec3 place) {
    vec3 share;
    vec3 unused;
    if (!is_stretched) {
        return place;
    }
    ivec3 before = between_centres(place, knots_before(place, grid), grid, share, unused);
    return before + clamp(share, 0, 1);
}

// The other way, within the grid's centres.
vec3 from_indices(vec3 at) {
    at = clamp(at, vec3(0), vec3(grid - 1));
    vec3 low;
    vec3 high;
    knots_from(2 * ivec3(at) + 1, low, high);
    return mix(low, high, fract(at));
}

// Of the interpolated values, for each unit. Not finite if all voxels near one side are not.
vec3 gradient_at(vec3 place) {
    vec3 at = in_indices(place);
    vec3 slope = vec3(0);
    for (int side = 0; side < 6; ++side) {
        vec3 towards = vec3(equal(ivec3(side / 2), ivec3(0, 1, 2))) * ((side & 1) - 0.5);
        vec3 cell = floor(at + towards);
        Corners corners = corners_of(ivec3(cell));
        slope += towards * cubic_along(may_have_gaps() ? filled(corners) : corners, at + towards - cell, vec3(0)).x;
    }
    return is_stretched ? slope / max(from_indices(at + 0.5) - from_indices(at - 0.5), least_step) : slope;
}
