#include "support/worlds.hpp"

#include <random>

namespace support {
namespace {

using transom::Points;
using transom::PointStyle;

class Dots : public WorldTest {};

/// Runs with the splatter, and without 64-bit atomics.
class BothPaths : public Dots, public testing::WithParamInterface<bool> {
protected:
    void SetUp() override {
        if (!GetParam()) {
            NEEDS_RIG();
            rig::configure([](rig::Settings& settings) { settings.int64_atomics = false; });
            bridge = transom::Bridge(queue->stream());
        }
    }
};
INSTANTIATE_TEST_SUITE_P(, BothPaths, testing::Bool());

TEST_P(BothPaths, TheNearestPointInEachPixelWins) {
    std::minstd_rand random(2);
    std::vector<glm::vec4> places;
    Pixels colours;
    Pixels nearest(std::size_t{side} * side, background);
    std::vector<float> depths(nearest.size(), 99);
    for (int index = 0; index < 3000; ++index) {
        const std::size_t pixel = random() % nearest.size();
        const float away = 2 + static_cast<float>(index * 7 % 3000) / 1000;
        const vec2 seen = (vec2(pixel % side, pixel / side) + 0.4F) / 16.0F - 1.0F;
        places.emplace_back(seen.x * away, -seen.y * away, 4 - away, NAN);
        colours.push_back(
            {static_cast<std::uint8_t>(index), static_cast<std::uint8_t>(index >> 8), 9, 255});
        if (away < depths[pixel]) {
            depths[pixel] = away;
            nearest[pixel] = colours.back();
        }
    }
    Viewer viewer = space();
    const Points points = {.positions = list(places), .color = list(colours), .pixels = 1};
    // A picture of the frame before, which has no colours yet, would build a pipeline of its own.
    std::ignore = viewer.capture();
    const std::uint64_t before = rig::calls("vkCreateComputePipelines");
    EXPECT_EQ(shown_in(std::move(viewer), points), nearest);
    // Two measure, and the third splats.
    EXPECT_TRUE(!machine().is_rig ||
                rig::calls("vkCreateComputePipelines") - before == (GetParam() ? 3U : 2U));
}

TEST_P(BothPaths, SmallAndLargeRadiiMixAndBadPointsAreLeftOut) {
    const Points points = {
        .positions = list<vec2>(
            {{10, 12}, {25.2F, 3.7F}, {NAN, 5}, {INFINITY, 5}, {28, 28}, {3, 28}, {20, 20}}),
        .color = {1, 0, 0},
        .radius = list<float>({6, 0.1F, 3, 3, 0.9F, NAN, -2})};
    EXPECT_EQ(shown_in(plane(), points), expected([](vec2 pixel) {
                  const bool is_speck = pixel == vec2(25.5F, 3.5F) || distance(pixel, vec2(28)) < 1;
                  return is_speck || distance(pixel, vec2(10, 12)) < 6 ? red : background;
              }));
}

TEST_P(BothPaths, InTwoDimensionsLaterPointsLieOnTopAndOnlyLiveOnesShow) {
    const auto places = array_of<float>({3, 2}, {5.5F, 5.5F, 5.5F, 5.5F});
    const Pixels pixels = shown_in(
        plane(), Points{.positions = places, .color = list<Rgba>({red, green, blue}), .pixels = 1});
    EXPECT_EQ(at(pixels, 5, 5), green);
    EXPECT_EQ(covered(pixels), 1);
}

TEST_F(Dots, MembersSeparateArraysAndMagnitudesAreRead) {
    struct Body {
        double x, y;
        vec2 velocity;
    };
    const auto bodies =
        list<Body>({{1.5, 2.5, {3, 4}}, {7.5, 2.5, {0, -10}}, {9.5, 9.5, {NAN, 0}}});
    const Pixels pixels = shown_in(
        plane(), Points{.positions = components(bodies.member(&Body::x), bodies.member(&Body::y)),
                        .color = bodies.member(&Body::velocity).magnitude(),
                        .colormap = transom::Colormap::grey,
                        .range = {0, 25},
                        .pixels = 1});
    EXPECT_EQ((Pixels{at(pixels, 1, 2), at(pixels, 7, 2), at(pixels, 9, 9)}),
              (Pixels{grey(51), grey(102), magenta}));
}

TEST_F(Dots, SpheresAreShadedAndCutEachOtherByDepth) {
    const auto ball = [&](vec3 centre, transom::Paint colour) {
        return Points{.positions = list<vec3>({centre}), .color = std::move(colour), .radius = 2};
    };
    const Pixels alone = shown_in(space(), ball({0, 0, 0}, {0, 1, 0}));
    // From twice its radius away its outline is a cone of 30 degrees, wider than a disc's.
    EXPECT_NEAR(static_cast<double>(covered(alone)), 3.1416 * 16 * 16 / 3, 10);
    // The light is above the camera's left shoulder.
    EXPECT_GT(at(alone, 14, 12)[1], at(alone, 20, 21)[1] + 80);
    // The farther ball's top pokes through the nearer one's edge.
    const Pixels both =
        shown_in(space(), ball({0, 0, 0}, {0, 1, 0}), ball({2, 0, -0.3F}, {1, 0, 0}));
    EXPECT_GT(at(both, 17, 16)[1], 100);
    EXPECT_GT(at(both, 24, 16)[0], 100);
    EXPECT_GT(at(alone, 24, 16)[1], at(alone, 24, 16)[0]);
}

TEST_F(Dots, DensityIsTheLogarithmOfEachPixelsCount) {
    std::vector<vec2> places(255, {3.5F, 4.5F});
    places.resize(255 + 15, {8.2F, 4.9F});
    const Points points = {
        .positions = list(places), .color = {0, 0.8, 0}, .style = PointStyle::density};
    const Pixels pixels = shown_in(plane(), points);
    EXPECT_EQ(at(pixels, 3, 4)[1], background[1] + 204);
    EXPECT_EQ(at(pixels, 8, 4)[1], background[1] + 102);
    EXPECT_EQ(covered(pixels), 2);
}

TEST_F(Dots, TheLastOfAnArrayPastFourGibibytesOrAStorageRangeAppears) {
    struct Wide {
        vec2 place;
        char rest[(1 << 20) - 8];
    };
    // lavapipe binds 128 MiB and allocates 2 GiB; a GPU is tried past 2^32 bytes.
    const bool is_lavapipe = bridge.vulkan_device_name().find("pipe") != std::string::npos;
    transom::Array<Wide> wide;
    const std::string refusal = error_of([&] { wide = bridge.array<Wide>("wide", {4100}); });
    EXPECT_TRUE(!is_lavapipe || refusal.find("limit") != std::string::npos) << refusal;
    wide = wide ? wide : bridge.array<Wide>("wide", {160});
    auto frame = bridge.begin_frame();
    queue->fill(frame.update(wide) + wide.shape()[0] - 1, std::bit_cast<std::uint32_t>(9.5F), 2);
    frame.publish();
    EXPECT_EQ(at(shown_in(plane(), Points{.positions = wide.member(&Wide::place),
                                          .color = {1, 0, 0},
                                          .pixels = 1}),
                 9, 9),
              red);
}

TEST_F(Dots, WhatCannotBeDrawnIsRefused) {
    Viewer viewer = plane();
    const auto places = bridge.array<vec3>("places", {5});
    const auto scalars = bridge.array<float>("scalars", {6});
    EXPECT_REFUSED(viewer.add(Points{}), "no array for `positions`");
    EXPECT_REFUSED(viewer.add(Points{scalars}),
                   "{6} of 1 x f32 (`positions`); positions must be vectors");
    EXPECT_REFUSED(viewer.add(Points{places, scalars}), "for each of the 5 elements");
    EXPECT_REFUSED(viewer.add(Points{.positions = places, .radius = places}), "must have a scalar");
    EXPECT_REFUSED(viewer.add(Points{.positions = places, .radius = -1}), "radius is -1");
    EXPECT_REFUSED(viewer.add(Points{.positions = places, .radius = 1, .pixels = 2}),
                   "leave one unset");
    EXPECT_REFUSED(viewer.add(Points{places, {255, 0, 0}}), "from 0 to 1");
}

} // namespace
} // namespace support
