// The examples, as a user runs them. The stand-ins run no kernel, so pictures are the host's.
#include "examples.hpp"

#include <cmath>
#include <set>

namespace support {
namespace {

TEST_F(Examples, CustomShaderDrawsAGalaxyThatIsTheSameUnderEitherPacing) {
    const auto galaxy = [](const char* pacing) {
        return screenshot(program("custom_shader"),
                          {"--headless", "--no-ui", "--frames", "3", "--pacing", pacing});
    };
    const Pixels pixels = galaxy("latest");
    ASSERT_EQ(pixels.size(), 120U * 90);
    // A bright core in the middle, the sky in a corner, and blue arms between.
    EXPECT_GT(pixels[45 * 120 + 60][0], 200);
    EXPECT_EQ(pixels[0], (Rgba{3, 3, 8, 255}));
    EXPECT_GT(std::ranges::count_if(pixels, [](Rgba pixel) { return pixel[2] > pixel[0] + 40; }),
              100);
    EXPECT_EQ(galaxy("lockstep"), pixels);
}

TEST_F(Examples, WaveDrawsTheSineFieldOfItsLastFrameUnderEitherPacing) {
    constexpr int grid = 33;
    constexpr double time = 30.0 / 60;
    std::vector<float> heights;
    for (int row = 0; row < grid; ++row) {
        for (int column = 0; column < grid; ++column) {
            heights.push_back(static_cast<float>(std::sin((column - 16) / 4.0 + time) *
                                                 std::cos((row - 16) / 4.0 + time) / 2));
        }
    }
    transom::Viewer viewer(bridge, {.width = 120, .height = 90, .headless = true, .ui = false});
    viewer.add(transom::Surface{array_of({grid, grid}, heights)});
    const Pixels expected = pixels_of(viewer.capture());
    ASSERT_GT(std::set(expected.begin(), expected.end()).size(), 500U);
    for (const char* pacing : {"latest", "lockstep"}) {
        const Pixels pixels = screenshot(
            program("wave"), {"--headless", "--grid", "33", "--frames", "31", "--pacing", pacing});
        ASSERT_EQ(pixels.size(), expected.size());
        int different = 0;
        for (std::size_t index = 0; index < pixels.size(); ++index) {
            different += std::abs(pixels[index][1] - expected[index][1]) > 3 ? 1 : 0;
        }
        // Rounding can move an edge across a pixel's sample.
        EXPECT_LE(different, 5) << pacing;
    }
}

TEST_F(Examples, EmbedDrawsAMovingWaveAlikeUnderEitherPacing) {
    const Pixels early = screenshot(program("embed"), {"--grid", "16", "--frames", "1"});
    const Pixels late = screenshot(program("embed"), {"--grid", "16", "--frames", "20"});
    EXPECT_GT(std::set(late.begin(), late.end()).size(), 30U);
    EXPECT_NE(early, late);
    EXPECT_EQ(
        screenshot(program("embed"), {"--grid", "16", "--frames", "20", "--pacing", "lockstep"}),
        late);
}

TEST_F(Examples, WithNoGpuAVendorsProgramSaysSoInOneLine) {
    const Environment no_cuda("CUDA_VISIBLE_DEVICES", "-1");
    const Environment no_hip("HIP_VISIBLE_DEVICES", "-1");
    int found = 0;
    for (const char* name : {"wave_cuda", "wave_hip", "embed_cuda", "embed_hip"}) {
        if (std::filesystem::exists(bin_folder() / name)) {
            ++found;
            const Outcome outcome = run(name, {});
            EXPECT_EQ(outcome.status, 1) << name;
            EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
            EXPECT_NE(outcome.err.find("host back end"), std::string::npos) << outcome.err;
        }
    }
    if (found == 0) {
        GTEST_SKIP() << "neither nvcc nor hipcc was found";
    }
}

TEST_F(Examples, ServingPrintsTheAddressAndTheTunnel) {
    const Outcome outcome = run(program("wave"), {"--serve=0", "--frames=3", "--size=8x8"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(outcome.err.starts_with("transom: serving at http://127.0.0.1:")) << outcome.err;
    EXPECT_NE(outcome.err.find("ssh -L "), std::string::npos) << outcome.err;
}

TEST_F(Examples, BadFlagsAreStatusTwoAndAnUnwritableFileIsOne) {
    for (const char* flag : {"--grid=1", "--size=0x4", "--size=9", "--frames=0", "--pacing=fast",
                             "--screenshot=a.jpg", "--serve=65536", "--unknown"}) {
        const Outcome outcome = run(program("wave"), {flag});
        EXPECT_EQ(outcome.status, 2) << flag;
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    }
    const Outcome outcome = run(program("wave"), {"--headless", "--frames=02000000000",
                                                  "--size=8x8", "--screenshot=/nonexistent/a.png"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_NE(outcome.err.find("/nonexistent/a.png"), std::string::npos);
}

} // namespace
} // namespace support
