#include "examples.hpp"

#include <set>

namespace support {
namespace {

class Simulations : public Examples {
protected:
    /// The last frame of a headless run, which must be the same under either pacing.
    static Pixels last_frame(const std::string& name, std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--headless", "--no-ui"});
        Pixels pixels = screenshot(program(name), arguments);
        arguments.emplace_back("--pacing=lockstep");
        EXPECT_EQ(screenshot(program(name), arguments), pixels) << name;
        return pixels;
    }
};

TEST_F(Simulations, NbodyMovesStarsThatAreColouredBySpeed) {
    const Pixels late = last_frame("nbody", {"--bodies=300", "--frames=30"});
    EXPECT_GT(std::set(late.begin(), late.end()).size(), 50U);
    EXPECT_NE(screenshot(program("nbody"), {"--headless", "--no-ui", "--bodies=300", "--frames=1"}),
              late);
}

TEST_F(Simulations, FluidEndsOnItsLastStepThoughItSkipsFrames) {
    const Pixels pixels = last_frame("fluid", {"--grid=64", "--steps=10", "--frames=25"});
    ASSERT_EQ(pixels.size(), 120U * 90);
    // The layer along one wall turns one way, and that along the other the opposite way.
    const Rgba upper = pixels[13 * 120 + 70];
    const Rgba lower = pixels[76 * 120 + 70];
    EXPECT_GT(upper[2], upper[0] + 30);
    EXPECT_GT(lower[0], lower[2] + 30);
}

TEST_F(Simulations, BounceShowsTheStressInsideTheBallAndCopiesNothing) {
    const Pixels pixels = last_frame("bounce", {"--layers=2", "--frames=28"});
    ASSERT_EQ(pixels.size(), 120U * 90);
    // Where the wall folds, the cut is yellow beside the cavity, and a cool green outside.
    const Rgba inner = pixels[68 * 120 + 92];
    const Rgba outer = pixels[68 * 120 + 99];
    EXPECT_GT(inner[0], inner[2] + 80);
    EXPECT_GT(outer[2], outer[0] + 80);
}

TEST_F(Simulations, FlameDrawsEachPresetAndFollowsItsSeed) {
    constexpr Rgba black = {0, 0, 0, 255};
    const auto draw = [](const char* preset, const char* seed) {
        return screenshot(program("flame"),
                          {"--headless", "--no-ui", "--frames=3", "--blocks=2", preset, seed});
    };
    const Pixels flame = last_frame("flame", {"--frames=3", "--blocks=2"});
    EXPECT_LT(std::ranges::count(flame, black), 120 * 90 - 2000);
    EXPECT_NE(draw("--preset=flame", "--seed=2"), flame);

    const Pixels triangle = draw("--preset=sierpinski", "--seed=1");
    ASSERT_EQ(triangle.size(), flame.size());
    EXPECT_EQ(triangle[58 * 120 + 60], black);
    EXPECT_GT(triangle[10 * 120 + 60][0], 150) << "the top corner is red";
    EXPECT_GT(std::ranges::count_if(draw("--preset=fern", "--seed=1"),
                                    [](Rgba pixel) { return pixel[1] > pixel[0] + 40; }),
              500);
    EXPECT_EQ(run(program("flame"), {"--preset=tree"}).status, 2);
}

TEST_F(Simulations, EveryProgramHasHelp) {
    for (const char* name : {"wave", "blur", "nbody", "fluid", "bounce", "flame", "fit"}) {
        const Outcome outcome = run(program(name), {"--help"});
        EXPECT_EQ(outcome.status, 0) << name;
        EXPECT_NE(outcome.out.find("--screenshot"), std::string::npos) << name;
    }
}

} // namespace
} // namespace support
