#include "support/pictures.hpp"

#include <cmath>

namespace support {
namespace {

using transom::Colormap;
using transom::Surface;
using Floats = std::vector<float>;

class Surfaces : public PictureTest {
protected:
    static constexpr int side = 96;

    /// A 9 x 9 field with one peak in its middle.
    Pixels draw_peak(float floor, float peak) {
        Floats heights(81, floor);
        heights[40] = peak;
        return draw(Surface{array_of({9, 9}, heights)}, side, side);
    }

    static std::ptrdiff_t covered(const Pixels& pixels) {
        return std::ssize(pixels) - std::ranges::count(pixels, background);
    }
};

TEST_F(Surfaces, APeakRisesAboveTheFloorInTheColourOfTheHighEnd) {
    const Pixels pixels = draw_peak(0, 1);
    // Viridis goes from purple to yellow, so green tells the height.
    const auto top =
        std::ranges::max_element(pixels, {}, [](const Rgba& pixel) { return pixel[1]; });
    const auto at = top - pixels.begin();
    EXPECT_LE(std::abs(at % side - side / 2), 2);
    EXPECT_LE(std::abs(at / side - (side / 2 - 8)), 4);
    EXPECT_GT((*top)[1], (*top)[2]);
    const Rgba floor = pixels[(side * 3 / 4 - 4) * side + side / 2];
    EXPECT_TRUE(floor[2] > floor[0] && floor[0] > floor[1]) << testing::PrintToString(floor);
    EXPECT_EQ(pixels.front(), background);
}

TEST_F(Surfaces, ItFramesItselfWhateverTheScale) {
    const Pixels unit = draw_peak(0, 1);
    EXPECT_EQ(draw_peak(-1024, 0x1p100F), unit);
    EXPECT_EQ(draw_peak(0x1p-60F, 0x1p-59F), unit);
}

TEST_F(Surfaces, CellsWithNoHeightAreLeftOut) {
    const std::ptrdiff_t whole = covered(draw_peak(0, 0));
    EXPECT_GT(whole, side * side / 5);
    const std::ptrdiff_t holed = covered(draw_peak(0, NAN));
    // Six of 128 triangles touch the middle.
    EXPECT_NEAR(static_cast<double>(whole - holed) / static_cast<double>(whole), 6.0 / 128, 0.015);
    EXPECT_EQ(covered(draw_peak(0, INFINITY)), holed);
    EXPECT_EQ(covered(draw_peak(NAN, NAN)), 0);
}

TEST_F(Surfaces, ABoxPutsItIntoTheWorld) {
    transom::Viewer viewer(bridge, headless(8, 8));
    viewer.add(Surface{.height = array_of({2, 2}, Floats(4, 1)),
                       .range = {0, 1},
                       .box = {{{0, -1, 0}, {0.5F, 0, 1}}}});
    // From straight above, the picture runs from -1 to 1 where y is 0.
    viewer.set_camera(
        {.position = {{0, 1, 0}}, .target = {{0, 0, 0}}, .up = {{0, 0, -1}}, .field_of_view = 90});
    const Pixels pixels = pixels_of(viewer.capture());
    for (int at = 0; at < 64; ++at) {
        EXPECT_EQ(pixels[at] != background, at / 8 >= 4 && at % 8 / 2 == 2) << at;
    }
}

TEST_F(Surfaces, TheNearerOfTwoHidesTheOtherInEitherOrder) {
    const Surface low = {array_of({2, 2}, Floats(4, 0)), Colormap::viridis, {0, 1}};
    const Surface high = {array_of({2, 2}, Floats(4, 1)), Colormap::viridis, {0, 1}};
    const auto both = [&](const Surface& first, const Surface& second) {
        transom::Viewer viewer(bridge, headless(side, side));
        viewer.add(first);
        viewer.add(second);
        return pixels_of(viewer.capture());
    };
    const Pixels pixels = both(high, low);
    EXPECT_EQ(pixels, both(low, high));
    EXPECT_EQ(pixels[side * side / 2 + side / 2],
              draw(high, side, side)[side * side / 2 + side / 2]);
}

} // namespace
} // namespace support
