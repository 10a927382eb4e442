// Making and shrinking pictures.
#include "files.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace pictures_test {
namespace {

using example::Picture;
using example::shrink_to_fit;

TEST(Generated, IsOpaqueAndRepeatableAtAnySize) {
    for (const auto& [width, height] : {std::pair(1, 1), {300, 1}, {1, 300}, {64, 48}}) {
        const Picture picture = example::generated_picture(width, height);
        ASSERT_EQ(picture.rgba.size(), std::size_t{4} * width * height);
        EXPECT_EQ(example::generated_picture(width, height).rgba, picture.rgba);
        for (std::size_t at = 3; at < picture.rgba.size(); at += 4) {
            ASSERT_EQ(picture.rgba[at], 255);
        }
    }
    EXPECT_THROW(example::generated_picture(0, 4), std::runtime_error);
}

TEST(Generated, HasSmoothAreasAndEdges) {
    const Bytes rgba = example::generated_picture(128, 128).rgba;
    int smooth = 0;
    int edges = 0;
    for (std::size_t at = 4; at < rgba.size(); at += 4) {
        const int step = std::abs(rgba[at] - rgba[at - 4]);
        smooth += step <= 2 ? 1 : 0;
        edges += step > 25 ? 1 : 0;
    }
    EXPECT_GT(smooth, 128 * 128 / 2);
    EXPECT_GT(edges, 200);
}

TEST(Shrink, LeavesWhatFitsAndKeepsTheAspect) {
    const Picture picture = example::generated_picture(30, 100);
    EXPECT_EQ(shrink_to_fit(picture, 100).rgba, picture.rgba);
    for (const auto& [side, width] : {std::pair(99, 30), {50, 15}, {9, 3}, {1, 1}}) {
        const Picture small = shrink_to_fit(picture, side);
        EXPECT_EQ(std::pair(small.width, small.height), std::pair(width, side));
    }
    EXPECT_THROW(shrink_to_fit(picture, 0), std::runtime_error);
}

TEST(Shrink, SharesAPixelThatStraddlesTwo) {
    const Bytes three = {0, 0, 0, 255, 90, 30, 0, 255, 240, 0, 3, 255};
    const Bytes two = {30, 10, 0, 255, 190, 10, 2, 255};
    EXPECT_EQ(shrink_to_fit({3, 1, three}, 2).rgba, two);
    EXPECT_EQ(shrink_to_fit({1, 3, three}, 2).rgba, two);
}

TEST(Shrink, WeighsColoursByAlpha) {
    EXPECT_EQ(shrink_to_fit({2, 1, {200, 0, 0, 150, 0, 200, 0, 50}}, 1).rgba,
              (Bytes{150, 50, 0, 100}));
    EXPECT_EQ(shrink_to_fit({2, 1, {9, 9, 9, 0, 9, 9, 9, 0}}, 1).rgba, Bytes(4));
}

} // namespace
} // namespace pictures_test
