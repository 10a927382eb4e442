// A CPU driver's pictures reach Xvfb through shared memory, wherever that can work.
#include "windows.hpp"
#include "x_proxy.hpp"

#include <fstream>
#include <future>

namespace support {
namespace {

class SharedPixels : public Windows {
protected:
    /// Shows two frames in a new window, and says whether that took a swapchain.
    bool takes_a_swapchain() {
        const std::uint64_t before = rig::calls("vkQueuePresentKHR");
        const Viewer viewer = open();
        for (int frame = 0; frame < 2; ++frame) {
            produce(1);
            EXPECT_TRUE(shows_last_frame());
        }
        const bool has_swapchain = rig::calls("vkQueuePresentKHR") > before;
        EXPECT_EQ(mappings(), has_swapchain ? 0 : 1);
        return has_swapchain;
    }

    static int mappings() {
        std::ifstream maps("/proc/self/maps");
        int count = 0;
        for (std::string line; std::getline(maps, line);) {
            count += line.find("transom-window") != std::string::npos ? 1 : 0;
        }
        return count;
    }
};
FOR_ROUTES(SharedPixels, false, true);

TEST_P(SharedPixels, AreUsedUnlessDeclined) {
    EXPECT_FALSE(takes_a_swapchain());
    const Environment declined("TRANSOM_SWAPCHAIN", "1");
    EXPECT_TRUE(takes_a_swapchain());
}

TEST_P(SharedPixels, AServerOrADriverThatCannotShareGetsASwapchain) {
    desktop.reset();
    desktop.emplace(96, std::vector<std::string>{"-extension", "MIT-SHM"});
    EXPECT_TRUE(takes_a_swapchain());

    desktop.reset();
    desktop.emplace();
    rig::configure([](rig::Settings& settings) {
        settings.vulkan_devices[0].hidden_extensions = {"VK_EXT_external_memory_host"};
    });
    open_bridge();
    EXPECT_TRUE(takes_a_swapchain());
}

TEST_P(SharedPixels, AForwardedDisplayGetsASwapchain) {
    for (const XProxy::Over over : {XProxy::Over::loopback, XProxy::Over::unix_socket}) {
        const XProxy proxy(over);
        EXPECT_TRUE(takes_a_swapchain());
    }
}

TEST_P(SharedPixels, ResizingAndClosingLeaveNothingBehind) {
    EXPECT_FALSE(takes_a_swapchain());
    const std::size_t files = count_own("fd");
    {
        Viewer viewer = open();
        for (int width = 100; width < 120; ++width) {
            desktop->resize(width, 75);
            ASSERT_TRUE(eventually([&] { return viewer.capture().width == width; }));
            EXPECT_TRUE(shows(viewer.capture()));
        }
        EXPECT_EQ(mappings(), 1);
    }
    EXPECT_EQ(mappings(), 0);
    EXPECT_EQ(count_own("fd"), files);
}

TEST_P(SharedPixels, NoPictureIsOverwrittenWhileTheServerMayReadIt) {
    const Viewer viewer = open();
    produce(1);
    ASSERT_TRUE(shows_last_frame());
    desktop->freeze(true);
    const std::uint64_t before = bridge->stats().frames_shown;
    auto producer = std::async(std::launch::async, [&] { produce(200); });
    if (!is_lockstep()) {
        producer.wait();
        EXPECT_EQ(bridge->stats().display_wait_seconds, 0);
    }
    std::this_thread::sleep_for(200ms);
    // One may have been handed to the server, and one waits its turn.
    EXPECT_LE(bridge->stats().frames_shown, before + 2);
    desktop->freeze(false);
    producer.get();
    EXPECT_TRUE(shows_last_frame());
}

TEST_P(SharedPixels, AWindowThatOutgrowsThemGetsASwapchain) {
    Viewer viewer = open();
    produce(1);
    ASSERT_TRUE(shows_last_frame());
    const rig::Fault fault = rig::fail_call("vkAllocateMemory");
    desktop->resize(100, 100);
    EXPECT_TRUE(eventually([] { return rig::calls("vkQueuePresentKHR") > 0; }));
    EXPECT_TRUE(fault.fired());
    produce(10);
    const transom::Picture picture = viewer.capture();
    EXPECT_EQ(picture.width, 100);
    EXPECT_TRUE(shows(picture));
    EXPECT_EQ(mappings(), 0);
}

} // namespace
} // namespace support
