#include "kernels/fluid/solver.hpp"
#include "kernels/random.hpp"

#include <gtest/gtest.h>

namespace fluid_test {

using namespace kernels;
using namespace kernels::fluid;

struct Fields {
    std::vector<float> vorticity;
    std::vector<Velocity> velocity;
};

Fields observe(const Solver& solver) {
    const std::size_t cells = std::size_t{1} * solver.lattice().width * solver.lattice().height;
    const Buffer<float> vorticity(default_stream, cells);
    const Buffer<Velocity> velocity(default_stream, cells);
    solver.observe(vorticity.data(), velocity.data());
    return {vorticity.read(default_stream), velocity.read(default_stream)};
}

TEST(Fluid, AnEmptyChannelSettlesIntoPoiseuillesProfile) {
    constexpr int width = 101;
    constexpr int height = 21;
    constexpr double viscosity = 0.1;
    Solver solver(default_stream, width, height, 0);
    solver.advance(4000, viscosity);
    const Fields fields = observe(solver);
    for (int y = 0; y < height; ++y) {
        const double across = (y + 0.5) / height;
        // The column lies at the edge of a tile.
        const int cell = y * width + 64;
        EXPECT_NEAR(fields.velocity[cell].x / Solver::inflow, 6 * across * (1 - across), 0.01) << y;
        EXPECT_NEAR(fields.velocity[cell].y, 0, 1e-4) << y;
        EXPECT_NEAR(fields.vorticity[cell], 12 * across - 6, y % (height - 1) == 0 ? 0.4 : 0.05)
            << y;
    }

    // The profile is the same at any viscosity, but the fall in pressure is not.
    Lattice lattice = solver.lattice();
    std::vector<float> copy =
        download(default_stream, lattice.populations, lattice.plane() * directions);
    lattice.populations = copy.data();
    const double fall =
        (lattice.moments(50, 10).density - lattice.moments(70, 10).density) / 3 / 20;
    EXPECT_NEAR(fall / (12 * viscosity * Solver::inflow / (height * height)), 1, 0.02);
}

TEST(Fluid, TheObstacleGoesWhereItIsPulledAndStopsTheFlowThere) {
    Solver solver(default_stream, 96, 54, 5);
    solver.pull_obstacle(50.5, 20.5);
    solver.advance(1200, 0.02f);
    EXPECT_NEAR(solver.obstacle().x, 50.5, 0.01);
    EXPECT_NEAR(solver.obstacle().y, 20.5, 0.01);
    const Fields fields = observe(solver);
    EXPECT_NEAR(fields.velocity[20 * 96 + 50].x, 0, 1e-4);
    EXPECT_LT(fields.velocity[20 * 96 + 57].x, 0) << "the wake flows backwards";
    EXPECT_GT(fields.velocity[32 * 96 + 50].x, Solver::inflow);
}

TEST(Fluid, StaysStableWhenTheObstacleIsThrownAboutInThinFluid) {
    Solver solver(default_stream, 64, 36, 3);
    Random random(1, 0);
    for (int pull = 0; pull < 16; ++pull) {
        const float x = 200 * random.uniform() - 68;
        solver.pull_obstacle(x, 100 * random.uniform() - 32);
        solver.advance(300, 1e-4f);
    }
    for (const Velocity& velocity : observe(solver).velocity) {
        ASSERT_LT(std::hypot(velocity.x, velocity.y), 0.3);
    }
}

} // namespace fluid_test
