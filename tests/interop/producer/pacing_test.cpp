// Who waits for whom.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <future>

namespace support {
namespace {

/// Whether a call that should be waiting has not returned after a good while.
template <class T>
bool is_blocked(const std::future<T>& call) {
    return call.wait_for(100ms) == std::future_status::timeout;
}

class Latest : public BridgeTest {
protected:
    void enqueue_far_ahead(bool gated) {
        rig::configure([](rig::Settings& settings) { settings.max_delay = 0us; });
        auto bridge = make_bridge();
        auto array = bridge.array<std::uint32_t>("a", {16});
        Screen screen(bridge, {array});
        std::atomic<std::uint32_t> done = 0;
        std::atomic<int> pictures = 0;
        screen.start([&](const Shot&) {
            ++pictures;
            std::this_thread::sleep_for(5ms);
        });
        for (std::uint32_t step = 1; step <= 1000; ++step) {
            queue->call([&done] {
                std::this_thread::sleep_for(500us);
                ++done;
            });
            if (!gated || bridge.wants_frame() || step == 1000) {
                publish(bridge, array, step);
            }
            // The driver's own queue would let it get 1,000 ahead.
            ASSERT_LE(step - done, 64U);
        }
        const int while_enqueueing = pictures;
        EXPECT_EQ(screen.stop(), "");
        EXPECT_EQ(screen.show(bridge.stats().frames_published).uniform(), 1000);
        EXPECT_GE(while_enqueueing, 10);
        EXPECT_EQ(bridge.stats().frames_published < 1000, gated);
        EXPECT_EQ(bridge.stats().stream_wait_seconds > 0, is_gpu());
    }
};
FOR_PACINGS(Latest, Pacing::latest);

TEST_P(Latest, ThePictureFollowsAHostThatEnqueuesFarAhead) {
    enqueue_far_ahead(false);
}

TEST_P(Latest, ThePictureFollowsAHostThatGatesOnWantsFrame) {
    enqueue_far_ahead(true);
}

TEST_P(Latest, TwoStepsCanAlwaysBeQueuedAndAcquireNeverWaitsForThem) {
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    Screen screen(bridge, {array});
    Gate gate(*queue);
    publish(bridge, array, 1);
    publish(bridge, array, 2);
    EXPECT_EQ(screen.subscription().acquire().frame(), 0U);
    auto third = std::async(std::launch::async, [&] { publish(bridge, array, 3); });
    EXPECT_TRUE(is_blocked(third));
    gate.open();
    third.get();
    EXPECT_EQ(screen.show(3).uniform(), 3);
}

TEST_P(Latest, AFrameIsWantedOnlyWhenAConsumerIsReadyForOne) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    EXPECT_FALSE(bridge.wants_frame());
    Screen screen(bridge, {array});
    EXPECT_TRUE(bridge.wants_frame());
    EXPECT_TRUE(bridge.wants_frame());
    publish(bridge, array, 1);
    EXPECT_FALSE(bridge.wants_frame());
    screen.show(1);
    EXPECT_TRUE(bridge.wants_frame());
    screen.subscription().set_active(false);
    EXPECT_FALSE(bridge.wants_frame());
}

TEST_P(Latest, TheLastFrameStaysReadableWhileTheNextIsOpen) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    publish(bridge, array, 1);
    auto frame = bridge.begin_frame();
    queue->fill(frame.write(array), 2, 16);
    queue->synchronize();
    EXPECT_EQ(Screen(bridge, {array}).show(1).uniform(), 1);
}

class Lockstep : public BridgeTest {};
FOR_PACINGS(Lockstep, Pacing::lockstep);

TEST_P(Lockstep, EveryFrameIsDrawnByEveryConsumer) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    Screen fast(bridge, {array});
    Screen slow(bridge, {array});
    std::vector<std::int64_t> seen[2];
    fast.start([&](const Shot& shot) { seen[0].push_back(shot.uniform()); });
    slow.start([&](const Shot& shot) {
        seen[1].push_back(shot.uniform());
        std::this_thread::sleep_for(1ms);
    });
    std::vector<std::int64_t> expected;
    for (std::uint32_t step = 1; step <= 50; ++step) {
        EXPECT_TRUE(bridge.wants_frame());
        expected.push_back(static_cast<std::int64_t>(publish(bridge, array, step)));
    }
    EXPECT_TRUE(eventually([&] { return fast.last_seen() == 50 && slow.last_seen() == 50; }));
    EXPECT_EQ(fast.stop() + slow.stop(), "");
    EXPECT_EQ(seen[0], expected);
    EXPECT_EQ(seen[1], expected);
    EXPECT_EQ(bridge.stats().frames_shown, 50U);
}

TEST_P(Lockstep, OnlyAnActiveConsumerHoldsTheProducer) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    publish(bridge, array, 1);
    publish(bridge, array, 2);
    Screen screen(bridge, {array});
    auto next = std::async(std::launch::async, [&] { publish(bridge, array, 3); });
    EXPECT_TRUE(is_blocked(next));
    screen.subscription().set_active(false);
    next.get();
    EXPECT_GT(bridge.stats().display_wait_seconds, 0);
}

TEST_P(Lockstep, AWriteWaitsForARedrawsOpenLease) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    Screen screen(bridge, {array});
    screen.show(publish(bridge, array, 1));
    auto lease = screen.subscription().acquire();
    auto next = std::async(std::launch::async, [&] { publish(bridge, array, 2); });
    EXPECT_TRUE(is_blocked(next));
    EXPECT_EQ(screen.read(std::move(lease)).uniform(), 1);
    next.get();
    EXPECT_EQ(screen.show(2).uniform(), 2);
}

TEST_P(Lockstep, OneFrameIsOpenAtATime) {
    auto bridge = make_bridge();
    auto frame = bridge.begin_frame();
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(), "one frame is open at a time");
    auto other = std::async(std::launch::async, [&] { return bridge.begin_frame().publish(); });
    EXPECT_TRUE(is_blocked(other));
    frame.publish();
    EXPECT_EQ(other.get(), 2U);
}

TEST_P(Lockstep, OnSharedTheHostRunsAheadOfBothDevices) {
    if (GetParam().transport != Transport::shared) {
        GTEST_SKIP() << "only shared semaphores let the devices wait for each other";
    }
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {16});
    Screen screen(bridge, {array});
    {
        // Until its steps are known to be short, a lease waits for the stream on the host.
        const Gate gate(*queue);
        publish(bridge, array, 1);
        EXPECT_EQ(screen.subscription().acquire().frame(), 0U);
    }
    for (std::uint32_t step = 1; step < 50; ++step) {
        screen.show(step);
        publish(bridge, array, step + 1);
    }
    screen.show(50);
    queue->synchronize();
    std::vector<std::int64_t> seen;
    Gate gate(*queue);
    screen.start([&](const Shot& shot) { seen.push_back(shot.uniform()); });
    publish(bridge, array, 51);
    publish(bridge, array, 52);
    EXPECT_EQ(screen.last_seen(), 0U);
    gate.open();
    EXPECT_TRUE(eventually([&] { return screen.last_seen() == 52; }));
    screen.stop();
    EXPECT_EQ(seen, (std::vector<std::int64_t>{51, 52}));
}

} // namespace
} // namespace support
