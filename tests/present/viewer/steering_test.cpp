// A window under Xvfb, with xdotool for the user's hands.
#include "support/desktop.hpp"
#include "support/folder.hpp"
#include "support/video.hpp"

#include <cmath>
#include <future>
#include <set>
#include <thread>

namespace support {
namespace {

class Steering : public PictureTest {
protected:
    using Vector = std::array<float, 3>;

    /// Of the control panel. The rest of the window is 600 by 400.
    static constexpr int panel_width = 263;

    void SetUp() override {
        if (!Desktop::obstacle().empty() || !has_program("xdotool") || !has_program("ffmpeg")) {
            GTEST_SKIP() << "it needs Xvfb, xdotool and ffmpeg";
        }
        desktop.emplace();
        viewer.emplace(bridge, transom::ViewerOptions{.title = "steered",
                                                      .width = panel_width + 600,
                                                      .height = 400,
                                                      .headless = false});
        // With no window manager it lies at the screen's corner, and has to be given the keys.
        hands("search --name steered windowfocus");
    }

    static void hands(const std::string& commands) {
        ASSERT_EQ(std::system(("xdotool " + commands).c_str()), 0) << commands;
    }
    static void click(int x, int y) {
        hands("mousemove " + std::to_string(x) + " " + std::to_string(y) + " click 1");
    }

    /// A move to a place that is measured from the control panel's edge.
    static std::string to(int x, int y) {
        return " mousemove " + std::to_string(panel_width + x) + " " + std::to_string(y) + " ";
    }

    /// Waits until the window has taken in all that was done before.
    void settle() {
        hands("key z");
        ASSERT_TRUE(eventually([&] { return viewer->key_pressed("z"); }));
    }

    /// Clicks a control, and waits until the panel has been laid out again.
    void press(int x, int y) {
        click(x, y);
        settle();
        std::ignore = viewer->capture();
    }

    Vector eye() {
        settle();
        const transom::Camera camera = viewer->camera();
        return {camera.position[0], camera.position[1], camera.position[2]};
    }

    std::optional<transom::Picked> hover(int x, int y) {
        hands(to(x, y));
        settle();
        viewer->set_camera(transom::CameraOptions{});
        std::ignore = viewer->capture();
        return viewer->mouse().hovered;
    }

    /// Over (2, 1, 0), for a camera that sees from -4 to 4 in y. The data's area is beside a bar.
    std::optional<transom::Picked> hover_over_two_one() {
        std::ignore = viewer->capture();
        const transom::Camera camera = viewer->camera();
        return hover(11 + camera.width / 2 + camera.height / 4, 30 + camera.height * 3 / 8);
    }

    static testing::AssertionResult is_at(Vector a, Vector b) {
        return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < 1e-3
                   ? testing::AssertionSuccess()
                   : testing::AssertionFailure() << testing::PrintToString(a);
    }

    std::optional<Desktop> desktop;
    std::optional<transom::Viewer> viewer;
};

using Indices = std::vector<std::size_t>;
using Doubles = std::vector<double>;

TEST_F(Steering, DragWheelModifiersSliderResizeAndClose) {
    const auto speed = viewer->slider("speed", 1.0F, 0, 4);
    const auto on = viewer->checkbox("on");
    const auto reset = viewer->button("reset");
    viewer->add(transom::Mesh{array_of<float>({3, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1})});
    viewer->set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .field_of_view = 90});
    std::ignore = viewer->capture();

    // Half the window's height is a quarter of a turn.
    hands("mousemove 800 300 mousedown 1 mousemove 600 300 mouseup 1");
    EXPECT_TRUE(is_at(eye(), {4, 0, 0}));
    hands("click 4");
    EXPECT_TRUE(is_at(eye(), {3.6F, 0, 0}));
    hands("keydown shift mousedown 1 mousemove 600 350 mouseup 1");
    EXPECT_TRUE(is_at(eye(), {3.6F, 0.9F, 0}));
    EXPECT_TRUE(viewer->key_down("shift"));
    hands("keyup shift keydown ctrl mousedown 1 mousemove 700 300");
    EXPECT_TRUE(is_at(eye(), {3.6F, 0.9F, 0}));
    EXPECT_TRUE(viewer->mouse().left && viewer->key_down("control") && !viewer->key_down("shift"));
    hands("mouseup 1 keyup ctrl");

