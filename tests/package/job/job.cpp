// The main job: publish an array, capture it, and check the pixels.
#include <transom/transom.hpp>

#include <cstdio>
#include <numeric>

int main() {
    try {
        transom::Bridge bridge(transom::host);
        const auto pixels = bridge.array<std::uint8_t>("pixels", {8, 8, 3});
        transom::Viewer viewer(bridge, {"", 8, 8, true, false});
        viewer.add(transom::Image{pixels});

        auto frame = bridge.begin_frame();
        std::uint8_t* bytes = frame.write(pixels);
        std::iota(bytes, bytes + 192, 0);
        frame.publish();

        const transom::Picture picture = viewer.capture();
        for (std::size_t at = 0; at < 192; ++at) {
            if (picture.rgba.at(at / 3 * 4 + at % 3) != at) {
                std::printf("Failed: pixel %zu is wrong\n", at / 3);
                return 1;
            }
        }
    } catch (const std::exception& error) {
        std::printf("Failed: %s\n", error.what());
        return 1;
    }
}
