// What Image draws, pixel by pixel.
#include "support/pictures.hpp"

#include <cfloat>
#include <cmath>
#include <numeric>

namespace support {
namespace {

using transom::Colormap;
using transom::Image;
using transom::Surface;
using Bytes = std::vector<std::uint8_t>;
using Floats = std::vector<float>;

class Images : public PictureTest {
protected:
    Pixels draw_row(const Floats& values, transom::Range range = {}) {
        const auto width = static_cast<int>(values.size());
        return draw(Image{array_of({1, width}, values), Colormap::grey, range}, width, 1);
    }
};

TEST_F(Images, OddWidthsOfOneThreeAndFourChannelsAreExact) {
    for (const int channels : {1, 3, 4}) {
        for (const int width : {1, 7, 333}) {
            Bytes bytes;
            Floats floats;
            Pixels expected;
            for (int cell = 0; cell < width * 5; ++cell) {
                const auto byte = [&](int step) { return static_cast<std::uint8_t>(cell * step); };
                expected.push_back(channels == 1 ? grey(byte(7))
                                                 : Rgba{byte(7), byte(13), byte(29), 255});
                for (int channel = 0; channel < channels; ++channel) {
                    bytes.push_back(expected.back()[channel]);
                    floats.push_back(static_cast<float>(bytes.back()) / 255);
                }
            }
            SCOPED_TRACE(testing::Message() << width << " wide, " << channels << " channels");
            const transom::Shape shape = {5, width, channels};
            EXPECT_EQ(draw(Image{array_of(shape, bytes)}, width, 5), expected);
            EXPECT_EQ(draw(Image{array_of(shape, floats), Colormap::grey, {0, 1}}, width, 5),
                      expected);
        }
    }
}

TEST_F(Images, ARampKeepsEveryLevel) {
    Bytes ramp(256);
    std::iota(ramp.begin(), ramp.end(), 0);
    const Pixels pixels = draw(Image{array_of({1, 256}, ramp)}, 256, 1);
    for (int level = 0; level < 256; ++level) {
        EXPECT_EQ(pixels[level], grey(level));
    }
}

TEST_F(Images, VectorsMembersAndMagnitudes) {
    struct Vector {
        float x, y;
    };
    struct Cell {
        std::uint8_t flag;
        std::uint8_t colour[3];
        std::uint8_t more[4];
        Vector velocity;
        std::uint8_t pad;
        Rgba across_words;
    };
    const auto cells = array_of<Cell>({1, 2}, {{9, {255, 0, 0}, {}, {3, -4}, 0, {1, 2, 3, 255}},
                                               {8, {0, 0, 255}, {}, {6e30F, 8e30F}, 0, grey(4)}});
    EXPECT_EQ(draw(Image{cells.member(&Cell::flag)}, 2, 1), (Pixels{grey(9), grey(8)}));
    EXPECT_EQ(draw(Image{cells.member(&Cell::colour)}, 2, 1),
              (Pixels{{255, 0, 0, 255}, {0, 0, 255, 255}}));
    EXPECT_EQ(draw(Image{cells.member(&Cell::across_words)}, 2, 1),
              (Pixels{{1, 2, 3, 255}, grey(4)}));
    const transom::View speed = cells.member(&Cell::velocity).magnitude();
    EXPECT_EQ(draw(Image{speed, Colormap::grey, {0, 255}}, 2, 1), (Pixels{grey(5), grey(255)}));
    EXPECT_EQ(draw(Image{speed, Colormap::grey, {0, 51e30}}, 2, 1), (Pixels{grey(0), grey(50)}));
}

TEST_F(Images, EveryTypeOfNumberIsRead) {
    const auto as = [&]<class T>(std::vector<T> values) {
        return draw(Image{array_of({1, 3}, values), Colormap::grey}, 3, 1);
    };
    const Pixels expected = {grey(0), grey(255), grey(51)};
    EXPECT_EQ(as(std::vector<std::int8_t>{-100, 100, -60}), expected);
    EXPECT_EQ(as(std::vector<std::uint16_t>{40000, 50000, 42000}), expected);
    EXPECT_EQ(as(std::vector<std::int16_t>{-30000, 20000, -20000}), expected);
    EXPECT_EQ(as(std::vector<std::int32_t>{-1000000, 0, -800000}), expected);
    EXPECT_EQ(as(std::vector<std::uint32_t>{0, 4000000000, 800000000}), expected);
    EXPECT_EQ(as(std::vector<std::int64_t>{-5, 5, -3}), expected);
    EXPECT_EQ(as(std::vector<std::uint64_t>{0, 5ULL << 50U, 1ULL << 50U}), expected);
    EXPECT_EQ(as(std::vector<double>{-1e30, 4e30, 1e-200}), expected);
    EXPECT_EQ(as(std::vector<double>{NAN, 1, -std::numeric_limits<double>::infinity()}),
              (Pixels{magenta, grey(128), cyan}));
    // Halves of 0, 5 and 1.
    const transom::View halves(array_of<std::uint16_t>({1, 3}, {0, 0x4500, 0x3c00}), 0,
                               {2, transom::Scalar::f16, 1});
    EXPECT_EQ(draw(Image{halves, Colormap::grey}, 3, 1), expected);
}

TEST_F(Images, ChannelsMayComeFirstOrLieInSeparateArrays) {
    Bytes planes(15);
    std::iota(planes.begin(), planes.end(), 0);
    Pixels expected(5);
    for (std::uint8_t x = 0; x < 5; ++x) {
        expected[x] = {x, static_cast<std::uint8_t>(x + 5), static_cast<std::uint8_t>(x + 10), 255};
    }
    EXPECT_EQ(draw(Image{array_of({3, 1, 5}, planes)}, 5, 1), expected);
    EXPECT_EQ(
        draw(Image{.pixels = array_of<std::uint8_t>({3, 1, 3}, {0, 1, 2, 5, 6, 7, 10, 11, 12}),
                   .channels = transom::Channels::first},
             3, 1),
        Pixels(expected.begin(), expected.begin() + 3));
    const auto plane = [&](std::uint8_t value) { return array_of<std::uint8_t>({1, 1}, {value}); };
    EXPECT_EQ(
        draw(Image{components(plane(1), bridge.array<std::uint8_t>("unwritten", {1, 1}), plane(3))},
             1, 1),
        (Pixels{{1, 0, 3, 255}}));
    EXPECT_REFUSED(components(plane(1), bridge.array<float>("other", {1, 1})), "must be alike");
}

TEST_F(Images, ARegionLeavesTheRestOutOfThePictureAndTheRange) {
    const auto pitched =
        array_of<float>({3, 4}, {9e9, 9e9, 9e9, 9e9, -9e9, 0, 1, 9e9, NAN, 5, 2, 9e9});
    EXPECT_EQ(
        draw(Image{.pixels = pitched, .colormap = Colormap::grey, .region = {{1, 1, 2, 2}}}, 2, 2),
        (Pixels{grey(0), grey(51), grey(255), grey(102)}));
}

TEST_F(Images, ItIsNearestWhenEnlargedAndAveragedWhenShrunk) {
    EXPECT_EQ(draw(Image{array_of<std::uint8_t>({1, 2}, {10, 200})}, 4, 2),
              (Pixels{grey(10), grey(10), grey(200), grey(200), grey(10), grey(10), grey(200),
                      grey(200)}));
    Bytes cells(18, 10);
    cells[0] = 100;
    cells[17] = 190;
    EXPECT_EQ(draw(Image{array_of({3, 6}, cells)}, 2, 1), (Pixels{grey(20), grey(30)}));
}

TEST_F(Images, ExposureToneMapsAndGammaFollowTheirFormulas) {
    const auto light = array_of<float>({1, 1, 3}, {0.125F, 0.5F, 1.5F});
    const auto expect = [&](Image image, double (*curve)(double)) {
        image.pixels = light;
        const Rgba pixel = draw(image, 1, 1)[0];
        for (const auto& [channel, value] :
             {std::pair(0, 0.125), std::pair(1, 0.5), std::pair(2, 1.5)}) {
            EXPECT_NEAR(pixel[channel], 255 * std::min(curve(value), 1.0), 0.6);
        }
    };
    expect({.exposure = -1}, [](double x) { return x / 2; });
    expect({.exposure = 1, .tone_map = transom::ToneMap::reinhard, .gamma = 2},
           [](double x) { return std::sqrt(2 * x / (1 + 2 * x)); });
    expect({.tone_map = transom::ToneMap::aces},
           [](double x) { return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14); });
}

TEST_F(Images, ScalesAreLogarithmicOrSymmetric) {
    using transom::Scale;
    EXPECT_EQ(draw_row({1e-3F, 1e-2F, 100, 0, -5}, {.scale = Scale::logarithmic}),
              (Pixels{grey(0), grey(51), grey(255), grey(0), grey(0)}));
    EXPECT_EQ(draw_row({-6, 0, 10}, {.scale = Scale::symmetric}),
              (Pixels{grey(51), grey(128), grey(255)}));
    EXPECT_EQ(draw_row({-3, 10}, {.max = 5, .scale = Scale::symmetric}),
              (Pixels{grey(51), grey(255)}));
}

TEST_F(Images, PanelsLieSideBySide) {
    transom::Viewer viewer(bridge, headless(3, 1));
    viewer.add(Image{.pixels = array_of<std::uint8_t>({1, 1}, {30}), .panel = 2});
    viewer.add(Image{array_of<std::uint8_t>({1, 1}, {10})});
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{grey(10), background, grey(30)}));
}

