// The division of a picture into data and margins, over seeded random pictures.
#include "present/camera/picture_layout.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>

namespace transom::present {
namespace {

std::vector<Area> parts_of(const PictureLayout& layout) {
    std::vector<Area> parts = {layout.controls, layout.caption, layout.errors};
    for (const PictureLayout::Panel& panel : layout.panels) {
        parts.insert(parts.end(), {panel.data, panel.header});
        parts.insert(parts.end(), panel.bars.begin(), panel.bars.end());
    }
    parts.insert(parts.end(), layout.shared_bars.begin(), layout.shared_bars.end());
    parts.insert(parts.end(), layout.plots.begin(), layout.plots.end());
    std::erase_if(parts, [](const Area& part) { return part.is_empty(); });
    return parts;
}

bool overlap(const Area& a, const Area& b) {
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

TEST(PictureLayouts, NothingCoversAnythingAndPanelsHaveOneSize) {
    std::mt19937 random(20);
    const auto below = [&](std::uint32_t limit) {
        return static_cast<std::uint32_t>(random() % limit);
    };
    for (int trial = 0; trial < 2000; ++trial) {
        SCOPED_TRACE(trial);
        const std::size_t panels = 1 + below(trial % 4 == 0 ? 16 : 3);
        Furnishing wanted = {.has_ui = true,
                             .has_axes = below(2) == 0,
                             .has_caption = below(2) == 0,
                             .controls = static_cast<Furnishing::Controls>(below(3)),
                             .shared_bars = below(3),
                             .plots = below(7),
                             .error_lines = std::vector<std::size_t>(below(3), below(300))};
        for (std::size_t panel = 0; panel < panels; ++panel) {
            wanted.panels[panel] = {below(5), below(2) == 0};
        }
        if (trial % 3 == 0) {
            wanted.arrangement = {below(5), below(5), {below(2) == 0 ? "title" : ""}};
        }
        const VkExtent2D picture = {16 + below(2000), 16 + below(1200)};
        const PictureLayout layout =
            lay_out(wanted, panels, picture, 0.5F * static_cast<float>(1 + below(4)));
        ASSERT_EQ(layout.panels.size(), panels);
        for (const PictureLayout::Panel& panel : layout.panels) {
            ASSERT_FALSE(panel.data.is_empty());
            ASSERT_NEAR(panel.data.width(), layout.panels[0].data.width(), 1);
            ASSERT_NEAR(panel.data.height(), layout.panels[0].data.height(), 1);
        }
        const std::vector<Area> parts = parts_of(layout);
        const Area whole = area_of({{}, picture});
        for (const Area& part : parts) {
            ASSERT_TRUE(part.left >= 0 && part.top >= 0 && part.right <= whole.right &&
                        part.bottom <= whole.bottom);
            ASSERT_EQ(std::ranges::count_if(parts, std::bind_front(overlap, part)), 1);
        }
    }
}

TEST(PictureLayouts, WithNothingToShowOrNoUiTheDataHasItAll) {
    const Area whole = {0, 0, 640, 480};
    EXPECT_EQ(lay_out({.has_ui = true}, 1, {640, 480}, 1).panels[0].data, whole);
    EXPECT_EQ(lay_out({.has_caption = true, .plots = 2}, 1, {640, 480}, 1).panels[0].data, whole);
    EXPECT_EQ(lay_out({}, 3, {1, 1}, 1).panels[2].data, (Area{0, 0, 1, 1}));
}

TEST(PictureLayouts, PanelsFillTheRowsAndColumnsThatWereAskedFor) {
    const auto last_of = [](std::size_t panels, std::size_t rows, std::size_t columns) {
        return lay_out({.arrangement = {rows, columns}}, panels, {600, 600}, 1).panels.back().data;
    };
    EXPECT_EQ(last_of(2, 0, 1), (Area{0, 300, 600, 600}));
    EXPECT_EQ(last_of(6, 1, 0), (Area{500, 0, 600, 600}));
    EXPECT_EQ(last_of(5, 2, 0), (Area{200, 300, 400, 600}));
    EXPECT_EQ(last_of(1, 2, 3), (Area{0, 0, 200, 300}));
    EXPECT_EQ(last_of(5, 2, 2), (Area{0, 400, 300, 600}));
}

TEST(PictureLayouts, TextShrinksBeforeAnythingIsLeftOutAndPlotsGoFirst) {
    const Furnishing wanted = {.has_ui = true, .has_axes = true, .panels = {{{1}}}, .plots = 1};
    const auto kept_at = [&](std::uint32_t width) {
        const PictureLayout layout = lay_out(wanted, 1, {width, width * 3 / 4}, 1);
        return std::tuple(layout.scale == 1, layout.plots.size(), layout.has_axes,
                          layout.panels[0].bars.size());
    };
    EXPECT_EQ(kept_at(640), std::tuple(true, 1U, true, 1U));
    EXPECT_EQ(kept_at(260), std::tuple(false, 1U, true, 1U));
    EXPECT_EQ(kept_at(160), std::tuple(false, 0U, false, 1U));
    EXPECT_EQ(kept_at(60), std::tuple(false, 0U, false, 0U));
}

} // namespace
} // namespace transom::present
