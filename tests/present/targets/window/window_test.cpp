// A viewer in a window.
#include "windows.hpp"

#include <future>
#include <numeric>
#include <random>

namespace support {
namespace {

// How a picture is presented does not depend on what computed it.
FOR_ROUTES(Windows, true, machine().backend == transom::Backend::host);

TEST_P(Windows, ColoursAreExactOnUnormAndSrgbSurfaces) {
    Pixels expected;
    for (int cell = 0; cell < 259 * 3; ++cell) {
        const auto level = static_cast<std::uint8_t>(cell);
        expected.push_back(cell < 259   ? grey(level)
                           : cell < 518 ? Rgba{level, 0, 0, 255}
                                        : Rgba{0, 9, level, 255});
    }
    const auto ramp = bridge->array<Rgba>("ramp", {3, 259});
    auto frame = bridge->begin_frame();
    frame.copy(ramp, expected.data(), expected.size());
    frame.publish();
    for (const auto formats : {rig::SurfaceFormats::unorm_only, rig::SurfaceFormats::srgb_only}) {
        rig::configure([&](rig::Settings& settings) { settings.surface_formats = formats; });
        transom::ViewerOptions options = window(259, 3);
        options.title = "wäve %s <b>";
        Viewer viewer(*bridge, options);
        viewer.add(Image{ramp});
        const transom::Picture picture = viewer.capture();
        EXPECT_EQ(pixels_of(picture), expected);
        EXPECT_TRUE(shows(picture));
        EXPECT_EQ(desktop->title(), options.title);
    }
}

TEST_P(Windows, TheUserClosesItWhileOthersWait) {
    Viewer viewer = open();
    auto waiter = std::async(std::launch::async, [&] { viewer.wait(); });
    auto producer = std::async(std::launch::async, [&] {
        while (viewer.is_open()) {
            produce(1);
        }
        produce(3);
    });
    EXPECT_EQ(waiter.wait_for(100ms), std::future_status::timeout);
    desktop->click_close();
    waiter.get();
    producer.get();
    EXPECT_TRUE(eventually([&] { return !desktop->has_window(); }));
    EXPECT_EQ(number_in(viewer.capture()), painted);
}

TEST_P(Windows, ThousandsOfResizesNeverReachTheProducer) {
    Viewer viewer = open();
    desktop->resize(1, 1);
    produce(1);
    EXPECT_TRUE(shows_last_frame());
    std::minstd_rand random(3);
    for (int step = 0; step < 2000; ++step) {
        desktop->resize(static_cast<int>(1 + random() % 200), static_cast<int>(1 + random() % 200));
        produce(step % 10 == 0 ? 1 : 0);
    }
    desktop->resize(128, 96);
    EXPECT_TRUE(shows_last_frame());
    EXPECT_TRUE(eventually([&] { return viewer.capture().width == 128; }));
    EXPECT_TRUE(is_lockstep() || bridge->stats().display_wait_seconds == 0);
}

TEST_P(Windows, MinimisedItDrawsOnlyForLockstepAndCaptures) {
    Viewer viewer = open();
    desktop->minimise(true);
    // Events keep their order, so a viewer that has heard of this click knows that it is minimised.
    desktop->click(30, 20);
    ASSERT_TRUE(eventually([&] { return viewer.mouse().x == 30; }));
    produce(20);
    std::this_thread::sleep_for(200ms);
    EXPECT_TRUE(is_lockstep() || bridge->stats().frames_shown == 0);
    EXPECT_EQ(number_in(viewer.capture()), 20);
    EXPECT_TRUE(!is_lockstep() || bridge->stats().frames_shown == 20);
    desktop->minimise(false);
    EXPECT_TRUE(shows_last_frame());
}

TEST_P(Windows, AtAnyContentScaleItFillsTheWindowAndADragTurnsAsFar) {
    for (const int percent : {100, 150, 200}) {
        desktop.reset();
        desktop.emplace(96 * percent / 100);
        Viewer viewer = open_surface();
        const transom::Picture before = viewer.capture();
        EXPECT_EQ(std::pair(before.width, before.height),
                  std::pair(64 * percent / 100, 48 * percent / 100));
        EXPECT_TRUE(shows(before));
        // Twice the window's height is one whole turn.
        desktop->drag(before.height, 0);
        EXPECT_TRUE(eventually([&] { return viewer.capture().rgba != before.rgba; }));
        desktop->drag(before.height, 0);
        EXPECT_TRUE(shows(before));
    }
}

TEST_P(Windows, ItAnswersWhileTheProducerStallsInMidFrameAndIdlesOtherwise) {
    Viewer viewer = open_surface();
    const transom::Picture before = viewer.capture();
    ASSERT_TRUE(shows(before));
    auto frame = bridge->begin_frame();
    frame.write(heights);
    desktop->scroll_up();
    desktop->resize(80, 60);
    if (is_lockstep()) {
        // The old picture, in a corner of the larger window.
        EXPECT_TRUE(
            eventually([&] { return pixels_of(desktop->screenshot()).at(0) == background; }));
        EXPECT_EQ(viewer.capture().rgba, before.rgba);
    } else {
        EXPECT_TRUE(eventually([&] { return viewer.capture().width == 80; }));
        const transom::Picture zoomed = viewer.capture();
        desktop->drag(10, 10);
        EXPECT_TRUE(eventually([&] { return viewer.capture().rgba != zoomed.rgba; }));
        EXPECT_TRUE(shows(viewer.capture()));
    }
    // Once it has settled, a tenth of a second passes with no Vulkan call and next to no CPU time.
    EXPECT_TRUE(eventually([] {
        const auto work = [] {
            return rig::calls("vkQueueSubmit2") + rig::calls("vkGetSemaphoreCounterValue") +
                   rig::calls("vkWaitSemaphores") + rig::calls("vkAcquireNextImageKHR");
        };
        const std::uint64_t calls = work();
        const std::clock_t start = std::clock();
        std::this_thread::sleep_for(100ms);
        return work() == calls && std::clock() - start < CLOCKS_PER_SEC / 200;
    }));
    desktop->click_close();
    viewer.wait();
}

TEST_P(Windows, TheFirstFrameIsDrawnWithItsLayer) {
    for (int round = 0; round < 5; ++round) {
        open_bridge();
        Viewer viewer = open();
        produce(1);
        auto frame = bridge->begin_frame();
        frame.write(array);
        EXPECT_EQ(number_in(viewer.capture()), painted);
    }
}

TEST_P(Windows, ItRepaintsWhileALongKernelRuns) {
    NEEDS_STREAMS();
    Viewer viewer = open();
    const auto whole = [&](int width) {
        const transom::Picture picture = desktop->screenshot();
        return picture.width == width && pixels_of(picture).at(0) == background;
    };
    const Gate gate(*queue);
    produce(1);
    for (const int width : {100, 70}) {
        desktop->resize(width, 48);
        EXPECT_TRUE(eventually([&] { return whole(width); }));
    }
}

TEST_P(Windows, APictureIsOneSubmission) {
    NEEDS_RIG();
    const Viewer viewer = open();
    for (int frame = 0; frame < 2; ++frame) {
        produce(1);
        ASSERT_TRUE(shows_last_frame());
    }
    const std::uint64_t before = rig::calls("vkQueueSubmit2");
    for (int frame = 0; frame < 10; ++frame) {
        produce(1);
        ASSERT_TRUE(shows_last_frame());
    }
    EXPECT_EQ(rig::calls("vkQueueSubmit2"), before + 10);
}

TEST_P(Windows, NoPresentSupportAndNoServerAreNamed) {
    NEEDS_RIG();
    const Environment insisting("TRANSOM_SWAPCHAIN", "1");
    rig::configure([](rig::Settings& settings) { settings = {}; });
    open_bridge();
    EXPECT_REFUSED(Viewer(*bridge, window()), "no present support); choose another vulkan_device");
    EXPECT_FALSE(desktop->has_window());
    const std::string name = std::getenv("DISPLAY");
    desktop.reset();
    const Environment nobody("DISPLAY", (name + "-").c_str());
    const Environment no_wayland("WAYLAND_DISPLAY", nullptr);
    EXPECT_REFUSED(Viewer(*bridge, window()), "check DISPLAY, or set headless");
}

class ManualEvents : public Windows {};
INSTANTIATE_TEST_SUITE_P(, ManualEvents,
                         testing::Values(Route{Pacing::latest, Route::By::swapchain}));

TEST_P(ManualEvents, TheApplicationPolls) {
    transom::ViewerOptions options = window();
    options.manual_events = true;
    Viewer viewer = open(options);
    produce(1);
    EXPECT_TRUE(shows_last_frame());
    EXPECT_REFUSED(Viewer(*bridge, window()), "the same manual_events");
    std::async(std::launch::async, [&] {
        EXPECT_REFUSED(viewer.poll(), "the thread that made");
    }).get();
    desktop->click_close();
    std::this_thread::sleep_for(50ms);
    EXPECT_TRUE(viewer.is_open());
    viewer.wait();
    viewer.poll();
    EXPECT_TRUE(eventually([&] { return !desktop->has_window(); }));
}

} // namespace
} // namespace support
