// Linked panels, driven by the events that a window would send. It needs no device.
#include "present/camera/viewports.hpp"

#include <transom/error.hpp>

#include <glm/geometric.hpp>
#include <gtest/gtest.h>

namespace transom::present {
namespace {

using glm::dvec2;
using glm::dvec3;
using Kind = Event::Kind;

constexpr CameraController::Contents an_image = {.has_flat = true, .rows_run_down = true};
constexpr CameraController::Contents a_solid = {.has_solid = true, .is_measured = true};
constexpr VkExtent2D each = {400, 300};
const Bounds unit_cube = {dvec3(-1), dvec3(1)};

/// Three panels side by side, of which the first two are linked.
class Row : public Viewports {
public:
    explicit Row(CameraController::Contents contents) : Viewports({1200, 300}) {
        arrange(std::vector(3, contents));
        link({{0, 1}});
    }

    void show_image(std::size_t panel, const Bounds& box, bool is_in_pixels = true) {
        frame(panel, box, std::nullopt, std::nullopt, ImageOutline{box, is_in_pixels});
    }
    void drag_in(int panel, dvec2 move) {
        handle_event({Kind::move, 400.0 * panel + 100, 100});
        handle_event({Kind::press, 0, 0, 0});
        handle_event({Kind::move, 400.0 * panel + 100 + move.x, 100 + move.y});
        handle_event({Kind::release, 0, 0, 0});
    }
    void scroll_in(int panel, double notches) {
        handle_event({Kind::move, 400.0 * panel + 310, 70});
        handle_event({Kind::scroll, 0, notches});
    }

