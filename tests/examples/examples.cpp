#include "examples.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#include <stb_image.h>

#include <unistd.h>

namespace support {

Examples::Shot Examples::shoot(const std::string& program, std::vector<std::string> arguments,
                               int width, int height) {
    const std::string path = testing::TempDir() + "transom-" + std::to_string(getpid()) + ".png";
    const std::string size = std::to_string(width) + "x" + std::to_string(height);
    arguments.insert(arguments.end(), {"--size", size, "--screenshot", path});
    const Outcome outcome = run(program, arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(outcome.out.find("Validation"), std::string::npos) << outcome.out;
    int columns = 0;
    int rows = 0;
    auto* loaded = reinterpret_cast<Rgba*>(stbi_load(path.c_str(), &columns, &rows, nullptr, 4));
    Shot shot{Pixels(loaded, loaded + std::ptrdiff_t{columns} * rows), outcome.out};
    stbi_image_free(loaded);
    std::filesystem::remove(path);
    EXPECT_EQ(std::pair(columns, rows), std::pair(width, height));
    return shot;
}

Pixels Examples::screenshot(const std::string& program, std::vector<std::string> arguments) {
    const Shot shot = shoot(program, std::move(arguments), 120, 90);
    EXPECT_TRUE(shot.out.ends_with(" 0 bytes copied\n")) << shot.out;
    return shot.pixels;
}

} // namespace support