    hands("mousemove 60 70 mousedown 1 mousemove 400 70 mouseup 1");
    click(18, 96);
    click(30, 122);
    EXPECT_TRUE(is_at(eye(), {3.6F, 0.9F, 0}));
    EXPECT_EQ(speed.get(), 4);
    EXPECT_TRUE(on.get() && reset.pressed() && !reset.pressed());

    viewer->set_camera({.mode = transom::CameraMode::fly});
    hands("mousemove 400 300 keydown w");
    EXPECT_TRUE(eventually([&] { return viewer->camera().position[0] < 3.5F; }));
    hands("keyup w search --name steered windowsize 500 300");
    EXPECT_TRUE(eventually(
        [&] { return viewer->capture().width == 500 && viewer->camera().height == 300; }));
    desktop->click_close();
    viewer->wait();
    EXPECT_FALSE(viewer->is_open());
}

TEST_F(Steering, TheCursorHasDataCoordinatesAndAnImagesExactValue) {
    viewer->add(
        transom::Image{.pixels = array_of<double>({2, 4}, {0, 0, 0, 0, 9, 0, 0, 0.1234567890123}),
                       .region = {{1, 0, 3, 2}}});
    // The header, the padding and the bar leave the data 481 by 359 pixels, from (11, 30) on.
    const auto picked = hover(411, 330);
    ASSERT_TRUE(picked);
    EXPECT_EQ(std::tie(picked->layer, picked->index, picked->value),
              std::tuple("data", Indices{1, 3}, Doubles{0.1234567890123}));
    EXPECT_EQ(std::pair(viewer->mouse().x, viewer->mouse().y), std::pair(400.0F, 300.0F));
    EXPECT_EQ(std::pair(viewer->camera().width, viewer->camera().height), std::pair(481, 359));
    constexpr float zoom = 481.0F / 3;
    // Zooming keeps what is under the cursor there, and a drag takes it along.
    for (const std::string& move : {std::string("sleep 0"), std::string("click 4 click 4"),
                                    "mousedown 1" + to(360, 360) + "mouseup 1"}) {
        hands(move);
        settle();
        EXPECT_NEAR(viewer->mouse().position[0], 1 + 400.5 / zoom, 1e-3);
        EXPECT_NEAR(viewer->mouse().position[1], 1 + (300.5 - 179.5) / zoom, 1e-3);
    }
    EXPECT_NEAR(viewer->camera().fx, zoom / 0.81, 0.01);
    hands("key f");
    EXPECT_TRUE(eventually([&] { return std::abs(viewer->camera().fx - zoom) < 0.01; }));
    EXPECT_FALSE(hover(-230, 20));
    EXPECT_FALSE(hover(510, 200));
}

TEST_F(Steering, AClickOnATagGoesToItsElementAndNowhereElse) {
    std::vector<float> values(std::size_t{200} * 300, 1);
    values[20 * 300 + 250] = NAN;
    viewer->add(transom::Image{array_of<float>({200, 300}, values)});
    std::ignore = viewer->capture();
    const auto is_over = [&](float x, float y) {
        const Vector now = eye();
        return is_at({now[0], now[1], 0}, {x, y, 0});
    };
    // The tag is in the top right corner. A drag that ends on it is still a drag.
    const float zoom = viewer->camera().fy;
    hands(to(470, 215) + "mousedown 1" + to(570, 15) + "mouseup 1");
    EXPECT_TRUE(is_over(150 - 100 / zoom, 100 + 200 / zoom));
    hands("mousedown 1" + to(400, 300));
    EXPECT_TRUE(is_over(250.5F, 20.5F));
    EXPECT_FALSE(viewer->mouse().left);
    EXPECT_FLOAT_EQ(viewer->camera().fy, 359.0F / 16);
    hands("mouseup 1 key f");
    EXPECT_TRUE(eventually([&] { return viewer->camera().fy == zoom; }));
}

