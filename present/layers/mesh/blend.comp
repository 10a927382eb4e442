// See normals.glsl. A thread takes one vertex, and moves its corners between three lists: those that
// are still to be tried, those that have joined the fan, and those that did not fit. A fan starts with
// any corner, and grows at both ends until a whole round adds nothing.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "normals.glsl"

// Past this many tries, the rest of a vertex's corners keep their triangles' normals. A thousand
// triangles that are in order need far fewer.
const uint most_tries = 8192;

// A triangle as it lies at the vertex.
struct Wedge {
    // The places of its other two corners.
    uvec3 from;
    uvec3 to;
    // Of length 1, or zero if it has no area.
    vec3 normal;
    float weight;
};

// The weight is the angle, so that it does not matter how a face is cut up, times the area, so
// that a large flat face is not bent by the small ones beside it.
Wedge wedge_at(uint corner, vec3 centre) {
    uint triangle = corner / 3;
    uint which = corner - 3 * triangle;
    uvec3 vertices = vertices_of(triangle);
    vec3 from = vec3(0);
    vec3 to = vec3(0);
    for (uint side = 0; side < 2; ++side) {
        from = to;
        vertices = vertices.yzx;
        to = read_position(positions, origin, exponent, one_of(vertices, which));
    }
    vec3 one_side = clamp(from - centre, -1e9, 1e9);
    vec3 other_side = clamp(to - centre, -1e9, 1e9);
    vec3 normal = normal_between(one_side, other_side);
    float area = dot(normal, cross(one_side, other_side));
    // Within a fifth of being proportional to the angle, and far cheaper.
    float cosine = dot(one_side, other_side);
    float angle = 1 - cosine / max(abs(cosine) + area, 1e-30);
    return Wedge(place_of(from), place_of(to), normal, angle * area);
}

uint packed_normal(vec3 sum) {
    vec3 sizes = abs(sum);
    uvec3 digits = uvec3(ivec3(roundEven(sum * (511 / max(max(max(sizes.x, sizes.y), sizes.z), 1e-30))))) & 1023u;
    return has_normal | digits.x | digits.y << 10 | digits.z << 20;
}

void give_normal(uint corner, uint normal) {
    while (corner != end_of_list) {
        uint next = word_of(corner).bits;
        word_of(corner).bits = normal;
        corner = next;
    }
}

void main() {
    begin_triangles();
    uint vertex = thread_index();
    if (vertex >= positions.count) {
        return;
    }
    vec3 centre = read_position(positions, origin, exponent, vertex);
    float crease_cosine = parameters.crease_cosine;
    uint pending = head_of(vertex).bits;
    uint tries = 0;
    while (pending < end_of_list) {
        uint fan = end_of_list;
        uint rejected = end_of_list;
        // The fan's two open edges, and the normals of the triangles there.
        uvec3 back = uvec3(0);
        uvec3 front = uvec3(0);
        vec3 back_normal = vec3(0);
        vec3 front_normal = vec3(0);
        vec3 sum = vec3(0);
        bool has_grown = false;
        while (pending != end_of_list) {
            uint corner = pending;
            pending = word_of(corner).bits;
            Wedge wedge = wedge_at(corner, centre);
            bool is_first = fan == end_of_list;
            bool has_area = wedge.normal != vec3(0);
            // Turned over, if need be, to run from the fan's back to its front.
            bool follows = is_first || wedge.from == front;
            bool precedes = is_first || wedge.to == back;
            vec3 as_front = mix(-wedge.normal, wedge.normal, bvec3(follows));
            vec3 as_back = mix(-wedge.normal, wedge.normal, bvec3(precedes));
            bool has_no_bend = !has_area || front_normal == vec3(0);
            bool at_front = (follows || wedge.to == front) && (has_no_bend || dot(as_front, front_normal) >= crease_cosine);
            bool at_back = is_first || (!at_front && (precedes || wedge.from == back) && (has_no_bend || dot(as_back, back_normal) >= crease_cosine));
            bool is_given_up = ++tries > most_tries;
            bool joins = at_front || at_back || is_given_up;

            vec3 normal = mix(as_back, as_front, bvec3(at_front));
            sum = mix(sum + mix(0, wedge.weight, joins) * normal, vec3(0), bvec3(is_given_up));
            back = mix(back, mix(wedge.to, wedge.from, bvec3(precedes)), bvec3(at_back));
            front = mix(front, mix(wedge.from, wedge.to, bvec3(follows)), bvec3(at_front));
            // The first triangle that has an area gives both ends their normal.
            back_normal = mix(back_normal, normal, bvec3(joins && has_area && (at_back || has_no_bend)));
            front_normal = mix(front_normal, normal, bvec3(joins && has_area && (at_front || has_no_bend)));

            word_of(corner).bits = mix(rejected, fan, joins);
            fan = mix(fan, corner, joins);
            rejected = mix(corner, rejected, joins);
            has_grown = has_grown || (joins && !is_first);
            bool goes_round = pending == end_of_list && has_grown;
            pending = mix(pending, rejected, goes_round);
            rejected = mix(rejected, end_of_list, goes_round);
            has_grown = has_grown && !goes_round;
        }
        give_normal(fan, packed_normal(sum));
        pending = rejected;
    }
}
