// Drivers that fail.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <future>

namespace support {
namespace {

class Faults : public BridgeTest {
protected:
    void SetUp() override { NEEDS_RIG(); }

    /// Publishes until the bridge fails, and returns the bridge's own words for that.
    std::string produce_until_failure(transom::Bridge& bridge,
                                      const transom::Array<std::uint32_t>& array) {
        for (std::uint32_t step = 1; error_of([&] { publish(bridge, array, step); }).empty();) {
            ++step;
        }
        std::string fatal;
        EXPECT_TRUE(eventually([&] {
            fatal = error_of([&] { std::ignore = bridge.begin_frame(); });
            return !fatal.empty();
        }));
        return fatal;
    }
};
FOR_ALL_CONFIGS(Faults);

TEST_P(Faults, AKernelFaultIsOneFatalErrorAndItsFrameIsNeverShown) {
    NEEDS_STREAMS();
    // The validation layer cannot see CUDA's signals, and takes them to be pending for ever. The
    // stand-in's layer checks the same rule, and does see them.
    const Environment filter("VK_LAYER_MESSAGE_ID_FILTER",
                             "VUID-VkSemaphoreSignalInfo-value-03259");
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {1000});
    Screen screen(bridge, {array});
    screen.show(publish(bridge, array, 1));
    screen.start([](const Shot& shot) { EXPECT_EQ(shot.uniform(), 1); });

    auto frame = bridge.begin_frame();
    queue->fill(frame.write(array), 2, 500);
    Gate gate(*queue);
    enqueue_kernel_fault(*queue);
    frame.publish();
    auto waiter =
        std::async(std::launch::async, [&] { return produce_until_failure(bridge, array); });
    std::this_thread::sleep_for(20ms);
    gate.open();

    const std::string fatal = waiter.get();
    EXPECT_NE(fatal.find("earlier work failed on the device"), std::string::npos) << fatal;
    EXPECT_TRUE(eventually([&] { return screen.has_failed(); }));
    EXPECT_EQ(screen.stop(), fatal);
    EXPECT_EQ(error_of([&] { bridge.array<float>("b", {1}); }), fatal);
    EXPECT_EQ(error_of([&] { std::ignore = bridge.wants_frame(); }), fatal);
}

TEST_P(Faults, AFaultInWorkOutsideAnyFrameWakesTheConsumerToo) {
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    Screen screen(bridge, {});
    screen.start([](const Shot&) {});
    enqueue_kernel_fault(*queue);
    EXPECT_NE(error_of([&] { queue->synchronize(); }), "");
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(), "earlier work failed");
    EXPECT_TRUE(eventually([&] { return screen.has_failed(); }));
}

TEST_P(Faults, ADeviceLostAtAnySubmitOrWaitEndsEveryone) {
    const auto lenient = without_validation();
    for (const rig::Moment moment : {rig::Moment::submit, rig::Moment::wait}) {
        for (int nth = 1; nth <= 6; ++nth) {
            auto bridge = make_bridge();
            auto array = bridge.array<std::uint32_t>("a", {1000});
            Screen screen(bridge, {array});
            rig::lose_device(moment, nth);
            screen.start([](const Shot& shot) { EXPECT_EQ(shot.uniform(), shot.frame); });
            const std::string fatal = produce_until_failure(bridge, array);
            EXPECT_NE(fatal.find("device was lost"), std::string::npos) << fatal;
            EXPECT_TRUE(eventually([&] { return screen.has_failed(); }));
            queue->synchronize();
        }
    }
}

TEST_P(Faults, EachFailedAllocationGivesTheRequestAndLeavesTheBridgeUsable) {
    for (int nth = 1;; ++nth) {
        auto bridge = make_bridge();
        auto kept = bridge.array<std::uint32_t>("kept", {16});
        bridge.begin_frame().publish();
        const rig::Fault fault = rig::fail_allocation(nth);
        const std::string error = error_of([&] {
            auto array = bridge.array<std::uint32_t>("field", {1024});
            auto frame = bridge.begin_frame();
            frame.previous(array);
            frame.write(array);
            frame.publish();
        });
        fault.disarm();
        // Memory that cannot be pinned is only slower.
        if (!error.empty() || (fault.fired() && !is_staged())) {
            EXPECT_TRUE(error.starts_with("array \"field\": no room for 4 KiB")) << error;
        }
        const std::uint64_t frame = publish(bridge, kept, 5);
        EXPECT_EQ(Screen(bridge, {kept}).show(frame).uniform(), 5);
        if (!fault.fired()) {
            EXPECT_GT(nth, 2);
            break;
        }
    }
}

TEST_P(Faults, EachFailedCreationFromTheStartLeaksNothing) {
    const auto quick = without_validation();
    const auto before = rig::live_objects();
    bool fired = true;
    // A stream's events are all alike, so a few of them will do.
    const int last_event = is_cuda() ? 64 : 120;
    for (int nth = 1; fired; nth += nth > 24 && nth + 13 < last_event ? 13 : 1) {
        const rig::Fault fault = rig::fail_creation(nth);
        std::int64_t seen = -1;
        const std::string error = error_of([&] {
            auto bridge = make_bridge();
            auto array = bridge.array<std::uint32_t>("a", {16});
            Screen screen(bridge, {array});
            seen = screen.show(publish(bridge, array, 3)).uniform();
        });
        fired = fault.fired();
        fault.disarm();
        EXPECT_TRUE(error.empty() ? seen == 3 : fired) << nth << ": " << error;
        ASSERT_EQ(rig::live_objects(), before) << nth << ": " << error;
    }
}

TEST_P(Faults, AFailedCopySpoilsOnlyItsFrame) {
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {4});
    const Words source(4);
    auto frame = bridge.begin_frame();
    rig::fail_call(is_cuda() ? "cuMemcpyAsync" : "hipMemcpyAsync", 1, 1);
    EXPECT_REFUSED(frame.copy(array, source.data(), 4), "could not copy memory");
    EXPECT_REFUSED(frame.publish(), "drop it and begin another");
    { const transom::Frame dropped = std::move(frame); }
    EXPECT_EQ(publish(bridge, array, 1), 1U);
}

} // namespace
} // namespace support