TEST_F(Steering, APictureAtRestIsAntialiasedAsACaptureIs) {
    hands("key h");
    settle();
    viewer->add(transom::Mesh{array_of<float>({3, 2}, {0, 0, 3, 1, 1, 2}), {}, {1, 1, 1}});
    // The window may still show the control panel, which has many colours too.
    EXPECT_TRUE(eventually([&] {
        const transom::Picture shown = desktop->screenshot();
        const Pixels pixels = pixels_of(shown);
        return std::set(pixels.begin(), pixels.end()).size() > 2 &&
               shown.rgba == viewer->capture().rgba;
    }));
}

TEST_F(Steering, TheUsersChoicesOutlastTheProgramsUntilTheyAreReset) {
    transom::Image image = {.pixels = array_of<float>({1, 3}, {0, 1, 2}), .range = {0, 2}};
    const transom::Layer layer = viewer->add(image);
    const auto shows = [&](const auto& holds) {
        return eventually([&] {
            const Pixels pixels = pixels_of(viewer->capture(600, 400));
            return holds(pixels[200 * 600 + 250]);
        });
    };
    ASSERT_TRUE(shows([](Rgba pixel) { return pixel[1] > pixel[0] + 50; }));
    // Unfold its controls, and choose grey from the colormaps.
    press(45, 75);
    press(80, 101);
    press(80, 244);
    ASSERT_TRUE(shows([](Rgba pixel) { return pixel == grey(128); }));
    // Drag the range's low end to a quarter of the histogram.
    hands("mousemove 14 190 mousedown 1");
    settle();
    hands("mousemove 67 190");
    const auto is_a_third = [](Rgba pixel) {
        return pixel == grey(pixel[0]) && std::abs(pixel[0] - 85) < 4;
    };
    EXPECT_TRUE(shows(is_a_third));
    hands("mouseup 1");
    press(18, 75);
    EXPECT_FALSE(layer.visible());

    image.colormap = std::vector<std::array<float, 3>>{{0, 0, 0}, {1, 0, 0}};
    image.range = {0, 5};
    layer.set(image);
    layer.set_visible(true);
    EXPECT_TRUE(shows([](Rgba pixel) { return pixel == background; }));
    press(18, 75);
    EXPECT_TRUE(shows(is_a_third));
    press(100, 281);
    EXPECT_TRUE(shows([](Rgba pixel) { return pixel == Rgba{51, 0, 0, 255}; }));
}

