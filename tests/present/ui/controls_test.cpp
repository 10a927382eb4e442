// Widgets and pausing, from the program's side.
#include "support/pictures.hpp"

#include <cmath>
#include <future>

namespace support {
namespace {

TEST(Controls, TheyAreFoundByNameKeptInRangeAndOutliveTheViewer) {
    const transom::Bridge bridge(transom::host);
    std::optional<transom::Viewer> viewer(std::in_place, bridge, headless(1, 1));
    const auto speed = viewer->slider("speed", 1.5F, 0, 4);
    const auto steps = viewer->slider("steps", 3, 1, 9);
    const auto tint = viewer->color("tint", {1, 0.5F, 0});
    speed.set(99);
    EXPECT_EQ(viewer->slider("speed", 1.5F, 0, 4).get(), 4);
    EXPECT_TRUE(viewer->checkbox("on", true).get());
    EXPECT_FALSE(viewer->button("reset").pressed());
    EXPECT_REFUSED(viewer->slider("a", 5, 0, 4), "it has 5 between 0 and 4");
    EXPECT_REFUSED(viewer->slider("a", 1, 0, 1.5), "an integer");
    EXPECT_REFUSED(viewer->slider("a", 1U, -1, 4), "between -1 and 4");
    EXPECT_REFUSED(speed.set(NAN), "NaN");
    EXPECT_REFUSED(std::ignore = viewer->key_down("W"), "\"W\" is no key");
    EXPECT_REFUSED(
        for (int step = 0;; ++step) { viewer->plot(std::to_string(step), 1); }, "the limit is 32");
    viewer.reset();
    steps.set(7);
    EXPECT_EQ(steps.get(), 7);
    EXPECT_EQ(tint.get()[1], 0.5F);
}

TEST(Controls, HandlesFollowAWidgetThatIsDefinedAgain) {
    const transom::Bridge bridge(transom::host);
    transom::Viewer viewer(bridge, headless(1, 1));
    const auto small = viewer.slider("n", std::uint8_t{3}, 0, 9);
    small.set(7);
    const auto wide = viewer.slider("n", 500.0, 5, 1000, transom::Scale::logarithmic);
    EXPECT_EQ(wide.get(), 7);
    wide.set(999);
    EXPECT_EQ(small.get(), 255);
    EXPECT_EQ(viewer.slider("n", 2, 0, 4).get(), 2);
    wide.set(2.6);
    EXPECT_EQ(wide.get(), 3);

    const auto mode = viewer.choice("n", {"a", "b"});
    mode.set("b");
    EXPECT_EQ(small.get(), 3);
    EXPECT_REFUSED(viewer.choice("n", {"c", "c"}), "\"c\" twice");
    EXPECT_EQ(mode.index(), 1U);
    EXPECT_EQ(viewer.choice("n", {"b", "c"}).get(), "b");
    EXPECT_EQ(mode.index(), 0U);

    EXPECT_EQ(viewer.slider("rate", 1e-4F, 1e-4, 1, transom::Scale::logarithmic).get(), 1e-4F);
    EXPECT_REFUSED(viewer.slider("rate", 1, 1, 2, transom::Scale::symmetric), "linear or a log");
    EXPECT_REFUSED(viewer.group("g", {"n", "rte"}), "no widget \"rte\"");
}

class Pausing : public BridgeTest {};
FOR_ALL_CONFIGS(Pausing);

TEST_P(Pausing, ItHoldsTheProducerStepsOneFrameAndEndsWithTheViewer) {
    transom::Bridge bridge = make_bridge();
    const auto array = bridge.array<Rgba>("a", {1, 1});
    transom::Viewer viewer(bridge, headless(1, 1));
    viewer.add(transom::Image{array});
    viewer.pause();
    auto producer = std::async(std::launch::async, [&] {
        for (std::uint32_t step = 1; step <= 5; ++step) {
            EXPECT_TRUE(bridge.wants_frame() || step > 2);
            paint(bridge, *queue, array, step);
        }
    });
    for (std::uint64_t frames = 1; frames <= 2; ++frames) {
        viewer.step();
        EXPECT_TRUE(eventually([&] { return bridge.stats().frames_published == frames; }));
        EXPECT_EQ(producer.wait_for(20ms), std::future_status::timeout);
        EXPECT_EQ(number_in(viewer.capture()), frames);
    }
    EXPECT_TRUE(viewer.is_paused());
    viewer.close();
    producer.get();
    viewer.pause();
    EXPECT_FALSE(viewer.is_paused());
}

} // namespace
} // namespace support
