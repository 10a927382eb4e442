// What is not finite or lies past the range: how it is drawn, and what `Layer::stats` says.
#include "support/worlds.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace support {
namespace {

using namespace transom;
using Index = std::vector<std::size_t>;

class Findings : public WorldTest {
protected:
    template <class Options>
    LayerStats stats_of(const Options& options) {
        const Layer layer = viewer.add(options);
        pixels = pixels_of(viewer.capture());
        LayerStats stats = layer.stats();
        layer.remove();
        return stats;
    }

    /// Numbers that rise from 0 to 1.
    static std::vector<float> rising(std::size_t count) {
        std::vector<float> values(count);
        for (std::size_t index = 0; index < count; ++index) {
            values[index] = static_cast<float>(index) / static_cast<float>(count - 1);
        }
        return values;
    }

    [[nodiscard]] std::ptrdiff_t count(Rgba colour) const {
        return std::ranges::count(pixels, colour);
    }

    Viewer viewer{bridge, headless(side, side)};
    Pixels pixels;
};

TEST_F(Findings, EachKindIsCountedApart) {
    const auto field =
        array_of<double>({2, 5}, {0.5, -2, 7, HUGE_VAL, 8, NAN, -HUGE_VAL, 1, -0.0, NAN});
    const LayerStats stats = stats_of(Image{.pixels = field, .range = {0, 1}});
    EXPECT_EQ(stats.frame, bridge.stats().frames_published);
    EXPECT_EQ(std::pair(stats.min, stats.max), std::pair(-2.0, 8.0));
    EXPECT_EQ(std::tuple(stats.nans, stats.infinities, stats.below, stats.above),
              std::tuple(2, 2, 1, 2));
    EXPECT_EQ(stats.first_non_finite, (Index{0, 3}));
    EXPECT_GT(count(cyan), 60);
    EXPECT_GT(count(magenta), 60);

    const LayerStats part = stats_of(Image{.pixels = field, .region = {{1, 1, 3, 1}}});
    EXPECT_EQ(std::tuple(part.min, part.max, part.nans, part.infinities, part.below),
              std::tuple(0, 1, 0, 1, 0));
    EXPECT_EQ(part.first_non_finite, (Index{1, 1}));
}

TEST_F(Findings, ThereAreNoneBeforeAPictureOrWithoutAFiniteValue) {
    const Layer layer = viewer.add(Image{array_of<float>({1, 2}, {NAN, INFINITY})});
    EXPECT_EQ(layer.stats().frame, 0U);
    (void)viewer.capture();
    EXPECT_TRUE(std::isnan(layer.stats().min) && std::isnan(layer.stats().max));
    EXPECT_EQ(layer.stats().nans, 1U);
    // They outlive a change of options, until the next picture.
    layer.set(Image{array_of<float>({1, 2}, {1, 2})});
    EXPECT_EQ(layer.stats().nans, 1U);
    (void)viewer.capture();
    EXPECT_EQ(layer.stats().nans, 0U);
    EXPECT_EQ(layer.stats().first_non_finite, Index{});
}

TEST_F(Findings, AnElementCountsOnceWhicheverOfItsNumbersAreNotFinite) {
    const LayerStats stats = stats_of(
        Points{.positions = list<vec2>({{0, 0}, {NAN, 0}, {1, INFINITY}, {1, 1}, {2, 2}, {3, 3}}),
               .color = list<float>({0, NAN, 1, 2, -INFINITY, 3}),
               .radius = list<float>({1, NAN, 1, NAN, 1, 1})});
    EXPECT_EQ(std::pair(stats.nans, stats.infinities),
              (std::pair<std::uint64_t, std::uint64_t>(2, 2)));
    EXPECT_EQ(stats.first_non_finite, Index{1});
}

TEST_F(Findings, TheEndsOfARangeAreInsideIt) {
    const auto past = [&](const View& values, const Range& range) {
        const LayerStats stats = stats_of(Image{.pixels = values, .range = range});
        return std::pair(static_cast<int>(stats.below), static_cast<int>(stats.above));
    };
    const auto floats = array_of<float>({1, 4}, {-0.1F, 0, 0.1F, 0.2F});
    EXPECT_EQ(past(floats, {-0.1, 0.1}), std::pair(0, 1));
    EXPECT_EQ(past(floats, {.max = 0.05, .scale = Scale::symmetric}), std::pair(1, 2));
    EXPECT_EQ(past(floats, {.scale = Scale::logarithmic}), std::pair(2, 0));
    const auto integers = array_of<std::int32_t>({1, 4}, {INT32_MIN, -1, 2, INT32_MAX});
    EXPECT_EQ(past(integers, {-1, 2}), std::pair(1, 1));
    EXPECT_EQ(past(integers, {-0.5, 1.5}), std::pair(2, 2));
    EXPECT_EQ(past(integers, {-1e30, 1e30}), std::pair(0, 0));
}

TEST_F(Findings, ColoursCountAsClippedUnlessAToneMapTakesThem) {
    const auto light = array_of<vec3>({1, 3}, {{0.3F, 0, 0}, {0, 200, 255}, {0, 0, 1}});
    EXPECT_EQ(stats_of(Image{light}).above, 1U);
    EXPECT_EQ(stats_of(Image{.pixels = light, .exposure = 1}).above, 2U);
    EXPECT_EQ(stats_of(Image{.pixels = light, .tone_map = ToneMap::aces}).above, 0U);
}

TEST_F(Findings, ColoursOnASymmetricScaleAreFitted) {
    const auto gradient = array_of<vec3>({1, 2}, {{-2e-4F, 0, 1e-4F}, {2e-4F, 0, -1e-4F}});
    EXPECT_EQ(draw(Image{.pixels = gradient, .range = {.scale = Scale::symmetric}}, 2, 1),
              (Pixels{{0, 128, 191, 255}, {255, 128, 64, 255}}));
}

TEST_F(Findings, OneNanInALargeImageTakesItsPixelAndAMaskOnlyItsShare) {
    constexpr std::size_t cells = std::size_t{20} * side;
    std::vector<float> values = rising(cells * cells);
    values[101 * cells + 219] = NAN;
    values[600 * cells + 20] = -INFINITY;
    const auto field = array_of({cells, cells}, values);
    for (const Range& range : {Range{}, Range{0, 1}}) {
        stats_of(Image{.pixels = field, .range = range});
        EXPECT_EQ(std::pair(count(magenta), at(pixels, 10, 5)), std::pair(1L, magenta));
        EXPECT_EQ(std::pair(count(cyan), at(pixels, 1, 30)), std::pair(1L, cyan));
    }
    stats_of(Image{.pixels = field, .region = {{200, 0, 320, 320}}});
    EXPECT_EQ(std::pair(count(magenta), at(pixels, 1, 10)), std::pair(1L, magenta));

    // 0.2% of the image, in every pixel of a few rows.
    for (std::size_t cell = 0; cell < 820; ++cell) {
        values[cell * 19] = NAN;
    }
    EXPECT_EQ(stats_of(Image{array_of({cells, cells}, values)}).nans, 821U);
    EXPECT_EQ(count(magenta), 0);
    EXPECT_EQ(count(cyan), 1);
}

TEST_F(Findings, MarksGoWithTheirNans) {
    const auto field = bridge.array<float>("field", {320, 320});
    viewer.add(Image{.pixels = field, .range = {0, 1}});
    for (const int nans : {0, 3, 1, 0}) {
        std::vector<float> values(field.shape().size());
        for (std::size_t each = 0; each < static_cast<std::size_t>(nans); ++each) {
            values[50 * each + 3201] = NAN;
        }
        Frame frame = bridge.begin_frame();
        frame.copy(field, values.data(), values.size());
        frame.publish();
        pixels = pixels_of(viewer.capture());
        EXPECT_EQ(count(magenta), nans);
    }
}

TEST_F(Findings, ARareNanShowsInEveryLayerEvenIfItIsHiddenOrThinnedOut) {
    std::vector<float> values = rising(4096);
    values[8 * 256 + 8 * 16 + 7] = NAN;
    std::vector<vec3> places(4096);
    std::mt19937 random(1);
    std::ranges::generate(places,
                          [&] { return vec3(random() % 99, random() % 99, random() % 99); });
    places[8 * 256 + 8 * 16 + 7] = vec3(50);
    const auto cube = array_of({16, 16, 16}, values);
    const auto marks_of = [&](const auto& layer) {
        EXPECT_EQ(stats_of(layer).nans, 1U);
        return count(magenta);
    };
    for (const VolumeMode mode :
         {VolumeMode::ray_march, VolumeMode::maximum, VolumeMode::isosurface}) {
        EXPECT_GE(marks_of(Volume{cube, mode}), 1);
        EXPECT_LE(count(magenta), 6);
    }
    EXPECT_EQ(marks_of(Surface{array_of({64, 64}, values)}), 1);
    EXPECT_EQ(marks_of(Points{.positions = list(places), .color = list(values), .radius = 9}), 1);
    EXPECT_GE(marks_of(Lines{list(places), list(values)}), 1);
    std::vector<vec2> vectors(values.size());
    std::ranges::transform(values, vectors.begin(), [](float value) { return vec2(1, value); });
    EXPECT_EQ(marks_of(Arrows{array_of({64, 64}, vectors)}), 1);
}

TEST_F(Findings, ARareNanShowsOnlyInASliceThatHasIt) {
    std::vector<float> values = rising(std::size_t{2} * 400 * 400);
    values[200 * 400 + 177] = NAN;
    Volume cut = {array_of({2, 400, 400}, values), VolumeMode::slices};
    for (const float slab : {0.0F, 1.0F}) {
        cut.slices = {std::nullopt, std::nullopt, slab};
        stats_of(cut);
        EXPECT_EQ(count(magenta), slab == 0 ? 1 : 0);
    }
}

TEST_F(Findings, CommonInfinitiesInAVolumeAreSolid) {
    std::vector<float> values(64, 0);
    std::fill_n(values.begin() + 48, 16, INFINITY);
    for (const VolumeMode mode :
         {VolumeMode::ray_march, VolumeMode::maximum, VolumeMode::isosurface}) {
        stats_of(Volume{.values = array_of({4, 4, 4}, values), .mode = mode, .range = {0, 1}});
        EXPECT_GT(count(cyan), 100);
    }
}

TEST_F(Findings, PercentilesThatCoincideGiveWayToTheExtremes) {
    std::vector<float> sparse(1024);
    sparse[5] = 3;
    const auto field = array_of({side, side}, sparse);
    stats_of(Image{field});
    const Pixels whole = pixels;
    stats_of(Image{.pixels = field, .range = {.min_percentile = 1, .max_percentile = 99}});
    EXPECT_EQ(pixels, whole);
}

TEST_F(Findings, PercentilesAreThoseOfTheFiniteValues) {
    // 1001 values in no order: a ramp from the 10th percentile to the 61st, with wild ones round
    // it.
    std::vector<double> values;
    for (int rank = 0; rank <= 1000; ++rank) {
        values.push_back(rank < 100   ? -std::pow(9.0, rank)
                         : rank > 610 ? 1e300
                                      : 1e9 + rank * 1e-3);
    }
    values.resize(1024, NAN);
    std::ranges::shuffle(values, std::mt19937(2));
    const auto field = array_of({side, side}, values);
    stats_of(Image{.pixels = field, .range = {1e9 + 100 * 1e-3, 1e9 + 610 * 1e-3}});
    const Pixels wanted = pixels;
    stats_of(Image{.pixels = field, .range = {.min_percentile = 10, .max_percentile = 61}});
    EXPECT_EQ(pixels, wanted);
    stats_of(Image{.pixels = field, .range = {.min = 1e9 + 100 * 1e-3, .max_percentile = 61}});
    EXPECT_EQ(pixels, wanted);

    const auto floats = array_of({side, side}, rising(1024));
    stats_of(Image{floats});
    const Pixels whole = pixels;
    stats_of(Image{.pixels = floats, .range = {.min_percentile = 0, .max_percentile = 100}});
    EXPECT_EQ(pixels, whole);
}

TEST_F(Findings, ARangeThatMakesNoSenseIsRefused) {
    const auto field = array_of({side, side}, rising(1024));
    for (const Range& range :
         {Range{.min = 0, .min_percentile = 1}, Range{.max_percentile = 101},
          Range{.min_percentile = NAN}, Range{.min_percentile = 60, .max_percentile = 40}}) {
        EXPECT_THROW(viewer.add(Image{.pixels = field, .range = range}), Error);
    }
}

} // namespace
} // namespace support
