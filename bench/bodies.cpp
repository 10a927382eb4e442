#include "bench/bodies.hpp"

#include <transom/math.h>

#include <cmath>
#include <random>

namespace bench {
namespace {

using transom::math::vec3;
using transom::math::vec4;

const std::vector<std::uint32_t> triangles_of_box = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6,
                                                     0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                                     0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};

struct Bodies {
    std::vector<vec3> box;
    std::vector<vec3> positions;
    std::vector<vec4> quaternions;

    explicit Bodies(std::size_t count) {
        const float size = 0.4F / std::cbrt(static_cast<float>(count));
        for (int corner = 0; corner < 8; ++corner) {
            box.push_back(size * (vec3(corner % 2, corner / 2 % 2, corner / 4) - 0.5F));
        }
        std::minstd_rand random(1);
        const auto any = [&] { return static_cast<float>(random() % 10000) / 10000; };
        for (std::size_t body = 0; body < count; ++body) {
            positions.push_back(vec3{any(), any(), any()});
            quaternions.push_back(normalize(vec4{any(), any(), any(), any() + 1} - 0.5F));
        }
    }
};

vec3 turned(vec3 point, vec4 quaternion) {
    const vec3 axis(quaternion.x, quaternion.y, quaternion.z);
    return point + 2 * cross(axis, cross(axis, point) + quaternion.w * point);
}

} // namespace

transom::Mesh bodies_as_instances(Redrawn& drawn, std::size_t count) {
    const Bodies bodies(count);
    return {.positions = drawn.array({bodies.box.size()}, bodies.box, false),
            .indices = drawn.array({triangles_of_box.size()}, triangles_of_box, false),
            .instances = {drawn.array({count}, bodies.positions),
                          drawn.array({count}, bodies.quaternions)}};
}

transom::Mesh bodies_as_one_mesh(Redrawn& drawn, std::size_t count) {
    const Bodies bodies(count);
    std::vector<vec3> vertices;
    std::vector<std::uint32_t> indices;
    for (std::size_t body = 0; body < count; ++body) {
        for (const std::uint32_t corner : triangles_of_box) {
            indices.push_back(static_cast<std::uint32_t>(vertices.size()) + corner);
        }
        for (const vec3& corner : bodies.box) {
            vertices.push_back(bodies.positions[body] + turned(corner, bodies.quaternions[body]));
        }
    }
    return {drawn.array({vertices.size()}, vertices),
            drawn.array({indices.size()}, indices, false)};
}

} // namespace bench