TEST_F(Steering, ThePanelClipsALayerFromAnySide) {
    viewer->set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .field_of_view = 90});
    const auto places = array_of<float>({3, 3}, {-2, 0, -0.1F, 0.5F, 0, -0.1F, 2, 0, 0.1F});
    viewer->add(transom::Points{.positions = places, .color = {1, 1, 1}, .radius = 0.3});
    const auto shows = [&](std::array<bool, 3> wanted) {
        return eventually([&] {
            const Pixels pixels = pixels_of(viewer->capture(600, 400));
            const auto has = [&](std::size_t x) { return pixels[120'000 + x] != background; };
            return std::array{has(200), has(325), has(400)} == wanted;
        });
    };
    ASSERT_TRUE(shows({true, true, true}));
    press(45, 75);
    press(20, 153);
    ASSERT_TRUE(shows({true, true, false}));
    // Remove low x instead, and then move the plane past the second point.
    press(80, 179);
    press(80, 225);
    ASSERT_TRUE(shows({false, true, true}));
    press(135, 205);
    ASSERT_TRUE(shows({false, false, true}));
    press(100, 231);
    EXPECT_TRUE(shows({true, true, true}));
}

TEST_F(Steering, NoClickIsLostAndADragIsNone) {
    viewer->add(transom::Image{array_of<float>({1, 2}, {3, 4})});
    std::ignore = viewer->capture();
    hands(to(100, 200) + "mousedown 1" + to(140, 200) + "mouseup 1 click 3");
    for (const int x : {100, 400, 100}) {
        hands(to(x, 200) + "click 1");
        ASSERT_TRUE(eventually([&] {
            const auto hovered = viewer->mouse().hovered;
            return hovered && hovered->index[1] == (x > 300 ? 1 : 0);
        }));
    }
    settle();
    for (const double value : {3, 4, 3}) {
        const transom::Mouse click = viewer->clicked().value_or(transom::Mouse{});
        EXPECT_TRUE(click.left);
        EXPECT_EQ(click.hovered.value_or(transom::Picked{}).value, Doubles{value});
    }
    EXPECT_FALSE(viewer->clicked());
}

TEST_F(Steering, AClickOnACameraLooksThroughIt) {
    viewer->set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .field_of_view = 90});
    // Both look along -z. The second's picture lies about (2, 1, 0).
    const auto poses = array_of<double>(
        {2, 3, 4}, {1, 0, 0, -2, 0, -1, 0, 0, 0, 0, -1, 1, 1, 0, 0, 2, 0, -1, 0, 1, 0, 0, -1, 1});
    viewer->add(transom::Cameras{.poses = poses,
                                 .intrinsics = array_of<float>({4}, {300, 310, 140, 105}),
                                 .width = 300,
                                 .height = 200,
                                 .thumbnails = array_of<float>({2, 1, 1}, {0.2F, 0.8F}),
                                 .size = 1});
    // A haze lies in front of it.
    const transom::Layer haze =
        viewer->add(transom::Splats{.means = array_of<float>({1, 3}, {0, 0, 2}),
                                    .quats = array_of<float>({1, 4}, {1, 0, 0, 0}),
                                    .scales = array_of<float>({1, 3}, {9, 9, 0}),
                                    .opacities = array_of<float>({1}, {0.3F}),
                                    .colors = array_of<float>({1, 3}, {1, 1, 1})});
    std::ignore = viewer->capture();
    hands(to(400, 150) + "click 1");
    std::optional<transom::Mouse> click;
    ASSERT_TRUE(eventually([&] { return (click = viewer->clicked()).has_value(); }));
    const transom::Picked picked =
        click.value_or(transom::Mouse{}).hovered.value_or(transom::Picked{});
    haze.remove();
    EXPECT_EQ(picked.index, Indices{1});
    EXPECT_EQ(picked.position, (Doubles{2, 1, 1}));

    const transom::Camera now = viewer->camera(transom::Convention::opencv);
    const Doubles view = {1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, -2, 1, 1, 1};
    for (std::size_t index = 0; index < view.size(); ++index) {
        EXPECT_NEAR(now.view64[index], view[index], 1e-12) << index;
    }
    // The panel is twice the size of its picture, and a pixel's centre is at a whole number.
    EXPECT_EQ((Doubles{now.fx64, now.fy64, now.cx64, now.cy64}), (Doubles{600, 620, 280.5, 210.5}));
    EXPECT_EQ(pixels_of(viewer->capture(600, 400))[120'300], background);

    // It still turns about a point as far away as the data, though its eye is now among that.
    hands(to(200, 200) + "mousedown 1" + to(400, 200) + "mouseup 1");
    EXPECT_GT(std::abs(eye()[0] - 2), 1);
}

TEST_F(Steering, HoveringFindsTheLayerAndTheIndexOfASplat) {
    viewer->set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .field_of_view = 90});
    const auto add = [&](const char* name, float z) {
        return viewer->add(
            transom::Splats{.means = array_of<float>({2, 3}, {-2, 0, 0, 2 - z / 2, 1 - z / 4, z}),
                            .quats = array_of<float>({2, 4}, {1, 0, 0, 0, 1, 0, 0, 0}),
                            .scales = array_of<float>({2, 3}, std::vector<float>(6, 0.3F)),
                            .opacities = array_of<float>({2}, {0.9F, 0.9F}),
                            .colors = array_of<float>({2}, {5, 7 + z}),
                            .name = name});
    };
    add("behind", -1);
    const transom::Layer front = add("in front", 0);
    for (const auto& [layer, value] : {std::pair("in front", 7.0), std::pair("behind", 6.0)}) {
        const auto picked = hover_over_two_one().value_or(transom::Picked{});
        EXPECT_EQ(std::tie(picked.layer, picked.index, picked.value),
                  std::tuple(layer, Indices{1}, Doubles{value}));
        EXPECT_NEAR(viewer->mouse().position[2], value - 7, 0.01);
        front.remove();
    }
}