    [[nodiscard]] ViewMatrices of(std::size_t panel) const { return matrices(panel, each); }
    /// In pixels, between where the first two panels show these places.
    [[nodiscard]] double apart(dvec3 first, dvec3 second) const {
        return glm::distance(of(0).to_pixels(first, size_of(each)),
                             of(1).to_pixels(second, size_of(each)));
    }
};

TEST(LinkedPanels, ImagesOfTwoResolutionsStayAlignedWhicheverIsMoved) {
    Row row(an_image);
    const Bounds render = {{}, {80, 60, 0}};
    const auto show = [&] {
        row.show_image(0, render);
        row.show_image(1, {{}, {320, 240, 0}});
        row.show_image(2, render);
    };
    show();
    const ViewMatrices fitted = row.of(2);
    const Camera whole = row.camera(Convention::opencv, 1);
    const std::function<void()> moves[] = {[&] { row.scroll_in(0, 9); },
                                           [&] {
                                               row.drag_in(1, {30, -20});
                                           },
                                           [&] { row.scroll_in(1, -2); },
                                           [&] {
                                               row.look_at(1, {{7, 7, 0}, {8, 8, 0}});
                                           },
                                           [&] {
                                               row.set_camera({.target = {{10, 20, 0}}, .span = 5});
                                           },
                                           [&] { row.set_camera(whole, 1); },
                                           [&] { row.scroll_in(0, 3); },
                                           [&] { row.reset_cameras(); }};
    for (const auto& move : moves) {
        SCOPED_TRACE(&move - moves);
        const ViewMatrices before = row.of(0);
        move();
        show();
        EXPECT_NE(row.of(0), before);
        EXPECT_LT(row.apart({0, 0, 0}, {0, 0, 0}), 1e-6);
        EXPECT_LT(row.apart({70, 20, 0}, {280, 80, 0}), 1e-6);
        EXPECT_EQ(row.of(2), fitted);
    }
    EXPECT_EQ(row.of(0), fitted);
}

TEST(LinkedPanels, ACameraIsSetInItsOwnPanelsPixelsBeforeTheImagesAreKnown) {
    Row row(an_image);
    row.set_camera({.target = {{100, 40, 0}}, .span = 60, .panel = 1});
    for (const double width : {80.0, 160.0}) {
        row.show_image(0, {{}, {width, 0.75 * width, 0}});
        row.show_image(1, {{}, {320, 240, 0}});
        EXPECT_DOUBLE_EQ(row.of(1).focal.y, 5);
        EXPECT_DOUBLE_EQ(row.of(0).focal.y, 5 * 320 / width);
        EXPECT_LT(row.apart(dvec3(100, 40, 0) * width / 320.0, {100, 40, 0}), 1e-6);
    }
}

TEST(LinkedPanels, TheViewStaysWhenTheZoomedRenderGetsFinerUnlessItWasJustSet) {
    Row row(an_image);
    row.show_image(0, {{}, {80, 60, 0}});
    row.show_image(1, {{}, {320, 240, 0}});
    row.scroll_in(0, 9);
    const ViewMatrices truth = row.of(1);
    row.show_image(0, {{}, {160, 120, 0}});
    EXPECT_EQ(row.of(1), truth);
    row.set_camera({.target = {{10, 20, 0}}, .span = 60});
    row.show_image(0, {{}, {80, 60, 0}});
    EXPECT_DOUBLE_EQ(row.of(0).focal.y, 5);
}

TEST(LinkedPanels, ImagesWithBoxesKeepTheirPlacesAndOneWithoutIsFittedToThem) {
    Row row(an_image);
    row.show_image(0, {{}, {80, 60, 0}});
    row.show_image(1, {{-2, 1, 0}, {2, 4, 0}}, false);
    row.scroll_in(0, 4);
    EXPECT_LT(row.apart({80, 0, 0}, {2, 1, 0}), 1e-6);
    row.show_image(0, {{}, {80, 60, 0}}, false);
    EXPECT_EQ(row.of(0), row.of(1));
}

TEST(LinkedPanels, InThreeDimensionsOneCameraFramesAllTheirDataAndSettles) {
    Row row(a_solid);
    const Bounds aside = {dvec3(5), dvec3(9)};
    const auto show = [&] {
        const bool has_moved = row.frame(0, unit_cube, std::nullopt, dvec3(0, 0, 1));
        return row.frame(1, aside, std::nullopt, dvec3(1, 0, 0)) || has_moved;
    };
    row.frame(2, {unit_cube.low, aside.high}, std::nullopt, dvec3(0, 0, 1));
    EXPECT_TRUE(show());
    EXPECT_FALSE(show());
    EXPECT_EQ(row.of(0), row.of(2));
    row.drag_in(1, {40, 10});
    EXPECT_NE(row.of(0), row.of(2));
    EXPECT_EQ(row.of(0), row.of(1));
    EXPECT_TRUE(row.frame_nothing(1));
    row.toggle_flying();
    EXPECT_EQ(row.mode(0), CameraMode::fly);
    EXPECT_EQ(row.mode(1), CameraMode::fly);
}

TEST(LinkedPanels, AClickOnACameraLooksThroughItInAnImagesPanelToo) {
    Row row(a_solid);
    row.arrange(std::vector{a_solid, an_image, a_solid});
    row.frame(0, unit_cube);
    row.set_camera({.position = {{3, 1, 2}}, .target = {{0, 0, 0}}, .panel = 2});
    row.drag_in(0, {0, 0});
    EXPECT_TRUE(
        row.set_hovered({{100, 100}, Picked{}, std::nullopt, row.camera(Convention::opencv, 2)}));
    EXPECT_LT(glm::distance(row.of(1).eye, dvec3(3, 1, 2)), 1e-9);
    EXPECT_EQ(row.of(0), row.of(1));
}

TEST(LinkedPanels, LinkingAgainReplacesTheLinksAndARefusalChangesNothing) {
    Row row(a_solid);
    row.set_camera({.left_drag = false, .panel = 0});
    row.drag_in(1, {40, 10});
    const ViewMatrices turned = row.of(1);
    EXPECT_NE(turned, row.of(2));
    using Groups = std::vector<std::vector<int>>;
    for (const Groups& wrong : {Groups{{1, 16}}, Groups{{1, -1}}, Groups{{1, 2}, {2, 0}},
                                Groups{{1, 1}}, Groups{{1, 2}, {0}}}) {
        EXPECT_THROW(row.link(wrong), Error);
    }
    EXPECT_EQ(row.of(0), turned);
    row.link({{1, 2}});
    EXPECT_EQ(row.of(2), turned);
    row.scroll_in(2, 3);
    EXPECT_EQ(row.of(0), turned);
    EXPECT_NE(row.of(1), turned);

    Row guest(a_solid);
    EXPECT_TRUE(guest.mirror(row));
    EXPECT_FALSE(guest.mirror(row));
    guest.scroll_in(2, 3);
    EXPECT_EQ(guest.of(1), guest.of(2));
}

} // namespace
} // namespace transom::present
