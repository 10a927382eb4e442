// The fluid sample on several ranks. The arguments are MPI's launcher and its flags.
#include "support/process.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

#include <gtest/gtest.h>

#include <unistd.h>

#include <cstdlib>
#include <set>

namespace support {
namespace {

using Words = std::vector<std::string>;

Words launcher;

/// Red, green and blue. By then the flow has crossed from each band into the next, many times.
std::vector<int> last_frame(Words command) {
    const std::string path = testing::TempDir() + "transom-" + std::to_string(getpid()) + ".png";
    command.insert(command.end(), {"--headless", "--no-ui", "--grid=64", "--steps=20",
                                   "--frames=20", "--size=320x180", "--screenshot", path});
    const Outcome outcome = run(command[0], {command.begin() + 1, command.end()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    int width = 0;
    int height = 0;
    stbi_uc* loaded = stbi_load(path.c_str(), &width, &height, nullptr, 3);
    std::vector<int> levels(loaded, loaded + std::ptrdiff_t{3} * width * height);
    stbi_image_free(loaded);
    std::filesystem::remove(path);
    return levels;
}

TEST(FluidOnRanks, ThreeDrawThePictureOfOneProcess) {
    const std::vector<int> whole = last_frame({"fluid_host"});
    ASSERT_GT(std::set(whole.begin(), whole.end()).size(), 100U);

    Words command = launcher;
    command.insert(command.end(), {"-n", "3", bin_folder() / "fluid_host_mpi"});
    const std::vector<int> split = last_frame(command);
    ASSERT_EQ(split.size(), whole.size());
    for (std::size_t index = 0; index < whole.size(); ++index) {
        ASSERT_LE(std::abs(split[index] - whole[index]), 2) << "at pixel " << index / 3;
    }
}

} // namespace
} // namespace support

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    support::launcher.assign(argv + 1, argv + argc);
    return RUN_ALL_TESTS();
}