TEST_F(Steering, HoveringFindsTheNearestElementOfEachLayer) {
    viewer->set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .field_of_view = 90});
    // Each layer's element 1 is at (2, 1, 0).
    const auto near = array_of<float>({3, 3}, {2, -2, 0, 2.02F, 1.02F, 0, -1, 1, 0});
    const auto values = array_of<std::int32_t>({3}, {5, -2000000001, 7});
    viewer->add(transom::Surface{.height = array_of<float>({2, 2}, {0, 1, 1, 0}),
                                 .name = "behind",
                                 .box = {{{-9, -9, -2}, {9, 9, -1.9F}}}});
    const auto expect_hit = [&](const auto& options, const Indices& index, const Doubles& value) {
        const transom::Layer layer = viewer->add(options);
        const auto picked = hover_over_two_one().value_or(transom::Picked{});
        EXPECT_EQ(std::tie(picked.layer, picked.index, picked.value),
                  std::tie("data", index, value));
        EXPECT_NEAR(viewer->mouse().position[2], 0, 0.05);
        layer.remove();
    };
    expect_hit(transom::Points{.positions = near, .color = values, .pixels = 1}, {1},
               {-2000000001});
    expect_hit(transom::Lines{near, values}, {1}, {-2000000001});
    expect_hit(transom::Mesh{near, {}, values}, {1}, {-2000000001});
    const auto eight = array_of<std::int32_t>({1}, {8});
    const auto solid = array_of<float>({4, 3}, {0, 0, 0, 9, 0, 0, 0, 9, 0, 0, 0, -1});
    expect_hit(transom::Cells{solid, array_of<int>({1, 4}, {0, 1, 2, 3}), eight}, {0}, {8});
    const auto shifts = array_of<float>({2, 3}, {50, 0, 0, 0, 0, 0});
    expect_hit(transom::Mesh{.positions = near, .color = values, .instances = {shifts}}, {1, 1},
               {-2000000001});
    expect_hit(
        transom::Mesh{.positions = near, .color = values.slice({{1, 3}}), .instances = {shifts}},
        {1}, {7});
    expect_hit(transom::Image{.pixels = array_of<float>({1, 2}, {3, 4}),
                              .coordinates = {array_of<float>({3}, {0, 1, 9}),
                                              array_of<float>({2}, {0, 2})}},
               {0, 1}, {4});
    expect_hit(
        transom::Arrows{.vectors = array_of<float>({3, 2}, {0, 0, 0, -1, 0, 0}), .positions = near},
        {1}, {0, -1});
    expect_hit(transom::Volume{.values = array_of<float>({1, 2, 2}, {1, 2, 3, 4}),
                               .mode = transom::VolumeMode::slices,
                               .slices = {std::nullopt, std::nullopt, 0},
                               .box = {{{-3, -3, -1}, {3, 3, 1}}}},
               {0, 1, 1}, {4});
    EXPECT_EQ(hover_over_two_one().value_or(transom::Picked{}).layer, "behind");
}

TEST_F(Steering, ARestingCursorShowsWhatLiesUnderItInEachFrame) {
    viewer->set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .field_of_view = 90});
    const auto corners = array_of<float>({3, 3}, {2, -2, 0, 2.02F, 1.02F, 0, -1, 1, 0});
    const auto values = array_of<std::uint32_t>({3}, {0, 0, 0});
    viewer->add(transom::Mesh{corners, {}, values});
    ASSERT_TRUE(hover_over_two_one());
    const auto hovered = [&] { return viewer->mouse().hovered.value_or(transom::Picked{}).value; };
    const auto show = [&](std::uint32_t value) {
        auto frame = bridge.begin_frame();
        queue->fill(frame.write(values), value, 3);
        frame.publish();
        EXPECT_TRUE(eventually([&] { return hovered() == Doubles{static_cast<double>(value)}; }));
    };
    show(1);
    show(2);
    auto frame = bridge.begin_frame();
    queue->fill(frame.write(corners), 0, 9);
    frame.publish();
    EXPECT_TRUE(eventually([&] { return !viewer->mouse().hovered; }));
}

