// The few elements that lie far from the rest: what the camera frames, and how they are told of.
#include "support/heard.hpp"
#include "support/worlds.hpp"

#include <cmath>
#include <random>

namespace support {
namespace {

using namespace transom;
using glm::dvec2;

class Strays : public PictureTest {
protected:
    static constexpr int side = 96;
    static constexpr Rgba orange = {255, 140, 0, 255};

    /// A normal distribution, on a map.
    std::vector<dvec2> cloud(std::size_t count) {
        std::vector<dvec2> points(count);
        std::normal_distribution<double> normal;
        std::ranges::generate(points, [&] { return home + dvec2{normal(random), normal(random)}; });
        return points;
    }

    struct Shown {
        Pixels pixels;
        std::uint64_t outside;
        /// How much of the world lies between the top and the bottom.
        double span;
    };

    Shown show(const std::vector<dvec2>& points) {
        Frame frame = bridge.begin_frame();
        frame.copy(positions, points.data(), points.size());
        frame.set_count(positions, points.size());
        frame.publish();
        return {pixels_of(viewer.capture()), layer.stats().outside, side / viewer.camera().fy64};
    }

    const dvec2 home = {500000, 5400000};
    std::mt19937 random{4};
    const Heard heard;
    Array<dvec2> positions = bridge.array<dvec2>("cloud", {20000});
    Viewer viewer{bridge, headless(side, side)};
    Layer layer = viewer.add(Points{.positions = positions, .pixels = 1});
};

TEST_F(Strays, OneIsLeftOutMarkedCountedAndLoggedOnce) {
    std::vector<dvec2> points = cloud(20000);
    const Shown clean = show(points);
    EXPECT_EQ(clean.outside, 0U);
    for (const double away : {200.0, 1e9, 1e300}) {
        points.back() = home + dvec2(away, 0);
        const Shown shown = show(points);
        EXPECT_EQ(shown.outside, 1U) << away;
        EXPECT_EQ(shown.span, clean.span);
        // The arrowhead is in the middle of the right edge, and all else is as it was.
        EXPECT_EQ(shown.pixels[side * side / 2 + side - 8], orange) << away;
        int changed = 0;
        for (std::size_t at = 0; at < shown.pixels.size(); ++at) {
            changed += at % side < side - 17 && shown.pixels[at] != clean.pixels[at] ? 1 : 0;
        }
        EXPECT_LE(changed, 1);
    }
    layer.set(Points{.positions = positions, .color = {1, 1, 1}, .pixels = 1});
    EXPECT_EQ(show(points).outside, 1U);
    ASSERT_EQ(heard.lines().size(), 1U);
    EXPECT_NE(heard.lines()[0].find("1 of its 20000 elements, from [19999]"), std::string::npos);

    points.pop_back();
    const Shown after = show(points);
    EXPECT_EQ(after.outside, 0U);
    EXPECT_EQ(std::ranges::count(after.pixels, orange), 0);
}

TEST_F(Strays, TheyAreUnderOnePercentAndMakeTheBoundsTenTimesLarger) {
    const auto with = [&](std::size_t count, double away) {
        std::vector<dvec2> points = cloud(10000);
        for (std::size_t each = 0; each < count; ++each) {
            points[each * 97] += dvec2(0, -away);
        }
        return show(points);
    };
    EXPECT_EQ(with(99, 1000).outside, 99U);
    EXPECT_LT(with(99, 1000).span, 12);
    EXPECT_EQ(with(100, 1000).outside, 0U);
    EXPECT_GT(with(100, 1000).span, 1000);
    EXPECT_EQ(with(1, 50).outside, 0U);
    EXPECT_EQ(with(1, 100).outside, 1U);
}

TEST_F(Strays, TheyAreFoundInTheFirstPictureOfDataThatJumps) {
    for (const double size : {1.0, 1e-60, 1e40}) {
        std::vector<dvec2> points = cloud(5000);
        std::ranges::for_each(points, [&](dvec2& point) { point *= size; });
        points[7] = dvec2(0);
        points[8] = dvec2(NAN);
        const Shown shown = show(points);
        EXPECT_EQ(shown.outside, 1U);
        EXPECT_LT(shown.span / size, 12);
        EXPECT_GT(std::ranges::count(shown.pixels, orange), 20);
    }
}

TEST_F(Strays, AHeavyTailLosesUnderOnePercent) {
    std::vector<dvec2> points(20000);
    std::cauchy_distribution<double> cauchy;
    std::ranges::generate(points, [&] { return dvec2{cauchy(random), cauchy(random)}; });
    const Shown shown = show(points);
    EXPECT_GT(shown.outside, 100U);
    EXPECT_LT(shown.outside, 200U);
    EXPECT_LT(shown.span, 600);
}

TEST_F(Strays, OneOverAnImageIsMarkedInItsTrueDirection) {
    layer.set(Image{.pixels = array_of<float>({1, 1}, {0}),
                    .box = {{{home.x - 9, home.y - 9}, {home.x + 9, home.y + 9}}}});
    layer = viewer.add(Points{.positions = positions, .pixels = 1});
    std::vector<dvec2> points = cloud(5000);
    points[0] = {-1e60, 1e50};
    const Shown shown = show(points);
    EXPECT_EQ(shown.outside, 1U);
    EXPECT_NEAR(shown.span, 18, 1e-6);
    EXPECT_EQ(shown.pixels[side * side / 2 + 8], orange);
}

TEST_F(Strays, ItsRadiusOrVectorDoesNotShrinkTheRest) {
    layer.remove();
    std::vector<dvec2> points = cloud(300);
    std::vector<dvec2> vectors(points.size(), {0.2, 0.1});
    points[0] += 1e9;
    vectors[0] *= 1e7;
    const auto places = array_of({points.size()}, points);
    const auto lengths = array_of({vectors.size()}, vectors);
    const auto covered = [&](const auto& options) {
        const Layer shown = viewer.add(options);
        const Pixels pixels = pixels_of(viewer.capture());
        EXPECT_EQ(shown.stats().outside, 1U);
        shown.remove();
        return std::ranges::count(pixels, red);
    };
    EXPECT_GT(covered(Points{places, {1, 0, 0}, lengths.magnitude()}), 1000);
    EXPECT_GT(covered(Arrows{lengths, places, {1, 0, 0}}), 50);
    EXPECT_GT(
        covered(Arrows{.vectors = lengths, .positions = places, .color = {1, 0, 0}, .scale = 4}),
        20);
}

TEST_F(Strays, NothingIsLeftOutForASinglePoint) {
    std::vector<dvec2> points(5000, home);
    points[0] += 3;
    EXPECT_EQ(show(points).outside, 0U);
}

TEST_F(Strays, NothingIsLeftOutIfAnotherLayerReachesAsFarOrTheProgramHasTheCamera) {
    std::vector<dvec2> points = cloud(5000);
    points[0] += 1000;
    const Layer frame = viewer.add(Lines{array_of<dvec2>({2}, {home, home + 500.0})});
    EXPECT_EQ(show(points).outside, 0U);
    frame.remove();
    EXPECT_EQ(show(points).outside, 1U);
    viewer.set_camera({.target = {{home.x, home.y, 0}}, .span = 20});
    const Shown placed = show(points);
    EXPECT_EQ(placed.outside, 0U);
    EXPECT_EQ(std::ranges::count(placed.pixels, orange), 0);
}

} // namespace
} // namespace support