TEST_F(Images, AlphaBlendsOverEarlierLayers) {
    transom::Viewer viewer(bridge, headless(3, 1));
    viewer.add(Image{array_of<std::uint8_t>({1, 3}, {100, 100, 100})});
    viewer.add(Image{array_of<Rgba>({1, 3}, {{200, 200, 200, 0}, {200, 200, 200, 51}, grey(200)})});
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{grey(100), grey(120), grey(200)}));
}

TEST_F(Images, TheRangeIsFoundOrFixedAtEitherEnd) {
    const Floats values = {-10, 41, 245};
    EXPECT_EQ(draw_row(values), (Pixels{grey(0), grey(51), grey(255)}));
    EXPECT_EQ(draw_row(values, {0, 255}), (Pixels{grey(0), grey(41), grey(245)}));
    EXPECT_EQ(draw_row(values, {.min = 41}), (Pixels{grey(0), grey(0), grey(255)}));
    EXPECT_EQ(draw_row(values, {.max = 41}), (Pixels{grey(0), grey(255), grey(255)}));
    EXPECT_EQ(draw_row({-3e-30F, -2.6e-30F, -1e-30F}), (Pixels{grey(0), grey(51), grey(255)}));
}

TEST_F(Images, ValuesThatAreNotFiniteDoNotSpoilTheRange) {
    EXPECT_EQ(draw_row({NAN, -INFINITY, 1, 2, 6, INFINITY}),
              (Pixels{magenta, cyan, grey(0), grey(51), grey(255), cyan}));
    EXPECT_EQ(draw_row({NAN, -NAN}), Pixels(2, magenta));
    EXPECT_EQ(draw_row({3, 3}), Pixels(2, grey(128)));
    EXPECT_EQ(draw_row({-FLT_MAX, 0, FLT_MAX}), (Pixels{grey(0), grey(128), grey(255)}));
    EXPECT_EQ(draw(Image{array_of<float>({1, 1, 3}, {0, NAN, 0})}, 1, 1), Pixels{magenta});
}

