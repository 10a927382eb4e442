#include "examples.hpp"

#include <unistd.h>

#include <cmath>
#include <fstream>

namespace support {
namespace {

/// The figure on the last line, which must be of that form.
double last_psnr(const std::string& out) {
    const std::size_t start = out.rfind("\nPSNR ");
    if (start == std::string::npos) {
        ADD_FAILURE() << out;
        return 0;
    }
    std::size_t length = 0;
    const double value = std::stod(out.substr(start + 6), &length);
    EXPECT_EQ(out.substr(start + 6 + length), " dB\n");
    return value;
}

struct FitInput {
    std::string path = testing::TempDir() + "transom-fit-" + std::to_string(getpid()) + ".ppm";
    explicit FitInput(const std::string& bytes) { std::ofstream(path, std::ios::binary) << bytes; }
    ~FitInput() { unlink(path.c_str()); }
};

TEST_F(Examples, FitLearnsAlikeUnderEitherPacingAndPrintsThePsnrOfWhatItShows) {
    constexpr int side = 32;
    const auto fit = [](const char* frames, const char* pacing) {
        return shoot(program("fit"),
                     {"--headless", "--no-ui", "--side=32", "--splats=40", "--frames", frames,
                      "--pacing", pacing},
                     3 * side, side);
    };
    const Shot shot = fit("25", "latest");
    ASSERT_EQ(shot.pixels.size(), 3U * side * side);
    double sum = 0;
    for (int pixel = 0; pixel < side * side; ++pixel) {
        const int at = pixel / side * 3 * side + pixel % side;
        for (int channel = 0; channel < 3; ++channel) {
            sum +=
                std::pow((shot.pixels[at][channel] - shot.pixels[at + side][channel]) / 255.0, 2);
        }
    }
    EXPECT_NEAR(last_psnr(shot.out), 10 * std::log10(3 * side * side / sum), 0.05);
    EXPECT_GT(last_psnr(shot.out), last_psnr(fit("1", "latest").out) + 3);
    const Shot lockstep = fit("25", "lockstep");
    EXPECT_EQ(lockstep.pixels, shot.pixels);
    EXPECT_EQ(last_psnr(lockstep.out), last_psnr(shot.out));
}

TEST_F(Examples, FitTakesOnePixelAndSaysWhenItShrinksAPicture) {
    const auto fit = [](int height) {
        const FitInput file("P6 1 " + std::to_string(height) + " 255\n" +
                            std::string(std::size_t{3} * height, 'x'));
        const Outcome outcome =
            run(program("fit"), {"--headless", "--no-ui", "--size=30x10", "--frames=2", file.path});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_GT(last_psnr(outcome.out), 10);
        return outcome.out;
    };
    EXPECT_EQ(fit(1).find("Shrunk"), std::string::npos);
    EXPECT_NE(fit(2000).find("Shrunk from 1 x 2000 to 1 x 512"), std::string::npos);
}

TEST_F(Examples, FitRefusesWhatIsNoPictureInOneLine) {
    const FitInput file("not a picture");
    for (const std::string& path : {file.path, file.path + ".missing"}) {
        const Outcome outcome = run(program("fit"), {"--headless", path});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_EQ(outcome.out, "");
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
        EXPECT_NE(outcome.err.find(path), std::string::npos) << outcome.err;
    }
}

} // namespace
} // namespace support
