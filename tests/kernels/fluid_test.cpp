#include "kernels/fluid/solver.hpp"
#include "kernels/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <future>
#include <mutex>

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

/// Carries rows between bands that are threads.
class Neighbours {
public:
    explicit Neighbours(int bands) : edges_(bands), bands_(bands) {}

    Halo::Exchange exchange_of(int band) {
        return [this, band](const float* edges, float* ghosts, int count) {
            edges_[band] = edges;
            meet();
            if (band > 0) {
                std::copy_n(edges_[band - 1] + count, count, ghosts);
            }
            if (band + 1 < bands_) {
                std::copy_n(edges_[band + 1], count, ghosts + count);
            }
            meet();
        };
    }

private:
    void meet() {
        std::unique_lock<std::mutex> lock(mutex_);
        const int all = (arrivals_++ / bands_ + 1) * bands_;
        arrived_.notify_all();
        arrived_.wait(lock, [&] { return arrivals_ >= all; });
    }

    std::vector<const float*> edges_;
    int bands_;
    int arrivals_ = 0;
    std::mutex mutex_;
    std::condition_variable arrived_;
};

TEST(Fluid, BandsGiveExactlyTheResultsOfTheWholeChannel) {
    constexpr int width = 40;
    constexpr int height = 24;
    // The obstacle crosses the band that has only one row.
    const auto solve = [&](const Band& band) {
        Solver solver(default_stream, width, height, 3, band);
        solver.pull_obstacle(20, 20);
        solver.advance(150, 0.01f);
        return observe(solver);
    };
    const Fields whole = solve({0, height});

    const std::vector<int> starts = {0, 13, 14, height};
    Neighbours neighbours(3);
    std::future<Fields> parts[3];
    for (int band = 0; band < 3; ++band) {
        parts[band] = std::async(
            std::launch::async, solve,
            Band{starts[band], starts[band + 1] - starts[band], neighbours.exchange_of(band)});
    }
    std::size_t cell = 0;
    for (std::future<Fields>& future : parts) {
        const Fields part = future.get();
        for (std::size_t own = 0; own < part.vorticity.size(); ++own, ++cell) {
            ASSERT_EQ(part.vorticity[own], whole.vorticity[cell]) << cell;
            ASSERT_EQ(part.velocity[own].x, whole.velocity[cell].x) << cell;
            ASSERT_EQ(part.velocity[own].y, whole.velocity[cell].y) << cell;
        }
    }
    EXPECT_EQ(cell, whole.vorticity.size());
}

} // namespace fluid_test