TEST_F(Steering, AColourBarIsNeverOfAnotherFrameThanItsPicture) {
    hands("key h");
    settle();
    const auto field = bridge.array<float>("field", {1, 2});
    viewer->add(transom::Image{field});
    // The two frames differ in their colours, and in their ranges.
    const std::array<std::array<float, 2>, 2> frames = {{{0, 1}, {500, 300}}};
    const auto publish = [&](std::size_t which) {
        auto frame = bridge.begin_frame();
        frame.copy(field, frames[which % 2].data(), 2);
        frame.publish();
    };
    std::array<std::vector<std::uint8_t>, 2> pictures;
    for (std::size_t which = 0; which < 2; ++which) {
        publish(which);
        pictures[which] = viewer->capture().rgba;
    }
    ASSERT_TRUE(eventually([&] { return desktop->screenshot().rgba == pictures[1]; }));
    std::jthread producer([&](const std::stop_token& stop) {
        for (std::size_t step = 0; !stop.stop_requested(); ++step) {
            publish(step);
            std::this_thread::sleep_for(3ms);
        }
    });
    std::size_t changes = 0;
    EXPECT_TRUE(eventually([&] {
        const auto seen = desktop->screenshot().rgba;
        EXPECT_TRUE(seen == pictures[0] || seen == pictures[1]);
        changes += seen == pictures[changes % 2] ? 1 : 0;
        return changes == 10;
    }));
}

TEST_F(Steering, ThePanelPausesStepsHidesLayersAndRecords) {
    const Folder folder;
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(folder / "");
    const auto array = bridge.array<Rgba>("a", {2, 3});
    viewer->add(transom::Image{array});
    auto producer = std::async(std::launch::async, [&] {
        while (viewer->is_open()) {
            paint(bridge, *queue, array, 0x00c000, 1ms);
        }
    });
    const auto published = [&] { return bridge.stats().frames_published; };
    std::ignore = viewer->capture();
    click(40, 18);
    EXPECT_TRUE(eventually([&] { return viewer->is_paused(); }));
    std::uint64_t paused_at = 0;
    EXPECT_TRUE(eventually([&] {
        std::this_thread::sleep_for(100ms);
        return std::exchange(paused_at, published()) == published();
    }));
    click(115, 18);
    EXPECT_TRUE(eventually([&] { return published() == paused_at + 1; }));
    hands("key space");
    EXPECT_TRUE(eventually([&] { return published() > paused_at + 5; }));

    click(190, 18);
    EXPECT_TRUE(eventually([&] { return !std::filesystem::is_empty(folder / ""); }));
    std::this_thread::sleep_for(300ms);
    click(18, 75);
    EXPECT_TRUE(eventually([&] { return pixels_of(desktop->screenshot()).back() == background; }));
    std::this_thread::sleep_for(300ms);
    click(190, 18);
    settle();
    viewer->close();
    producer.get();
    viewer.reset();
    std::filesystem::current_path(before);
    EXPECT_EQ(bridge.stats().display_wait_seconds, 0);
    const Pixels frames =
        frames_of(std::filesystem::directory_iterator(folder / "")->path(), "2:2:500:200");
    ASSERT_GT(frames.size(), 15U);
    EXPECT_GT(frames.front()[1], 180);
    EXPECT_LT(frames.back()[1], 40);
}

TEST_F(Steering, ThePanelSavesTheFrameThatItShows) {
    const Folder folder;
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(folder / "");
    const auto array = bridge.array<Rgba>("a", {2, 3});
    viewer->add(transom::Image{array});
    paint(bridge, *queue, array, 0x030201);
    std::ignore = viewer->capture();
    click(190, 44);
    std::string saved;
    EXPECT_TRUE(eventually([&] {
        for (const auto& entry : std::filesystem::directory_iterator(folder / "")) {
            saved = folder.read(entry.path().filename() / "a.npy");
        }
        return !saved.empty();
    }));
    std::filesystem::current_path(before);
    EXPECT_TRUE(saved.ends_with("\1\2\3\xff"));
}

} // namespace
} // namespace support
