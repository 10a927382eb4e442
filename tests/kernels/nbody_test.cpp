#include "kernels/galaxies.hpp"
#include "kernels/memory.hpp"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

namespace nbody_test {

using namespace kernels;
using transom::math::vec3;

struct Outcome {
    std::vector<Body> bodies;
    double energy;
};

Outcome simulate(const std::vector<Body>& start, int steps, float step, float softening) {
    Buffer<Body> before(default_stream, start);
    Buffer<Body> after(default_stream, start.size());
    const auto count = static_cast<int>(start.size());
    const Buffer<double> energies(default_stream, groups_for(count, Gravity::threads));
    for (int done = 0; done < steps; ++done) {
        const Gravity gravity{before.data(), after.data(), energies.data(), count, step, softening};
        launch_blocks(default_stream, gravity.blocks(), 1, gravity);
        std::swap(before, after);
    }
    const std::vector<double> parts = energies.read(default_stream);
    return {before.read(default_stream), std::accumulate(parts.begin(), parts.end(), 0.0)};
}

std::vector<Body> galaxies(int count) {
    const Buffer<Body> bodies(default_stream, count);
    launch(default_stream, count, 1, Galaxies{bodies.data(), count, 7});
    return bodies.read(default_stream);
}

vec3 momentum(const std::vector<Body>& bodies) {
    vec3 sum(0);
    for (const Body& body : bodies) {
        sum += body.mass * body.velocity;
    }
    return sum;
}

// Masses 3 and 1 on an ellipse with a semi-major axis of 1 and an eccentricity of 0.5.
TEST(Gravity, TwoBodiesFollowKeplersEllipse) {
    const vec3 far(1.5f, 0, 0);
    const vec3 slow(0, std::sqrt(4.0f / 3), 0);
    const std::vector<Body> start = {{-0.25f * far, 3, -0.25f * slow},
                                     {0.75f * far, 1, 0.75f * slow}};
    constexpr float period = 3.14159265f;
    const Outcome half = simulate(start, 500, period / 1000, 1e-6f);
    EXPECT_LT(distance(half.bodies[1].position - half.bodies[0].position, vec3(-0.5f, 0, 0)), 1e-3);
    EXPECT_NEAR(half.energy, -1.5, 1e-3);
    const Outcome whole = simulate(half.bodies, 500, period / 1000, 1e-6f);
    EXPECT_LT(distance(whole.bodies[0].position, start[0].position), 1e-3);
    EXPECT_LT(distance(whole.bodies[1].position, start[1].position), 1e-3);
}

TEST(Gravity, TilesPullAsADirectSumDoes) {
    for (const int count : {5, 128, 301}) {
        std::vector<Body> start = galaxies(count);
        for (Body& body : start) {
            body.velocity = vec3(0);
        }
        const std::vector<Body> after = simulate(start, 1, 1, Galaxies::softening).bodies;
        for (int index = 0; index < count; ++index) {
            std::array<double, 3> pull = {};
            for (const Body& other : start) {
                const vec3 way = other.position - start[index].position;
                for (int axis = 0; axis < 3; ++axis) {
                    pull[axis] += other.mass * way[axis] /
                                  std::pow(dot(way, way) + std::pow(Galaxies::softening, 2), 1.5);
                }
            }
            for (int axis = 0; axis < 3; ++axis) {
                ASSERT_NEAR(after[index].velocity[axis], pull[axis], 2e-4) << index << "/" << count;
            }
        }
    }
}

TEST(Gravity, KeepsMomentumAndEnergy) {
    std::vector<Body> start = galaxies(301);
    start[0].velocity += vec3(0.1f, 0.2f, 0);
    const Outcome end = simulate(start, 400, 0.005f, Galaxies::softening);
    EXPECT_GT(distance(end.bodies[0].velocity, start[0].velocity), 0.05);
    EXPECT_LT(distance(momentum(end.bodies), momentum(start)), 1e-5);
    EXPECT_NEAR(end.energy / simulate(start, 1, 0.005f, Galaxies::softening).energy, 1, 1e-3);
}

} // namespace nbody_test