TEST_F(Images, ColormapsHaveTheirPublishedEnds) {
    const auto ends = array_of<float>({1, 2}, {0, 1});
    const std::pair<Colormap, Pixels> published[] = {
        {Colormap::automatic, {{68, 1, 84, 255}, {253, 231, 37, 255}}},
        {Colormap::magma, {{0, 0, 4, 255}, {252, 253, 191, 255}}},
        {Colormap::inferno, {{0, 0, 4, 255}, {252, 255, 164, 255}}},
        {Colormap::turbo, {{48, 18, 59, 255}, {122, 4, 3, 255}}},
        {Colormap::coolwarm, {{59, 76, 192, 255}, {180, 4, 38, 255}}}};
    for (const auto& [colormap, expected] : published) {
        EXPECT_EQ(draw(Image{ends, colormap}, 2, 1), expected);
    }
}

TEST_F(Images, ItKeepsItsAspectAndFollowsCountAndShape) {
    const auto array = array_of<std::uint8_t>({2, 1}, {10, 20});
    transom::Viewer viewer(bridge, headless(3, 2));
    viewer.add(Image{array});
    const Rgba none = background;
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{none, grey(10), none, none, grey(20), none}));
    auto frame = bridge.begin_frame();
    frame.resize(array, {2, 3});
    frame.set_count(array, 4);
    frame.publish();
    EXPECT_EQ(pixels_of(viewer.capture()),
              (Pixels{grey(10), grey(20), grey(0), grey(0), none, none}));
}

