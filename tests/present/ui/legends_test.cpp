// What `ui` draws beside a headless picture.
#include "support/worlds.hpp"

#include <bit>
#include <set>

namespace support {
namespace {

class LegendsInMargins : public PictureTest {
protected:
    static constexpr int width = 480;

    Viewer viewer{bridge, {.width = width, .height = 360, .headless = true}};
};

TEST_F(LegendsInMargins, AColourBarRunsFromTheLowEndUpToTheHighWithLabelsThatFollowTheRange) {
    const auto places = array_of<vec2>({2}, {{0, 0}, {0, 1}});
    const auto shown_for = [&](float high) {
        const transom::Layer layer = viewer.add(transom::Points{
            .positions = places, .color = array_of<float>({2}, {0, high}), .pixels = 1});
        Pixels pixels = pixels_of(viewer.capture());
        layer.remove();
        return pixels;
    };
    const Pixels pixels = shown_for(7);
    const auto in_bar = [&](Rgba colour) {
        std::size_t index = 0;
        while (index < pixels.size() &&
               (pixels[index] != colour || index % width < width * 3 / 4)) {
            ++index;
        }
        return index;
    };
    const std::size_t top = in_bar({253, 231, 37, 255});
    std::set<Rgba> colours;
    for (std::size_t row = 0; row < 330 && top + row * width < pixels.size(); ++row) {
        colours.insert(pixels[top + row * width]);
    }
    EXPECT_GT(colours.size(), 200U);
    EXPECT_TRUE(colours.contains({68, 1, 84, 255}));
    EXPECT_EQ(shown_for(7), pixels);
    EXPECT_NE(shown_for(70), pixels);
    EXPECT_EQ(number_in(viewer.capture()), number_in(Pixels{background}));
}

TEST_F(LegendsInMargins, ACountOfNansComesAndGoesWithThem) {
    const auto field = bridge.array<float>("field", {2, 2, 3});
    viewer.add(transom::Image{field});
    const auto tagged_with = [&](std::size_t nans) {
        std::vector<float> values(12, 0);
        std::fill_n(values.rbegin(), 3 * nans, NAN);
        auto frame = bridge.begin_frame();
        frame.copy(field, values.data(), values.size());
        frame.publish();
        Pixels pixels = pixels_of(viewer.capture());
        // The top rows, which the NaNs themselves do not reach.
        pixels.resize(std::size_t{40} * width);
        return pixels;
    };
    const auto tag_pixels = [](const Pixels& pixels) {
        return std::ranges::count_if(pixels,
                                     [](Rgba pixel) { return pixel[0] > 120 && pixel[1] < 20; });
    };
    EXPECT_EQ(tag_pixels(tagged_with(0)), 0);
    const Pixels one = tagged_with(1);
    EXPECT_GT(tag_pixels(one), 1000);
    EXPECT_NE(tagged_with(2), one);
    EXPECT_EQ(tag_pixels(tagged_with(0)), 0);
}

TEST_F(LegendsInMargins, ACaptionThatIsSetInsideAFrameAppearsWithIt) {
    const auto field = array_of<float>({1, 2}, {0, 1});
    viewer.add(transom::Image{field});
    viewer.set_caption("first");
    const Pixels first = pixels_of(viewer.capture());
    auto frame = bridge.begin_frame();
    std::ignore = frame.update(field);
    viewer.set_caption("second");
    EXPECT_TRUE(pixels_of(viewer.capture()) == first);
    frame.publish();
    EXPECT_FALSE(pixels_of(viewer.capture()) == first);
}

TEST_F(LegendsInMargins, NoBarCoversATagInASmallViewer) {
    const auto tag_pixels = [&](int columns, int rows) {
        Viewer small(bridge, {.width = columns, .height = rows, .headless = true});
        const auto places = array_of<vec2>({3}, {{0, 0}, {0, 1}, {NAN, 0}});
        const auto paint = array_of<float>({3}, {0, 1, 1});
        small.add(transom::Points{.positions = places, .color = paint, .name = "u", .pixels = 1});
        return std::ranges::count_if(pixels_of(small.capture()), [](Rgba pixel) {
            return pixel[0] > 120 && pixel[1] < 20 && pixel[2] > 120;
        });
    };
    for (const auto& [columns, rows] : {std::pair(320, 200), {400, 160}, {160, 160}}) {
        EXPECT_GT(tag_pixels(columns, rows), 600);
    }
}

TEST_F(LegendsInMargins, ATagStaysAboveABarThatIsTallerThanTheAxes) {
    Viewer wide(bridge, {.width = width, .height = 360, .headless = true, .axes = true});
    std::vector<float> values(500, 0);
    values[0] = -1;
    wide.add(transom::Image{.pixels = array_of<float>({5, 100}, values), .range = {0, 1}});
    const Pixels pixels = pixels_of(wide.capture());
    const Pixels ground(8, {58, 62, 74, 255});
    const auto end_of_tag = std::ranges::find_end(pixels, ground).begin() - pixels.begin();
    const auto top_of_bar =
        std::ranges::find_if(pixels, [](Rgba pixel) { return pixel[0] > 240 && pixel[2] < 60; }) -
        pixels.begin();
    EXPECT_LT(top_of_bar, std::ssize(pixels));
    EXPECT_LT(end_of_tag, top_of_bar);
}

TEST_F(LegendsInMargins, APlotMarksOneStepThatIsNotFiniteAmongMany) {
    // The rows that have a colour, with the step read from the device or given by the host.
    const auto rows_with = [&](Rgba colour, float value, bool is_fetched) {
        Viewer other(bridge, {.width = 320, .height = 400, .headless = true});
        const auto memory = queue->allocate(sizeof(float));
        queue->fill(memory.get(), std::bit_cast<std::uint32_t>(value), 1);
        for (int step = 0; step < 20000; ++step) {
            if (step == 5001 && is_fetched) {
                other.plot("loss", static_cast<const float*>(memory.get()), queue->stream());
                std::ignore = other.capture();
            } else {
                other.plot("loss", step == 5001 ? value : std::sin(step / 900.0));
            }
        }
        const Pixels pixels = pixels_of(other.capture());
        std::set<std::size_t> rows;
        // Above the line of counts, which has those colours too.
        for (std::size_t index = 0; index < std::size_t{320} * 372; ++index) {
            if (pixels[index] == colour) {
                rows.insert(index / 320);
            }
        }
        return rows;
    };
    constexpr Rgba cyan = {0, 255, 255, 255};
    EXPECT_TRUE(rows_with(magenta, 0, false).empty());
    EXPECT_GT(rows_with(magenta, NAN, false).size(), 50U);
    EXPECT_EQ(rows_with(magenta, NAN, true), rows_with(magenta, NAN, false));
    const auto above = rows_with(cyan, INFINITY, true);
    const auto below = rows_with(cyan, -INFINITY, false);
    ASSERT_GT(std::min(above.size(), below.size()), 15U);
    EXPECT_LT(*above.rbegin(), *below.begin());
}

TEST_F(LegendsInMargins, APlotOfAMillionValuesKeepsItsOneSpike) {
    for (int step = 0; step < 1000000; ++step) {
        viewer.plot("loss ## %s", step == 750000 ? 1 : step == 10 ? NAN : 0);
    }
    const Pixels pixels = pixels_of(viewer.capture());
    std::map<std::size_t, int> heights;
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        heights[index % width] += pixels[index][2] > pixels[index][0] + 40 ? 1 : 0;
    }
    std::erase_if(heights, [](const auto& column) { return column.second == 0; });
    ASSERT_GT(heights.size(), 150U);
    const auto tallest =
        std::ranges::max_element(heights, {}, [](const auto& column) { return column.second; });
    EXPECT_GT(tallest->second, 40);
    EXPECT_NEAR(static_cast<double>(tallest->first - heights.begin()->first) /
                    static_cast<double>(heights.size()),
                0.75, 0.02);
}

} // namespace
} // namespace support
