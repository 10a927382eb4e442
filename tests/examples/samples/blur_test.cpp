#include "examples.hpp"

#include <unistd.h>

#include <fstream>
#include <set>

namespace support {
namespace {

class Blur : public Examples {
protected:
    ~Blur() override { std::filesystem::remove(path); }

    void write(const std::string& bytes) const { std::ofstream(path, std::ios::binary) << bytes; }

    /// A user's picture of 32 by 32, in a viewer where each texel of each level is one pixel.
    template <class Shade>
    Pixels show(const Shade& shade, std::vector<std::string> arguments) const {
        std::string file = "P2\n# typed\n32 32\n255\n";
        for (int at = 0; at < 32 * 32; ++at) {
            file += std::to_string(shade(at % 32, at / 32)) + "\n";
        }
        write(file);
        arguments.insert(arguments.end(), {path, "--headless", "--no-ui"});
        return shoot(program("blur"), arguments, 48, 32).pixels;
    }

    const std::string path = testing::TempDir() + "blur-" + std::to_string(getpid()) + ".PGM";
};

int step_edge(int x, int /*y*/) {
    return x < 16 ? 0 : 240;
}

/// The red of `count` pixels along a row.
std::vector<int> reds(const Pixels& pixels, int x, int y, int count) {
    std::vector<int> values(count);
    for (int& value : values) {
        value = pixels.at(y * 48 + x++)[0];
    }
    return values;
}

TEST_F(Blur, ItsOwnPictureIsTheSameUnderEitherPacing) {
    const auto picture = [](const char* pacing) {
        return shoot(program("blur"),
                     {"--headless", "--side", "96", "--frames", "12", "--pacing", pacing}, 144, 81)
            .pixels;
    };
    const Pixels pixels = picture("latest");
    EXPECT_GT(std::set(pixels.begin(), pixels.end()).size(), 1000U);
    EXPECT_EQ(picture("lockstep"), pixels);
}

TEST_F(Blur, VulkanSamplesEachFilteredLevel) {
    const Pixels pixels = show(step_edge, {"--radius", "1", "--frames", "1"});
    // The ramp is two texels wide on every level, which no shrunken copy of the first would be.
    const std::vector ramp = {0, 80, 160, 240};
    EXPECT_EQ(reds(pixels, 14, 5, 4), ramp);
    EXPECT_EQ(reds(pixels, 32 + 6, 5, 4), ramp);
    EXPECT_EQ(reds(pixels, 32 + 2, 20, 4), ramp);
    EXPECT_EQ(reds(pixels, 32, 26, 4), ramp);
    EXPECT_EQ(pixels.at(31 * 48 + 47), background);
}

TEST_F(Blur, AfterTwoSecondsTheRadiusIsZeroAndThePictureIsTheUsers) {
    const auto shade = [](int x, int y) { return (x * 7 + y * 31) % 256; };
    const Pixels pixels = show(shade, {"--frames", "121"});
    for (int at = 0; at < 32 * 32; ++at) {
        ASSERT_EQ(pixels.at(at / 32 * 48 + at % 32), grey(shade(at % 32, at / 32))) << at;
    }
}

TEST_F(Blur, ALevelPastTheLastShowsTheMean) {
    const Pixels pixels = show(step_edge, {"--level", "14", "--frames", "1"});
    EXPECT_EQ(reds(pixels, 0, 9, 32), std::vector(32, 120));
}

TEST_F(Blur, ABadFileGivesOneLineAndStatusOne) {
    const auto expect_refused = [&](const std::string& cause) {
        const Outcome outcome = run(program("blur"), {"--headless", path});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
        EXPECT_NE(outcome.err.find(path), std::string::npos) << outcome.err;
        EXPECT_NE(outcome.err.find(cause), std::string::npos) << outcome.err;
    };
    expect_refused("No such file");
    for (const auto& [bytes, cause] : {std::pair("P6 4 4 255 abc", "truncated"),
                                       {"\x89PNG\r\n", "truncated"},
                                       {"\xff\xd8\xff", "truncated"},
                                       {"Dear diary", "not a PNG"},
                                       {"P6 20000 1 255 ", "16384"}}) {
        write(bytes);
        expect_refused(cause);
    }
}

} // namespace
} // namespace support
