#include "examples/gallery/data.hpp"

#include <cmath>
#include <random>

namespace gallery {
namespace {

namespace math = transom::math;

constexpr float turn = 6.2831853F;

/// Makes and publishes an array whose elements are `value(index, position)`. The position runs from
/// -1 to 1 on each axis, with x along the last.
template <class T, class Value>
transom::Array<T> tabulate(transom::Bridge& bridge, const char* name, const transom::Shape& shape,
                           Value value) {
    auto array = bridge.array<T>(name, shape);
    auto frame = bridge.begin_frame();
    T* elements = frame.write(array);
    for (std::size_t index = 0; index < shape.size(); ++index) {
        vec3 place(0);
        for (std::size_t axis = 0, rest = index; axis < shape.rank(); ++axis) {
            const std::size_t extent = shape[shape.rank() - 1 - axis];
            place[static_cast<int>(axis)] =
                static_cast<float>(2 * (rest % extent) + 1) / static_cast<float>(extent) - 1;
            rest /= extent;
        }
        elements[index] = value(static_cast<int>(index), place);
    }
    frame.publish();
    return array;
}

vec2 flow_at(vec2 at) {
    vec2 velocity(0.25F, 0);
    for (int vortex = 0; vortex < 5; ++vortex) {
        const float side = vortex % 2 == 0 ? 1 : -1;
        const vec2 away = at - vec2(0.6F * static_cast<float>(vortex - 2), 0.25F * side);
        velocity += side * vec2(-away.y, away.x) * 4 * math::exp(-9 * dot(away, away));
    }
    return velocity;
}

vec3 lorenz(vec3 at) {
    return vec3(10 * (at.y - at.x), at.x * (28 - at.z) - at.y, at.x * at.y - 8 * at.z / 3);
}

vec3 knot(float angle) {
    const float radius = 2 + math::cos(3 * angle);
    return vec3(radius * math::cos(2 * angle), math::sin(3 * angle), radius * math::sin(2 * angle));
}

float east_of(int column) {
    return 2000 * std::sinh(static_cast<float>(2 * column - 119) / 70);
}

float altitude_of(int row) {
    return 150 * std::expm1(static_cast<float>(row) / 16);
}

void add_air(transom::Bridge& bridge, Data& data) {
    data.east = tabulate<float>(bridge, "east", {120}, [](int at, vec3) { return east_of(at); });
    data.altitude =
        tabulate<float>(bridge, "altitude", {60}, [](int at, vec3) { return altitude_of(at); });
    data.warmth = tabulate<float>(bridge, "warmth", {64, 124}, [](int index, vec3) {
        const vec2 at = vec2(east_of(index % 124 - 2), altitude_of(index / 124 - 2)) / 1000;
        const vec2 from_bubble = at - vec2(0.8F, 3);
        return 3 * math::exp(-dot(from_bubble, from_bubble) / 2) +
               (1 + 1.5F * math::cos(1.3F * at.x)) * math::exp(-at.y / 0.7F);
    });
}

void add_tower(transom::Bridge& bridge, Data& data) {
    data.brick = tabulate<vec3>(bridge, "brick", {8}, [](int at, vec3) {
        return (vec3(at % 2, at / 2 % 2, at / 4) - 0.5F) * vec3(0.3F, 0.2F, 0.52F);
    });
    data.sides = tabulate<std::array<int, 4>>(bridge, "sides", {6}, [](int side, vec3) {
        const int first = side % 2 << side / 2;
        const int across = 1 << (side / 2 + 1) % 3;
        const int up = 1 << (side / 2 + 2) % 3;
        return std::array{first, first + across, first + across + up, first + up};
    });
    data.poses = tabulate<std::array<float, 7>>(bridge, "poses", {600}, [](int at, vec3) {
        const float angle = turn * static_cast<float>(at) / 24.5F;
        const float height = 0.21F * static_cast<float>(at) / 24.5F;
        const float radius = 2.3F + 0.12F * (height - 3) * (height - 3);
        return std::array{radius * math::cos(angle), height, -radius * math::sin(angle), 0.0F,
                          math::sin(angle / 2),      0.0F,   math::cos(angle / 2)};
    });
}

void add_fields(transom::Bridge& bridge, Data& data) {
    const vec2 wide(1.6F, 1);
    data.flow = tabulate<vec2>(bridge, "velocity", {200, 320},
                               [&](int, vec3 at) { return flow_at(vec2(at) * wide); });
    data.vorticity = tabulate<float>(bridge, "vorticity", {200, 320}, [&](int, vec3 at) {
        const vec2 here = vec2(at) * wide;
        return 100 * (flow_at(here + vec2(0.01F, 0)).y - flow_at(here + vec2(0, 0.01F)).x -
                      flow_at(here).y + flow_at(here).x);
    });
    data.height = tabulate<float>(bridge, "height", {200, 200}, [](int, vec3 at) {
        return math::cos(14 * length(vec2(at))) * math::exp(-2.2F * length(vec2(at)));
    });
    data.orbital = tabulate<float>(bridge, "density", {64, 64, 64}, [](int, vec3 at) {
        const float wave = 30 * (3 * at.y * at.y - dot(at, at)) * math::exp(-5 * dot(at, at)) / 4;
        return wave * wave;
    });
    data.swirl = tabulate<vec3>(bridge, "swirl", {64, 64, 64}, [](int, vec3 at) {
        return vec3(at.z, 0.5F - dot(at, at) / 3, -at.x) * math::exp(-dot(at, at));
    });
}

void add_particles(transom::Bridge& bridge, Data& data) {
    std::minstd_rand random(1);
    const auto any = [&] { return static_cast<float>(random() % 10000) / 10000; };
    data.particles = tabulate<Particle>(bridge, "particles", {2500}, [&](int, vec3 at) {
        const float angle = 1.5F * turn * at.x;
        const vec3 scatter = vec3{any(), any(), any()} - 0.5F;
        const vec3 round(math::cos(angle), 0, math::sin(angle));
        return Particle{(1 - 0.45F * at.x) * round + vec3(0, 0.7F * at.x, 0) + 0.3F * scatter,
                        (2 + at.x) * round + scatter, 0.015F + 0.035F * any() * any()};
    });
    std::vector<vec2> orbit(2000000, vec2(0));
    for (std::size_t at = 1; at < orbit.size(); ++at) {
        const vec2 last = orbit[at - 1];
        orbit[at] = vec2(math::sin(-1.4F * last.y) + math::cos(-1.4F * last.x),
                         math::sin(1.6F * last.x) + 0.7F * math::cos(1.6F * last.y));
    }
    data.x =
        tabulate<float>(bridge, "x", {orbit.size()}, [&](int at, vec3) { return orbit[at].x; });
    data.y =
        tabulate<float>(bridge, "y", {orbit.size()}, [&](int at, vec3) { return orbit[at].y; });
}

/// Joins rings of vertices into a tube. With as many bands as rings, the last leads to the first.
transom::Array<ivec3> triangles_round(transom::Bridge& bridge, int bands, int rings, int around) {
    return tabulate<ivec3>(bridge, "triangles", {2 * bands * around}, [&](int index, vec3) {
        const auto corner = [&](int down, int right) {
            return (index / 2 / around + down) % rings * around + (index / 2 + right) % around;
        };
        return index % 2 == 0 ? ivec3(corner(0, 0), corner(1, 0), corner(0, 1))
                              : ivec3(corner(1, 1), corner(0, 1), corner(1, 0));
    });
}

void add_shapes(transom::Bridge& bridge, Data& data) {
    std::vector<vec3> steps(std::size_t{12} * 1500);
    for (std::size_t at = 0; at < steps.size(); ++at) {
        steps[at] =
            at % 1500 == 0
                ? vec3(static_cast<float>(at) / 1500 - 5.5F, 3, 20)
                : steps[at - 1] + 0.004F * lorenz(steps[at - 1] + 0.002F * lorenz(steps[at - 1]));
    }
    data.paths =
        tabulate<vec3>(bridge, "paths", {12, 1500}, [&](int at, vec3) { return steps[at]; });
    data.speed = tabulate<float>(bridge, "speed", {12, 1500},
                                 [&](int at, vec3) { return length(lorenz(steps[at])); });

    constexpr int along = 120;
    constexpr int around = 12;
    data.vertices = tabulate<vec3>(bridge, "knot", {along, around}, [](int, vec3 at) {
        const float angle = turn / 2 * at.y;
        const vec3 ahead = normalize(knot(angle + 0.01F) - knot(angle));
        const vec3 aside = normalize(cross(ahead, vec3(0, 1, 0)));
        return knot(angle) + 0.5F * (math::cos(turn / 2 * at.x) * aside +
                                     math::sin(turn / 2 * at.x) * cross(aside, ahead));
    });
    data.triangles = triangles_round(bridge, along, along, around);
    constexpr int rings = 48;
    constexpr int around_shell = 96;
    data.shell = tabulate<vec3>(bridge, "shell", {rings + 1, around_shell}, [](int index, vec3 at) {
        const int ring = index / around_shell;
        const float angle = turn / 2 * static_cast<float>(ring) / rings;
        return vec3(4.2F * math::sin(angle) * math::cos(turn / 2 * at.x), 2.8F * math::cos(angle),
                    4.2F * math::sin(angle) * math::sin(turn / 2 * at.x));
    });
    data.triangles_of_shell = triangles_round(bridge, rings, rings + 1, around_shell);
    data.ring = tabulate<vec3>(bridge, "ring", {40}, [](int, vec3 at) {
        return 1.35F * vec3(math::cos(turn / 2 * at.x), 0.3F * math::cos(turn / 2 * at.x),
                            math::sin(turn / 2 * at.x));
    });
}

} // namespace

Data::Data(transom::Bridge& bridge)
    : radiance(bridge.array<vec3>("radiance", {500, 800})),
      distances(bridge.array<float>("distances", {500, 800})) {
    add_fields(bridge, *this);
    add_air(bridge, *this);
    add_tower(bridge, *this);
    add_particles(bridge, *this);
    add_shapes(bridge, *this);
}

void Data::render(transom::Bridge& bridge, const transom::Camera& camera) const {
    auto frame = bridge.begin_frame();
    vec3* light = frame.write(radiance);
    float* away = frame.write(distances);
    const vec3 eye(camera.position[0], camera.position[1], camera.position[2]);
    const auto axis = [&](int row) {
        return vec3(camera.view[row], camera.view[4 + row], camera.view[8 + row]);
    };
    const vec3 sun = normalize(vec3(-1, 2, 1));
    const auto to_ball = [](vec3 from, vec3 ray) {
        const float square =
            dot(from, ray) * dot(from, ray) - dot(ray, ray) * (dot(from, from) - 1);
        return square > 0 ? (-dot(from, ray) - math::sqrt(square)) / dot(ray, ray) : -1;
    };
    for (int at = 0; at < camera.width * camera.height; ++at) {
        // In OpenCV's convention, with a ray that goes one unit along the camera's axis.
        const vec2 pixel =
            (vec2(at % camera.width, at / camera.width) - vec2(camera.cx, camera.cy)) / camera.fx;
        const vec3 ray = pixel.x * axis(0) + pixel.y * axis(1) + axis(2);
        const bool hits_ball = to_ball(eye, ray) > 0;
        away[at] = hits_ball ? to_ball(eye, ray) : math::max((eye.y + 1) / -ray.y, 0);
        const vec3 place = eye + away[at] * ray;
        const float lit = hits_ball                 ? math::max(dot(place, sun), 0)
                          : to_ball(place, sun) > 0 ? 0
                                                    : 0.8F;
        const float gleam =
            hits_ball ? 5 * math::pow(math::max(dot(reflect(normalize(ray), place), sun), 0), 60)
                      : 0;
        light[at] = (0.08F + lit) * (hits_ball ? vec3(0.9F, 0.2F, 0.05F)
                                               : vec3(0.1F, 0.11F, 0.14F) *
                                                     math::exp(-dot(place, place) / 12)) +
                    gleam;
    }
    frame.set_camera(camera);
    frame.publish();
}

} // namespace gallery
