// A shader's widgets and inputs, in a window.
#include "support/desktop.hpp"

namespace support {
namespace {

class Widgets : public PictureTest {
protected:
    void SetUp() override {
        if (const std::string obstacle = Desktop::obstacle(); !obstacle.empty()) {
            GTEST_SKIP() << obstacle;
        }
        desktop.emplace();
        viewer.emplace(bridge,
                       transom::ViewerOptions{.width = 400, .height = 300, .headless = false});
    }

    transom::Layer show(const std::string& declarations, const std::string& colour,
                        std::vector<transom::Parameter> parameters = {}) {
        return viewer->add(transom::Shader{
            .fragment = "#include <transom/view.glsl>\n" + declarations +
                        "\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(" +
                        colour + ", 255) / 255; }",
            .parameters = std::move(parameters)});
    }

    /// The window's last pixel, which no widget covers.
    [[nodiscard]] Rgba corner() const {
        const Pixels pixels = pixels_of(desktop->screenshot());
        return pixels.empty() ? Rgba{} : pixels.back();
    }

    std::optional<Desktop> desktop;
    std::optional<transom::Viewer> viewer;
};

TEST_F(Widgets, TheyTurnParametersAndKeepTheirDragsFromTheCamera) {
    const transom::Layer layer =
        show("uniform U { float gain; };\nlayout(constant_id = 0) const bool on = false;",
             "gain, on ? 200 : 0, 100 + 10 * transom.eye.x", {{"gain", 10, 10, 90}});
    ASSERT_TRUE(eventually([&] { return corner()[0] == 10; }));
    const std::uint8_t eye = corner()[2];
    // The slider and the checkbox are in the panel's rows under the layer's own.
    desktop->drag(250, 0, 40, 102);
    EXPECT_TRUE(eventually([&] { return corner() == Rgba{90, 0, eye, 255}; }));
    EXPECT_EQ(layer.get("gain"), std::vector<double>{90});
    desktop->click(18, 128);
    EXPECT_TRUE(eventually([&] { return corner() == Rgba{90, 200, eye, 255}; }));
    desktop->drag(60, 0, 330, 250);
    EXPECT_TRUE(eventually([&] { return corner()[2] != eye; }));
    EXPECT_TRUE(eventually([&] { return desktop->screenshot().rgba == viewer->capture().rgba; }));
}

TEST_F(Widgets, ACaptureOfAGivenSizeHasNoPanelEvenWhileItsFrameIsOverwritten) {
    viewer.reset();
    bridge = transom::Bridge(queue->stream(), {.pacing = transom::Pacing::lockstep});
    viewer.emplace(bridge, transom::ViewerOptions{.width = 400, .height = 300, .headless = false});
    const auto field = array_of<float>({2, 2}, {1, 2, 3, 4});
    viewer->add(transom::Image{field});
    const Pixels shown = pixels_of(viewer->capture());
    const Pixels clean = pixels_of(viewer->capture(400, 300));
    ASSERT_EQ(clean[100 * 400 + 50], (Rgba{68, 1, 84, 255}));

    // The data cannot be drawn again, so the panel's margin stays, empty. Text is small here.
    auto frame = bridge.begin_frame();
    std::ignore = frame.write(field);
    const Pixels late = pixels_of(viewer->capture(400, 300));
    for (std::size_t at = 0; at < late.size(); ++at) {
        ASSERT_EQ(late[at], at % 400 < 228 ? background : shown[at]) << at;
    }
    EXPECT_NE(pixels_of(viewer->capture()), late);
}

TEST_F(Widgets, AShaderFollowsTheMouseAndTheClockWithNoNewFrame) {
    // The panel takes the left 240 pixels, and the mouse is measured from the data's area.
    const transom::Layer layer = show("", "transom.mouse, transom.buttons");
    desktop->drag(20, 30, 300, 50);
    EXPECT_TRUE(eventually([&] { return corner() == Rgba{80, 80, 0, 255}; }));
    layer.remove();
    show("", "mod(transom.time * 200, 256), 7, 7");
    ASSERT_TRUE(eventually([&] { return corner()[1] == 7; }));
    for (int change = 0; change < 3; ++change) {
        EXPECT_TRUE(eventually([&, before = corner()] { return corner() != before; }));
    }
}

} // namespace
} // namespace support
