// Any device's pictures reach an X server without DRI3, through shared memory where that can work.
#include "windows.hpp"
#include "x_proxy.hpp"

#include <fstream>
#include <future>

namespace support {
namespace {

class Readback : public Windows {
protected:
    enum class Way { swapchain, shared_memory, socket };

    /// Shows two frames in a new window, and says how they got there.
    Way way() {
        const std::uint64_t before = rig::calls("vkQueuePresentKHR");
        const Viewer viewer = open();
        for (int frame = 0; frame < 2; ++frame) {
            produce(1);
            EXPECT_TRUE(shows_last_frame());
        }
        const bool has_swapchain = rig::calls("vkQueuePresentKHR") > before;
        EXPECT_LE(mappings(), has_swapchain ? 0 : 1);
        return has_swapchain ? Way::swapchain : mappings() > 0 ? Way::shared_memory : Way::socket;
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
FOR_ROUTES(Readback, false, true);

TEST_P(Readback, MemoryIsSharedUnlessASwapchainIsAskedFor) {
    EXPECT_EQ(way(), Way::shared_memory);
    rig::configure([](rig::Settings& settings) { settings.gpu_presents = true; });
    EXPECT_EQ(way(), Way::shared_memory);
    const Environment asked("TRANSOM_SWAPCHAIN", "1");
    EXPECT_EQ(way(), Way::swapchain);
}

TEST_P(Readback, ADriverNeedsNoSwapchainAndNoImportOfHostMemory) {
    rig::configure([](rig::Settings& settings) {
        settings.vulkan_devices[0].hidden_extensions = {"VK_EXT_external_memory_host",
                                                        "VK_KHR_swapchain"};
    });
    open_bridge();
    EXPECT_EQ(way(), Way::shared_memory);
}

TEST_P(Readback, AForwardedDisplayIsSentThePixels) {
    for (const XProxy::Over over : {XProxy::Over::loopback, XProxy::Over::unix_socket}) {
        const XProxy proxy(over);
        EXPECT_EQ(way(), Way::socket);
    }
}

TEST_P(Readback, APictureTooLargeForOneRequestIsSentWhole) {
    desktop.reset();
    desktop.emplace(96, std::vector<std::string>{"-extension", "MIT-SHM", "-maxbigreqsize", "1",
                                                 "-screen", "0", "1400x900x24"});
    EXPECT_EQ(way(), Way::socket);
    Viewer viewer = open_surface();
    desktop->resize(1399, 899);
    ASSERT_TRUE(eventually([&] { return viewer.capture().width == 1399; }));
    EXPECT_TRUE(shows(viewer.capture()));
}

TEST_P(Readback, ResizingAndClosingLeaveNothingBehind) {
    EXPECT_EQ(way(), Way::shared_memory);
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

TEST_P(Readback, NoPictureIsOverwrittenWhileTheServerMayReadIt) {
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

TEST_P(Readback, AnImportThatFailsCostsOnlyACopy) {
    if (GetParam().by != Route::By::cpu_readback) {
        GTEST_SKIP() << "only a CPU driver imports the shared memory";
    }
    Viewer viewer = open();
    produce(1);
    ASSERT_TRUE(shows_last_frame());
    const rig::Fault fault = rig::fail_call("vkAllocateMemory");
    desktop->resize(100, 100);
    EXPECT_TRUE(eventually([&] { return fault.fired(); }));
    produce(10);
    const transom::Picture picture = viewer.capture();
    EXPECT_EQ(picture.width, 100);
    EXPECT_TRUE(shows(picture));
    EXPECT_EQ(mappings(), 1);
}

} // namespace
} // namespace support
