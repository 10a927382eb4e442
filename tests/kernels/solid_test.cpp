#include "kernels/random.hpp"
#include "kernels/solid/solver.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace solid_test {

using namespace kernels;
using namespace kernels::solid;

/// Cubes of side 1, with y up.
Mesh block(int width, int height) {
    Mesh mesh;
    const int row = width + 1;
    for (int node = 0; node < row * row * (height + 1); ++node) {
        mesh.nodes.emplace_back(node % row, node / (row * row), node / row % row);
    }
    for (int cell = 0; cell < width * width * height; ++cell) {
        for (int corner = 0; corner < corners; ++corner) {
            const auto [x, y, z] = corner_of_cube(corner);
            mesh.indices.push_back(cell % width + x + (cell / width % width + z) * row +
                                   (cell / (width * width) + y) * row * row);
        }
    }
    return mesh;
}

struct Body {
    Buffer<int> indices;
    Buffer<vec3> positions;
    Buffer<float> von_mises;
    State state;
    Solver solver;

    Body(const Mesh& mesh, Material material, float gravity)
        : indices(default_stream, mesh.indices), positions(default_stream, mesh.nodes.size()),
          von_mises(default_stream, static_cast<std::size_t>(mesh.cell_count())),
          state{indices.data(), positions.data(), von_mises.data()},
          solver(default_stream, mesh, material, gravity) {}

    void advance(float seconds) { solver.advance(state.positions, state, seconds); }

    /// The force on each node, if they were at these places.
    std::vector<vec3> forces_at(const std::vector<vec3>& places) {
        copy_now(default_stream, state.positions, places.data(), places.size());
        solver.find_forces(state);
        const std::vector<int> nodes = indices.read(default_stream);
        const std::vector<vec3> forces = solver.forces().read(default_stream);
        std::vector<vec3> sums(places.size(), vec3(0));
        for (std::size_t corner = 0; corner < nodes.size(); ++corner) {
            sums[nodes[corner]] += forces[corner];
        }
        return sums;
    }

    /// The mean by mass.
    [[nodiscard]] vec3 mean(const Buffer<vec3>& of_nodes) const {
        const std::vector<float> masses = solver.masses().read(default_stream);
        const std::vector<vec3> values = of_nodes.read(default_stream);
        return std::inner_product(masses.begin(), masses.end(), values.begin(), vec3(0)) /
               std::accumulate(masses.begin(), masses.end(), 0.0f);
    }
};

TEST(Solid, DistortedCellsPassThePatchTestAndResistHourglassing) {
    Mesh mesh = block(2, 2);
    Random random(1, 0);
    for (vec3& node : mesh.nodes) {
        node += 0.4f * vec3{random.uniform(), random.uniform(), random.uniform()};
    }
    constexpr float mu = 2;
    Body body(mesh, {3, mu}, 0);

    // A simple shear, an even swelling and a turn.
    constexpr float shear = 0.5f;
    constexpr float swelling = 1.1f;
    std::vector<vec3> places = mesh.nodes;
    for (vec3& place : places) {
        const vec3 at = swelling * vec3(place.x + shear * place.y, place.y, place.z);
        place = vec3(0.6f * at.x - 0.8f * at.z, at.y, 0.8f * at.x + 0.6f * at.z);
    }
    const std::vector<vec3> forces = body.forces_at(places);
    EXPECT_LT(length(forces[13]), 1e-4) << "the inner node";
    EXPECT_GT(length(forces[0]), 0.1);
    for (const float stress : body.von_mises.read(default_stream)) {
        EXPECT_NEAR(stress, mu / swelling * shear * std::sqrt(3 + shear * shear), 1e-4);
    }

    // A chequerboard of moves leaves the mean gradient of a cube as it was.
    const Mesh cubes = block(2, 2);
    places = cubes.nodes;
    for (std::size_t node = 0; node < places.size(); node += 2) {
        places[node].x += 0.1f;
    }
    EXPECT_GT(Body(cubes, {3, mu}, 0).forces_at(places)[13].x, 0.01);
}

TEST(Solid, ABarLeavesTheFloorOnceSoundHasGoneUpItAndBack) {
    // With no lambda, Young's modulus is 2 mu, and so the speed of sound is 4.
    constexpr int height = 60;
    constexpr float sound = 4;
    constexpr float speed = 0.02f;
    Body bar(block(1, height), {0, 8}, 0);
    bar.solver.start(bar.state, vec3(0), vec3(0, -speed, 0));

    bar.advance(height / sound / 2);
    const std::vector<float> stress = bar.von_mises.read(default_stream);
    const auto is_behind_front = [&](float value) { return value > sound * speed / 2; };
    EXPECT_NEAR(std::count_if(stress.begin(), stress.end(), is_behind_front), height / 2.0, 1.5);
    EXPECT_NEAR(std::accumulate(stress.begin(), stress.begin() + 20, 0.0) / 20 / (sound * speed), 1,
                0.03);

    bar.advance(height / sound / 2);
    EXPECT_NEAR(bar.mean(bar.solver.velocities()).y / speed, 0, 0.03);
    bar.advance(1.2f * height / sound);
    EXPECT_NEAR(bar.mean(bar.solver.velocities()).y / speed, 1, 0.03);
}

TEST(Solid, TheBallIsClosedAndBouncesStraightUpToNearlyItsFirstHeight) {
    constexpr int side = 7;
    const Mesh mesh = hollow_ball(side, 2, 0.5f);
    EXPECT_EQ(mesh.node_count(), 3 * (6 * side * side + 2)) << "by Euler's formula";
    Body ball(mesh, {120, 60}, 4);
    const std::vector<float> masses = ball.solver.masses().read(default_stream);
    EXPECT_NEAR(std::accumulate(masses.begin(), masses.end(), 0.0) / (4 * M_PI / 3 * 7 / 8), 1,
                0.03);

    constexpr float drop = 0.3f;
    ball.solver.start(ball.state, vec3(0, 1 + drop, 0), vec3(0));
    std::vector<float> heights;
    for (int frame = 0; frame < 40; ++frame) {
        ball.advance(0.05f);
        heights.push_back(ball.mean(ball.positions).y - 1);
    }
    const auto lowest = std::min_element(heights.begin(), heights.begin() + 20);
    EXPECT_LT(*lowest, -0.2);
    // The rest of the energy is in its ringing.
    const float highest = *std::max_element(lowest, heights.end());
    EXPECT_GT(highest, 0.8f * drop);
    EXPECT_LT(highest, 1.01f * drop);
    const vec3 centre = ball.mean(ball.positions);
    EXPECT_LT(std::hypot(centre.x, centre.z), 1e-4);
}

} // namespace solid_test
