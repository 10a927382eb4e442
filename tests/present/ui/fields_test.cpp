// Typing, choices and groups in a window under Xvfb, with xdotool for the user's hands.
#include "support/desktop.hpp"
#include "support/video.hpp"

#include <cmath>

namespace support {
namespace {

class Fields : public PictureTest {
protected:
    void SetUp() override {
        if (!Desktop::obstacle().empty() || !has_program("xdotool")) {
            GTEST_SKIP() << "it needs Xvfb and xdotool";
        }
        desktop.emplace();
        viewer.emplace(bridge,
                       transom::ViewerOptions{
                           .title = "typed", .width = 863, .height = 400, .headless = false});
        hands("search --name typed windowfocus");
    }

    static void hands(const std::string& commands) {
        ASSERT_EQ(std::system(("xdotool " + commands).c_str()), 0) << commands;
    }

    /// A move to a row of the panel, counted from the one under its buttons.
    static std::string row(int index, int x = 60) {
        return " mousemove " + std::to_string(x) + " " + std::to_string(70 + 26 * index) + " ";
    }
    static void control_click(int index, int x = 60) {
        hands(row(index, x) + "keydown ctrl click 1 keyup ctrl");
    }

    /// Waits until the window has taken in all that was done before. No field may be open.
    void settle() {
        hands("key z");
        ASSERT_TRUE(eventually([&] { return viewer->key_pressed("z"); }));
        std::ignore = viewer->capture();
    }

    std::optional<Desktop> desktop;
    std::optional<transom::Viewer> viewer;
};

TEST_F(Fields, NumbersAreTypedIntoSliders) {
    const auto rate = viewer->slider("rate", 1e-3, 1e-9, 1e-1, transom::Scale::logarithmic);
    const auto count = viewer->slider("count", 3, 0, 99);
    settle();
    hands(row(0, 89) + "click 1");
    settle();
    EXPECT_NEAR(std::log10(rate.get()), -5, 0.1);

    control_click(0);
    hands("key 3 e minus Return 4 Return");
    // The first click moves the slider, and the second puts it back.
    hands(row(1, 140) + "click --repeat 2 --delay 1 1 key 7 Escape");
    settle();
    EXPECT_EQ(rate.get(), 3e-4);
    EXPECT_EQ(count.get(), 3);

    control_click(1);
    hands("key End 1 period 6");
    control_click(0);
    hands("key 5 KP_Enter");
    settle();
    EXPECT_EQ(count.get(), 32);
    EXPECT_EQ(rate.get(), 0.1);
}

TEST_F(Fields, AnEntryKeepsTheKeysFromTheCameraTheShortcutsAndTheProgram) {
    const auto note = viewer->entry("note", "old");
    viewer->add(transom::Mesh{array_of<float>({3, 3}, {1, 0, 0, 0, 1, 0, 0, 0, 1})});
    viewer->set_camera(
        {.position = {{0, 0, 4}}, .target = {{0, 0, 0}}, .mode = transom::CameraMode::fly});
    settle();
    hands("keydown alt");
    ASSERT_TRUE(eventually([&] { return viewer->key_down("alt"); }));
    hands(row(0, 150) + "click 1");
    ASSERT_TRUE(eventually([&] { return !viewer->key_down("alt"); }));
    hands("keyup alt type ' whf##%s'");
    hands("key Home Delete shift+Right X End BackSpace");
    EXPECT_EQ(note.get(), "old");
    hands("key Return");
    settle();
    EXPECT_EQ(note.get(), "Xd whf##%");
    EXPECT_EQ(viewer->camera().position[2], 4);
    EXPECT_FALSE(viewer->is_paused());
    EXPECT_FALSE(viewer->key_pressed("w") || viewer->key_pressed("enter"));
}

TEST_F(Fields, AGroupFoldsAndAChoiceDropsDown) {
    const auto method = viewer->choice("method", {"same##a", "same##b", "same##c"});
    const auto on = viewer->checkbox("on");
    viewer->group("Optimiser", {"method"}, false);
    settle();
    hands(row(1, 18) + "click 1" + row(0) + "click 1");
    settle();
    EXPECT_TRUE(on.get());
    hands(row(1) + "click 1");
    settle();
    hands("mousemove 60 142 click 1");
    settle();
    EXPECT_EQ(method.get(), "same##b");
}

TEST_F(Fields, OneComponentOfAShadersParameterIsTyped) {
    const transom::Layer layer = viewer->add(transom::Shader{
        .fragment = "uniform U { vec2 at; };\nlayout(location = 0) out vec4 color;\n"
                    "void main() { color = vec4(at, 0, 1); }"});
    settle();
    hands("mousemove 130 102 keydown ctrl click 1 keyup ctrl key minus 2 Tab");
    settle();
    EXPECT_EQ(layer.get("at"), (std::vector<double>{0, -2}));
}

TEST_F(Fields, ALayersRangeIsTypedInEitherOrder) {
    const transom::Layer layer = viewer->add(
        transom::Image{array_of<float>({1, 5}, {0, 1, 2, 3, 4}), transom::Colormap::grey, {0, 1}});
    settle();
    hands("mousemove 45 75 click 1");
    settle();
    hands("mousemove 60 230 keydown ctrl click 1 keyup ctrl key 1 period 5 Return");
    settle();
    hands("mousemove 200 230 keydown ctrl click 1 keyup ctrl key 3 period 5 Return");
    settle();
    EXPECT_EQ(layer.stats().below, 2U);
    EXPECT_EQ(layer.stats().above, 1U);
}

} // namespace
} // namespace support