TEST_F(Images, AnArrayThatNoFrameHasWrittenIsZeros) {
    EXPECT_EQ(draw(Image{bridge.array<std::uint8_t>("a", {1, 2})}, 2, 1), Pixels(2, grey(0)));
    EXPECT_EQ(draw(Image{bridge.texture<std::uint8_t>("t", {1, 2})}, 2, 1), Pixels(2, grey(0)));
}

TEST_F(Images, TheLastElementOfAnArrayPastTheStorageBufferRangeAppears) {
    struct Cell {
        float value;
        char rest[(1 << 20) - 4];
    };
    // 160 MiB, where lavapipe binds 128.
    const auto cells = bridge.array<Cell>("cells", {1, 160});
    auto frame = bridge.begin_frame();
    queue->fill(frame.update(cells) + 159, 0x3f800000, 1);
    frame.publish();
    Pixels expected(160, grey(0));
    expected.back() = grey(255);
    EXPECT_EQ(draw(Image{cells.member(&Cell::value), Colormap::grey}, 160, 1), expected);
}

TEST_F(Images, ATextureIsReadAtTheLevelThatFits) {
    const auto colours = bridge.texture<Rgba>("colours", {2, 4}, 2);
    const auto field = bridge.texture<float>("field", {1, 3});
    Pixels large(8, Rgba{255, 0, 0, 255});
    large[6] = grey(7);
    const Pixels small = {grey(1), grey(2)};
    const Floats values = {5, 6, 10};
    auto frame = bridge.begin_frame();
    queue->copy_level(frame.write(colours, 0), large.data());
    queue->copy_level(frame.write(colours, 1), small.data());
    queue->copy_level(frame.write(field), values.data());
    frame.publish();
    EXPECT_EQ(draw(Image{colours}, 4, 2), large);
    EXPECT_EQ(draw(Image{colours}, 2, 1), small);
    EXPECT_EQ(draw(Image{field, Colormap::grey}, 3, 1), (Pixels{grey(0), grey(51), grey(255)}));
}

TEST_F(Images, WhatCannotBeDrawnIsRefused) {
    struct Pair {
        float a, b;
    };
    transom::Viewer viewer(bridge, headless(1, 1));
    const auto good = bridge.array<float>("good", {2, 2});
    EXPECT_REFUSED(viewer.add(Image{}), "it has no array");
    EXPECT_REFUSED(viewer.add(Image{bridge.array<float>("row", {4})}),
                   "Image \"row\": the array is {4}");
    EXPECT_REFUSED(viewer.add(Image{bridge.array<float>("a", {4, 4, 2})}), "1, 3 or 4 channels");
    EXPECT_REFUSED(viewer.add(Image{bridge.array<float>("a", {5, 9, 9})}), "{5, 9, 9}");
    EXPECT_REFUSED(viewer.add(Image{.pixels = good, .region = {{1, 0, 2, 1}}}), "must lie inside");
    EXPECT_REFUSED(viewer.add(Image{.pixels = good, .gamma = 0}), "gamma is 0");
    EXPECT_REFUSED(viewer.add(Image{.pixels = good, .panel = 16}), "panel is 16");
    EXPECT_REFUSED(viewer.add(Image{.pixels = good, .depth = bridge.array<float>("d", {4, 1})}),
                   "height and the width");
    EXPECT_REFUSED(viewer.add(Image{.pixels = good, .range = {0, 1, transom::Scale::logarithmic}}),
                   "must be positive");
    EXPECT_REFUSED(viewer.add(Image{bridge.array<Pair>("a", {4, 4})}), "array.member(");
    EXPECT_REFUSED(viewer.add(Image{bridge.array<std::uint8_t>("a", {1, 1 << 25})}), "limits");
    EXPECT_REFUSED(viewer.add(Image{.pixels = good, .range = {2, 1}, .name = "n"}),
                   "\"n\": the range is 2 to 1");
    EXPECT_REFUSED(viewer.add(Image{.pixels = good, .range = {0, NAN}}), "range is nan");
    EXPECT_REFUSED(viewer.add(Surface{bridge.array<float>("a", {1, 4})}), "two rows");
    EXPECT_REFUSED(viewer.add(Surface{bridge.array<float>("a", {4, 4, 3})}), "has 3 values");
    transom::Bridge other(queue->stream());
    EXPECT_REFUSED(viewer.add(Image{other.array<float>("a", {2, 2})}), "another bridge");
    EXPECT_EQ(pixels_of(viewer.capture()), Pixels{background});
}

} // namespace
} // namespace support
