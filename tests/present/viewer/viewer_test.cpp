// A headless viewer's life, on every transport and pacing.
#include "probe/watched_viewer.hpp"
#include "support/pictures.hpp"

#include <stb_image.h>

#include <cmath>
#include <filesystem>
#include <future>

namespace support {
namespace {

using transom::Image;
using transom::Viewer;

class Viewers : public BridgeTest {
protected:
    struct Scene {
        explicit Scene(probe::Queue& queue,
                       const transom::ViewerOptions& viewing = headless(32, 32))
            : bridge(queue.stream(), options()), array(bridge.array<Rgba>("a", {32, 32})),
              viewer(probe::watched_viewer(bridge, viewing)) {
            viewer.add(Image{array});
        }

        transom::Bridge bridge;
        transom::Array<Rgba> array;
        Viewer viewer;
    };
};
FOR_ALL_CONFIGS(Viewers);

TEST_P(Viewers, CapturesOfTwoViewersAreWholeAndNeverStale) {
    Scene scene(*queue);
    Viewer second(scene.bridge, headless(32, 32));
    second.add(Image{scene.array});
    paint(scene.bridge, *queue, scene.array, 1);
    std::atomic<std::int64_t> published = 1;
    std::ignore = second.capture();
    const auto keep_capturing = [&](Viewer* viewer) {
        for (std::int64_t seen = 0; seen < 100;) {
            const std::int64_t before = published;
            seen = number_in(viewer->capture());
            ASSERT_GE(seen, before);
        }
    };
    auto first_watcher = std::async(std::launch::async, keep_capturing, &scene.viewer);
    auto second_watcher = std::async(std::launch::async, keep_capturing, &second);
    for (std::uint32_t number = 2; number <= 100; ++number) {
        published =
            static_cast<std::int64_t>(paint(scene.bridge, *queue, scene.array, number, 200us));
    }
    first_watcher.get();
    second_watcher.get();
    if (is_lockstep()) {
        EXPECT_EQ(scene.bridge.stats().frames_shown, 100U);
    }
}

TEST_P(Viewers, ClosingAtEachStepOfAFrameHarmsNothing) {
    for (int step = 0; step < 5; ++step) {
        Scene scene(*queue);
        const auto at = [&](int now) { return now == step ? scene.viewer.close() : void(); };
        paint(scene.bridge, *queue, scene.array, 1);
        at(0);
        auto frame = scene.bridge.begin_frame();
        at(1);
        Rgba* data = frame.write(scene.array);
        at(2);
        queue->fill(data, colour_of(2), 1024);
        at(3);
        frame.publish();
        at(4);
        EXPECT_FALSE(scene.viewer.is_open());
        EXPECT_EQ(number_in(scene.viewer.capture()), 2);
        paint(scene.bridge, *queue, scene.array, 3);
        paint(scene.bridge, *queue, scene.array, 4);
        EXPECT_EQ(number_in(scene.viewer.capture()), 4);
        const std::uint64_t shown = scene.bridge.stats().frames_shown;
        EXPECT_TRUE(eventually([&] {
            paint(scene.bridge, *queue, scene.array, 5);
            return scene.bridge.wants_frame() == is_lockstep();
        }));
        EXPECT_EQ(scene.bridge.stats().frames_shown, shown);
    }
}

TEST_P(Viewers, AClosedViewerCapturesARunningSimulation) {
    Scene scene(*queue);
    scene.viewer.close();
    std::atomic<std::int64_t> published = 0;
    std::atomic<bool> stop = false;
    auto producer = std::async(std::launch::async, [&] {
        for (std::uint32_t number = 1; !stop; ++number) {
            published =
                static_cast<std::int64_t>(paint(scene.bridge, *queue, scene.array, number, 2ms));
        }
    });
    for (std::int64_t wanted = 5; wanted < 25; wanted += 5) {
        EXPECT_TRUE(eventually([&] { return published >= wanted; }));
        EXPECT_GE(number_in(scene.viewer.capture()), wanted);
    }
    stop = true;
    producer.get();
}

TEST_P(Viewers, AFrameThatThrowsLeavesTheLastPicture) {
    Scene scene(*queue);
    paint(scene.bridge, *queue, scene.array, 1);
    {
        auto frame = scene.bridge.begin_frame();
        queue->fill(frame.write(scene.array), colour_of(2), 500);
        EXPECT_EQ(number_in(scene.viewer.capture()), 1);
    }
    EXPECT_EQ(number_in(scene.viewer.capture()), 1);
    paint(scene.bridge, *queue, scene.array, 3);
    EXPECT_EQ(number_in(scene.viewer.capture()), 3);
}

TEST_P(Viewers, ASlowRateHoldsOnlyLockstepAndNeverACaptureOrClosing) {
    transom::ViewerOptions slow = headless(32, 32);
    slow.max_fps = 0.001;
    Scene scene(*queue, slow);
    for (std::uint32_t number = 1; number <= 3; ++number) {
        paint(scene.bridge, *queue, scene.array, number);
        EXPECT_EQ(number_in(scene.viewer.capture()), number);
    }
    auto producer = std::async(std::launch::async, [&] {
        for (std::uint32_t number = 4; number <= 10; ++number) {
            paint(scene.bridge, *queue, scene.array, number);
        }
    });
    EXPECT_EQ(producer.wait_for(is_lockstep() ? 100ms : 30000ms) == std::future_status::timeout,
              is_lockstep());
    scene.viewer.close();
    producer.get();
    EXPECT_LE(scene.bridge.stats().frames_shown, 4U);
}

TEST_P(Viewers, AViewerOutlivesItsBridgeAndArrayWithAWriteQueued) {
    std::optional<Scene> scene(std::in_place, *queue);
    paint(scene->bridge, *queue, scene->array, 7, 200ms);
    Viewer viewer = std::move(scene->viewer);
    EXPECT_REFUSED(std::ignore = scene->viewer.capture(), "moved from");
    scene.reset();
    EXPECT_EQ(number_in(viewer.capture()), 7);
    EXPECT_TRUE(viewer.is_open());
}

TEST_P(Viewers, ClosingTheBridgeEndsTheViewer) {
    Scene scene(*queue);
    paint(scene.bridge, *queue, scene.array, 1, 20ms);
    scene.bridge.close();
    EXPECT_FALSE(scene.viewer.is_open());
    scene.viewer.wait();
    EXPECT_REFUSED(std::ignore = scene.viewer.capture(), "has been closed");
    EXPECT_REFUSED(Viewer(scene.bridge, headless(1, 1)), "has been closed");
}

TEST_P(Viewers, AKernelFaultReachesAWaitingCapture) {
    NEEDS_RIG();
    NEEDS_STREAMS();
    const auto lenient = without_validation();
    Scene scene(*queue);
    Gate gate(*queue);
    enqueue_kernel_fault(*queue);
    paint(scene.bridge, *queue, scene.array, 1);
    auto capture = std::async(std::launch::async, [&] { return scene.viewer.capture(); });
    std::this_thread::sleep_for(20ms);
    gate.open();
    EXPECT_REFUSED(capture.get(), "earlier work failed");
    EXPECT_FALSE(scene.viewer.is_open());
    EXPECT_REFUSED(scene.viewer.wait(), "earlier work failed");
}

TEST_P(Viewers, ALostDeviceStopsTheProducer) {
    NEEDS_RIG();
    const auto lenient = without_validation();
    for (const rig::Moment moment : {rig::Moment::submit, rig::Moment::wait}) {
        for (int nth = 1; nth <= 3; ++nth) {
            Scene scene(*queue);
            rig::lose_device(moment, nth);
            EXPECT_REFUSED(
                for (;;) { paint(scene.bridge, *queue, scene.array, 1); }, "device was lost");
            EXPECT_REFUSED(std::ignore = scene.viewer.capture(), "device was lost");
            queue->synchronize();
        }
    }
}

class OneViewer : public PictureTest {};

TEST_F(OneViewer, EachFailedCreationIsAnErrorThatSparesTheBridge) {
    NEEDS_RIG();
    const auto array = array_of<float>({2, 2}, {1, 2, 3, 4});
    const Pixels expected = draw(transom::Surface{array}, 16, 16);
    bool fired = true;
    int spared = 0;
    for (int nth = 1; fired; ++nth) {
        const rig::Fault fault = rig::fail_creation(nth);
        Pixels pixels;
        std::string of_layer;
        const std::string thrown = error_of([&] {
            Viewer viewer(bridge, headless(16, 16));
            const transom::Layer layer = viewer.add(transom::Surface{array});
            pixels = pixels_of(viewer.capture());
            of_layer = layer.error();
        });
        const std::string error = thrown + of_layer;
        fired = fault.fired();
        fault.disarm();
        EXPECT_TRUE(error.empty()
                        ? pixels == expected
                        : fired && (error.find("Vulkan could not") != std::string::npos ||
                                    error.starts_with("there is no memory for a picture")))
            << nth << error;
        spared += fired && error.empty() ? 1 : 0;
    }
    // Only the buffer and the memory for a host array's copy on the device can be done without.
    EXPECT_EQ(spared, is_gpu() ? 0 : 2);
}

TEST_F(OneViewer, ACaptureThatFindsNoMemoryFailsAlone) {
    NEEDS_RIG();
    const auto open = [&] {
        transom::ViewerOptions options = headless(100, 100);
        options.ui = true;
        Viewer viewer(bridge, options);
        viewer.add(transom::Surface{array_of<float>({2, 2}, {1, 2, 3, 4})});
        viewer.add(transom::Points{.positions = array_of<float>({1, 3}, {0, 1, 0}), .pixels = 1});
        return viewer;
    };
    const Pixels expected = pixels_of(open().capture(300, 200));
    int failures = 0;
    for (bool fired = true; fired;) {
        Viewer viewer = open();
        const Pixels shown = pixels_of(viewer.capture());
        const rig::Fault fault = rig::fail_call("vkAllocateMemory", failures + 1);
        const std::string error = error_of([&] { std::ignore = viewer.capture(300, 200); });
        fired = fault.fired();
        fault.disarm();
        failures += fired ? 1 : 0;
        EXPECT_EQ(error,
                  fired ? "there is no memory for a picture of 300 x 200; ask for a smaller one"
                        : "");
        EXPECT_TRUE(viewer.is_open());
        EXPECT_EQ(pixels_of(viewer.capture()), shown);
        EXPECT_EQ(pixels_of(viewer.capture(300, 200)), expected);
    }
    // At least its colours, its depths and its way to the host.
    EXPECT_GE(failures, 3);
}

TEST_F(OneViewer, LayersCanBeChangedAndRemoved) {
    transom::Layer layer;
    {
        Viewer viewer(bridge, headless(1, 1));
        layer = viewer.add(Image{array_of<std::uint8_t>({1, 1}, {10})});
        const transom::Layer front = viewer.add(Image{array_of<std::uint8_t>({1, 1}, {20})});
        layer.set(Image{array_of<std::uint8_t>({1, 1}, {30})});
        EXPECT_EQ(pixels_of(viewer.capture()), Pixels{grey(20)});
        front.remove();
        EXPECT_FALSE(front);
        EXPECT_REFUSED(layer.set(Image{}), "no array");
        EXPECT_EQ(pixels_of(viewer.capture()), Pixels{grey(30)});
        EXPECT_TRUE(layer);
    }
    EXPECT_FALSE(layer);
    layer.remove();
    EXPECT_TRUE(eventually([&] { return bridge.stats().bytes_allocated == 0; }));
}

TEST_F(OneViewer, AShapeThatNoLongerFitsItsLayerLeavesOnlyThatLayerOut) {
    const auto array = array_of<float>({2, 2}, {1, 2, 3, 4});
    Viewer viewer(bridge, headless(2, 2));
    const transom::Layer layer = viewer.add(Image{array});
    const Pixels before = pixels_of(viewer.capture());
    auto frame = bridge.begin_frame();
    frame.resize(array, {4});
    frame.publish();
    EXPECT_EQ(pixels_of(viewer.capture()), Pixels(4, background));
    EXPECT_TRUE(layer.error().starts_with("Image \"data\": the array is {4}")) << layer.error();
    EXPECT_TRUE(viewer.is_open());
    const float values[] = {1, 2, 3, 4};
    frame = bridge.begin_frame();
    frame.resize(array, {2, 2});
    frame.copy(array, values, 4);
    frame.publish();
    EXPECT_EQ(pixels_of(viewer.capture()), before);
    EXPECT_EQ(layer.error(), "");
}

TEST_F(OneViewer, BadOptionsAreRefused) {
    EXPECT_REFUSED(Viewer(bridge, headless(0, 5)), "size is 0 x 5");
    EXPECT_REFUSED(Viewer(bridge, headless(5, 100000)), "5 x 100000");
    EXPECT_REFUSED(Viewer(bridge, {.headless = true, .max_fps = -1}), "max_fps is -1");
    EXPECT_REFUSED(Viewer(bridge, {.headless = true, .serve = 65536}), "serve is 65536");
    for (const double budget : {0.0, -0.1, 10.0, std::nan("")}) {
        EXPECT_REFUSED(Viewer(bridge, {.headless = true, .budget = budget}), "from 0.001 to 1");
    }
    for (const char* text : {"10%", "0,1", "0", "2", "nan"}) {
        const Environment variable("TRANSOM_BUDGET", text);
        EXPECT_REFUSED(Viewer(bridge, {.headless = true}), "TRANSOM_BUDGET is");
        EXPECT_TRUE(Viewer(bridge, {.headless = true, .budget = 0.2}).is_open());
    }
}

TEST_F(OneViewer, AScreenshotIsTheCaptureAndAFailedOneLeavesNothing) {
    const std::filesystem::path folder = testing::TempDir() + "transom-" + std::to_string(getpid());
    std::filesystem::create_directories(folder / "taken.png");
    const Pixels expected = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255},
                             grey(1),          grey(128),        grey(254)};
    Viewer viewer(bridge, headless(3, 2));
    viewer.add(Image{array_of({2, 3}, expected)});
    viewer.screenshot(folder / "a $b.png");
    int width = 0;
    int height = 0;
    auto* saved = reinterpret_cast<Rgba*>(
        stbi_load((folder / "a $b.png").c_str(), &width, &height, nullptr, 4));
    ASSERT_EQ(std::pair(width, height), std::pair(3, 2));
    EXPECT_EQ(Pixels(saved, saved + 6), expected);
    stbi_image_free(saved);

    EXPECT_REFUSED(viewer.screenshot(folder / "a.jpg"), "end the name in .png");
    EXPECT_REFUSED(viewer.screenshot(folder / "missing/a.png"), "No such file or directory");
    EXPECT_REFUSED(viewer.screenshot(folder / "taken.png"), "Is a directory");
    EXPECT_EQ(std::filesystem::remove_all(folder), 3U);
}

TEST_F(OneViewer, WithNoDisplayItGoesHeadlessAndSaysSoOnce) {
    const Environment no_x("DISPLAY", nullptr);
    const Environment no_wayland("WAYLAND_DISPLAY", nullptr);
    EXPECT_REFUSED(Viewer(bridge, {.headless = false}), "DISPLAY is not set");
    testing::internal::CaptureStderr();
    Viewer first(bridge);
    const Viewer second(bridge);
    const std::string said = testing::internal::GetCapturedStderr();
    EXPECT_TRUE(said.starts_with("transom: drawing without a window")) << said;
    EXPECT_EQ(std::ranges::count(said, '\n'), 1);
    EXPECT_TRUE(first.is_headless() && first.is_open());
    first.wait();
    EXPECT_EQ(first.capture().width, 1280);
}

} // namespace
} // namespace support
