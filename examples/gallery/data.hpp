// What the gallery's pictures show, computed on the host.
#pragma once

#include <transom/math.h>
#include <transom/transom.hpp>

namespace gallery {

using transom::math::ivec3;
using transom::math::vec2;
using transom::math::vec3;

struct Particle {
    vec3 position;
    vec3 velocity;
    float radius;
};

struct Data {
    explicit Data(transom::Bridge& bridge);

    /// {200, 320}: a row of vortices.
    transom::Array<vec2> flow;
    transom::Array<float> vorticity;
    /// {500, 800}: a ray-traced ball on a floor, as radiance of up to about 6 and as depth.
    transom::Array<vec3> radiance;
    transom::Array<float> distances;
    transom::Array<float> height;
    transom::Array<Particle> particles;
    /// Two million points of Clifford's attractor.
    transom::Array<float> x;
    transom::Array<float> y;
    /// {12, 1500}: paths of Lorenz's system, and the speed along them.
    transom::Array<vec3> paths;
    transom::Array<float> speed;
    /// A torus knot.
    transom::Array<vec3> vertices;
    transom::Array<ivec3> triangles;
    /// An ellipsoid round it.
    transom::Array<vec3> shell;
    transom::Array<ivec3> triangles_of_shell;
    transom::Array<vec3> ring;
    /// {64, 64, 64}: the density of an electron, and a swirl round the same axis.
    transom::Array<float> orbital;
    transom::Array<vec3> swirl;
    /// {64, 124}: warm air over the ground, with two ghost layers, and its nodes' places in metres.
    transom::Array<float> warmth;
    transom::Array<float> east;
    transom::Array<float> altitude;
    /// A brick's corners and its six faces. For each of 600 in a tower: a position and a
    /// quaternion.
    transom::Array<vec3> brick;
    transom::Array<std::array<int, 4>> sides;
    transom::Array<std::array<float, 7>> poses;

    /// Traces the ball's picture from that camera.
    void render(transom::Bridge& bridge, const transom::Camera& camera) const;
};

} // namespace gallery
