// Nothing is freed early, and nothing is left behind. The fixture checks the drivers' side.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <future>

namespace support {
namespace {

class Lifetime : public BridgeTest {};
FOR_ALL_CONFIGS(Lifetime);

TEST_P(Lifetime, InAnyOrderOfDroppingTheFreeFollowsTheWrite) {
    NEEDS_STREAMS();
    const auto quick = without_validation();
    std::array order = {0, 1, 2};
    std::vector<std::future<void>> runs;
    do {
        runs.push_back(std::async(std::launch::async, [order] {
            const auto own = open_queue();
            std::optional<transom::Bridge> bridge(std::in_place, own->stream(), options());
            auto array = bridge->array<std::uint32_t>("a", {1000});
            std::optional<Screen> screen(std::in_place, *bridge,
                                         std::vector<transom::AnyArray>{array});
            std::atomic<bool> written = false;
            {
                auto frame = bridge->begin_frame();
                std::uint32_t* data = frame.write(array);
                own->pause(200ms);
                own->fill(data, 1, 1000);
                own->call([&] { written = true; });
                if (order[0] != 1) {
                    frame.publish();
                }
            }
            for (const int which : order) {
                which == 0 ? bridge.reset() : which == 1 ? screen.reset() : void(array = {});
            }
            EXPECT_TRUE(written);
        }));
    } while (std::ranges::next_permutation(order).found);
    for (auto& run : runs) {
        run.get();
    }
}

TEST_P(Lifetime, DroppingAnArrayDoesNotWaitButItsMemoryDoes) {
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {1000});
    Gate gate(*queue);
    publish(bridge, array, 1);
    array = {};
    std::this_thread::sleep_for(20ms);
    EXPECT_GE(bridge.stats().bytes_allocated, 4000U);
    gate.open();
    EXPECT_TRUE(eventually([&] { return bridge.stats().bytes_allocated == 0; }));
}

TEST_P(Lifetime, AFrameOutlivesItsBridgeAndItsArray) {
    std::optional bridge = make_bridge();
    auto frame = bridge->begin_frame();
    std::uint32_t* data = frame.write(bridge->array<std::uint32_t>("a", {1000}));
    bridge.reset();
    queue->fill(data, 1, 1000);
    EXPECT_EQ(frame.publish(), 1U);
}

TEST_P(Lifetime, CloseWaitsForOtherThreadsAndFreesEverything) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {1000});
    Screen screen(bridge, {array});
    screen.start([](const Shot&) {});
    publish(bridge, array, 1);
    auto frame = bridge.begin_frame();
    std::uint32_t* data = frame.write(array);
    EXPECT_REFUSED(bridge.close(), "with a frame open");

    auto closing = std::async(std::launch::async, [&] { bridge.close(); });
    ASSERT_TRUE(eventually([&] { return screen.subscription().has_ended(); }));
    queue->fill(data, 2, 1000);
    EXPECT_EQ(closing.wait_for(20ms), std::future_status::timeout);
    EXPECT_REFUSED(frame.publish(), "has been closed");
    closing.get();
    EXPECT_EQ(bridge.stats().bytes_allocated, 0U);
    EXPECT_NE(screen.stop().find("has been closed"), std::string::npos);
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(), "has been closed");
    EXPECT_REFUSED(bridge.array<float>("b", {1}), "has been closed");
    EXPECT_EQ(array.shape(), transom::Shape(1000));
    bridge.close();
}

class Resources : public CheckedTest {};

// Asking the loader for a function meanwhile reads the freed device, a sure crash only under
// AddressSanitizer.
TEST_F(Resources, OneBridgeWorksWhileAnothersDeviceIsHalfDestroyed) {
    NEEDS_RIG();
    // The validation layer holds a lock of its own meanwhile.
    const auto unlocked = without_validation();
    const auto queue = open_queue();
    transom::Bridge bridge(queue->stream());
    std::optional<transom::Bridge> other(std::in_place, queue->stream());
    const BlockedCall dropping("vkDestroyDevice", [&] { other.reset(); });
    {
        auto frame = bridge.begin_frame();
        queue->fill(frame.write(bridge.array<std::uint32_t>("a", {10})), 1, 10);
        EXPECT_EQ(frame.publish(), 1U);
    }
    EXPECT_TRUE(eventually([&] { return bridge.stats().bytes_allocated == 0; }));
}

TEST_F(Resources, AFileThatReusesAnImportedDescriptorSurvives) {
    NEEDS_STREAMS();
    const auto queue = open_queue();
    std::vector<int> files;
    {
        transom::Bridge bridge(queue->stream());
        std::vector<transom::AnyArray> arrays;
        for (int index = 0; index < 4; ++index) {
            arrays.push_back(bridge.array<float>("a", {10}));
            bridge.begin_frame().publish();
            // The lowest free number is the one that the import had.
            files.push_back(open("/dev/null", O_RDONLY | O_CLOEXEC));
        }
    }
    for (const int file : files) {
        EXPECT_EQ(close(file), 0);
    }
}

TEST_F(Resources, FailedImportsLeaveNoDescriptorOpen) {
    NEEDS_RIG();
    NEEDS_STREAMS();
    const auto queue = open_queue();
    transom::Bridge bridge(queue->stream());
    const std::size_t before = count_own("fd");
    const rig::Fault fault =
        rig::fail_every_call(is_cuda() ? "cuImportExternalMemory" : "hipImportExternalMemory");
    for (int attempt = 0; attempt < 2000; ++attempt) {
        ASSERT_TRUE(refuses([&] { bridge.array<float>("a", {10}); }, "import Vulkan memory"));
    }
    EXPECT_EQ(count_own("fd"), before);
    fault.disarm();
    EXPECT_TRUE(bridge.array<float>("a", {10}));
}

TEST_F(Resources, ThousandsOfArraysAndHundredsOfBridgesLeaveNothing) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    GTEST_SKIP() << "it is slow under a sanitizer, whose heap it cannot measure";
#endif
    const auto quick = without_validation();
    const auto queue = open_queue();
    const auto churn = [&](int bridges, int arrays) {
        for (int made = 0; made < bridges; ++made) {
            transom::Bridge bridge(queue->stream(), {.transport = transports()[made % 2]});
            for (int index = 0; index < arrays; ++index) {
                auto frame = bridge.begin_frame();
                queue->fill(frame.write(bridge.array<std::uint32_t>("a", {1024})), 1, 1024);
                frame.publish();
            }
        }
    };
    rig::configure([](rig::Settings& settings) { settings.max_delay = 0us; });
    churn(4, 100);
    const std::size_t files = count_own("fd");
    const std::size_t threads = count_own("task");
    const auto objects = rig::live_objects();
    const std::size_t heap = mallinfo2().uordblks;
    // A real driver takes a good part of a second to make a device.
    churn(machine().is_rig || !is_gpu() ? 200 : 20, 1);
    churn(2, 5000);
    EXPECT_EQ(count_own("fd"), files);
    EXPECT_TRUE(eventually([&] { return count_own("task") <= threads; }));
    EXPECT_EQ(rig::live_objects(), objects);
    EXPECT_LT(mallinfo2().uordblks, heap + (std::size_t{1} << 20U));
}

} // namespace
} // namespace support
