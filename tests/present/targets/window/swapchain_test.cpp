// Swapchains that misbehave.
#include "windows.hpp"

#include <future>

namespace support {
namespace {

class Swapchains : public Windows {};
FOR_ROUTES(Swapchains, true, false);

TEST_P(Swapchains, DrawingResumesAfterOutOfDateAndEmptySurfaces) {
    NEEDS_RIG();
    const Viewer viewer = open();
    for (const auto count :
         {&rig::Settings::out_of_date_acquires, &rig::Settings::out_of_date_presents,
          &rig::Settings::suboptimal_acquires, &rig::Settings::suboptimal_presents}) {
        rig::configure([&](rig::Settings& settings) { settings.*count = 3; });
        produce(1);
        // That frame can go into an image that was acquired before, and the next cannot.
        EXPECT_TRUE(shows_last_frame());
        produce(rig::settings().*count == 3 ? 1 : 0);
        EXPECT_TRUE(eventually([&] { return rig::settings().*count == 0; }));
        EXPECT_TRUE(shows_last_frame());
    }
    // The last suboptimal present needs one more swapchain, and this frame shows that it is made.
    // The validation layer would object to one whose surface is emptied in the making.
    produce(1);
    EXPECT_TRUE(shows_last_frame());
    rig::configure([](rig::Settings& settings) { settings.surface_extent = rig::Extent{0, 0}; });
    produce(20);
    rig::configure([](rig::Settings& settings) { settings.surface_extent.reset(); });
    EXPECT_TRUE(shows_last_frame());
    EXPECT_TRUE(viewer.is_open());
}

TEST_P(Swapchains, ASlowOrStuckWindowSystemHoldsNoProducerUnderLatestAndCanBeClosed) {
    NEEDS_RIG();
    const std::function<void(rig::Settings&)> troubles[] = {
        [](rig::Settings& settings) { settings.present_delay = 100ms; },
        [](rig::Settings& settings) { settings.acquire_times_out = true; },
        [](rig::Settings& settings) { settings.block_acquire = true; },
        [](rig::Settings& settings) { settings.block_present = true; }};
    for (const auto& trouble : troubles) {
        const rig::Settings healthy = rig::settings();
        Viewer viewer = open();
        produce(1);
        ASSERT_TRUE(shows_last_frame());
        rig::configure(trouble);
        auto producer = std::async(std::launch::async, [&] { produce(500); });
        if (is_lockstep()) {
            std::this_thread::sleep_for(150ms);
        } else {
            producer.wait();
            EXPECT_EQ(bridge->stats().display_wait_seconds, 0);
        }
        desktop->click_close();
        viewer.wait();
        producer.get();
        EXPECT_TRUE(eventually([&] { return !desktop->has_window(); }));
        rig::configure([&](rig::Settings& settings) { settings = healthy; });
    }
}

TEST_P(Swapchains, FifoIsTheLastResortAndOnlyAnUnpacedViewerTears) {
    NEEDS_RIG();
    // As for a hidden window under Wayland.
    rig::configure([](rig::Settings& settings) { settings.block_fifo = true; });
    const auto tears = [&](double max_fps) {
        const std::uint64_t before = rig::counters().tearing_swapchains;
        transom::ViewerOptions options = window();
        options.max_fps = max_fps;
        const Viewer viewer = open(options);
        for (int frame = 0; frame < 2; ++frame) {
            produce(1);
            EXPECT_TRUE(shows_last_frame());
        }
        return rig::counters().tearing_swapchains > before;
    };
    EXPECT_FALSE(tears(60));
    EXPECT_FALSE(tears(0));
    rig::configure([](rig::Settings& settings) { settings.mailbox = false; });
    EXPECT_TRUE(tears(0));
    rig::configure([](rig::Settings& settings) { settings.block_fifo = false; });
    EXPECT_FALSE(tears(60));
}

TEST_P(Swapchains, AViewerCanBeDestroyedWhileAcquireNeverReturns) {
    NEEDS_RIG();
    rig::configure([](rig::Settings& settings) { settings.block_acquire = true; });
    {
        const Viewer viewer = open();
        EXPECT_TRUE(eventually([] { return rig::blocked_calls() == 1; }));
    }
    produce(10);
    rig::configure([](rig::Settings& settings) { settings.block_acquire = false; });
    bridge.reset();
    array = {};
    queue.reset();
    EXPECT_TRUE(eventually([] { return rig::live_objects().empty(); }));
}

TEST_P(Swapchains, AStuckWindowKeepsNoOtherViewerFromLettingTheBridgeClose) {
    NEEDS_RIG();
    const Viewer stuck = open();
    Viewer other = open(headless(64, 48));
    rig::configure([](rig::Settings& settings) { settings.block_present = true; });
    produce(1);
    EXPECT_TRUE(eventually([] { return rig::blocked_calls() == 1; }));
    other.add(Image{array});
    std::this_thread::sleep_for(50ms);
    auto closing = std::async(std::launch::async, [&] { bridge->close(); });
    EXPECT_EQ(closing.wait_for(30s), std::future_status::ready);
    rig::configure([](rig::Settings& settings) { settings.block_present = false; });
}

TEST_P(Swapchains, NoneIsMadeWhileAnotherBridgeOpensOrClosesItsDevice) {
    NEEDS_RIG();
    // The validation layer's own locks would keep them apart too.
    const auto unlocked = without_validation();
    open_bridge();
    Viewer viewer = open();
    produce(1);
    ASSERT_TRUE(shows_last_frame());
    int width = 100;
    for (const char* call : {"vkCreateInstance", "vkCreateDevice", "vkDestroyDevice"}) {
        std::optional<BlockedCall> other;
        other.emplace(call, [&] { const transom::Bridge brief(queue->stream()); });
        const std::uint64_t made = rig::calls("vkCreateSwapchainKHR");
        desktop->resize(++width, 100);
        std::this_thread::sleep_for(300ms);
        EXPECT_EQ(rig::calls("vkCreateSwapchainKHR"), made) << call;
        other.reset();
        EXPECT_TRUE(eventually([&] { return rig::calls("vkCreateSwapchainKHR") > made; }));
        EXPECT_TRUE(eventually([&] { return viewer.capture().width == width; }));
        EXPECT_TRUE(shows(viewer.capture()));
    }
}

TEST_P(Swapchains, OneThatIsNeverMadeKeepsNoOtherBridgeFromComingAndGoing) {
    NEEDS_RIG();
    const auto unlocked = without_validation();
    open_bridge();
    const Viewer viewer = open();
    produce(1);
    ASSERT_TRUE(shows_last_frame());
    std::future<void> other;
    const BlockedCall stuck("vkCreateSwapchainKHR", [&] { desktop->resize(100, 100); });
    other = std::async(std::launch::async, [&] { const transom::Bridge brief(queue->stream()); });
    EXPECT_EQ(other.wait_for(30s), std::future_status::ready);
}

TEST_P(Swapchains, ALostDeviceOrSurfaceEndsTheWait) {
    NEEDS_RIG();
    const auto lenient = without_validation();
    for (const rig::Moment moment : {rig::Moment::acquire, rig::Moment::present}) {
        open_bridge();
        Viewer viewer = open();
        rig::lose_device(moment, 2);
        auto waiter = std::async(std::launch::async, [&] { viewer.wait(); });
        EXPECT_REFUSED(produce(UINT32_MAX), "device was lost");
        EXPECT_REFUSED(waiter.get(), "device was lost");
    }
    open_bridge();
    Viewer viewer = open();
    rig::configure([](rig::Settings& settings) { settings.surface_lost = true; });
    produce(10);
    viewer.wait();
    EXPECT_TRUE(viewer.is_open() && viewer.is_headless());
    EXPECT_TRUE(eventually([&] { return !desktop->has_window(); }));
    produce(10);
    EXPECT_EQ(number_in(viewer.capture()), painted);
}

} // namespace
} // namespace support
