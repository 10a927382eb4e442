// Each frame is filled with one number, with a pause halfway, so a torn read is not uniform.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <future>
#include <random>

namespace support {
namespace {

constexpr std::size_t words = 4096;

void fill_slowly(probe::Queue& queue, std::uint32_t* data, std::uint32_t value,
                 std::chrono::microseconds pause = 200us) {
    queue.fill(data, value, words / 2);
    queue.pause(pause);
    queue.fill(data + words / 2, value, words / 2);
}

class Tearing : public BridgeTest {};
FOR_ALL_CONFIGS(Tearing);

TEST_P(Tearing, TwoArraysOfOneFrameAgreeDespiteAbandonedFramesAndTwoStreams) {
    auto bridge = make_bridge();
    const auto second = open_queue();
    auto left = bridge.array<std::uint32_t>("left", {words});
    auto right = bridge.array<std::uint32_t>("right", {words});
    Screen screen(bridge, {left, right});
    screen.start([](const Shot& shot) {
        EXPECT_EQ(shot.uniform(0), shot.frame);
        EXPECT_EQ(shot.uniform(1), shot.frame);
    });
    std::minstd_rand random(7);
    for (std::uint32_t number = 1; number <= 80;) {
        probe::Queue& either = random() % 2 == 0 ? *queue : *second;
        const bool abandons = random() % 4 == 0;
        auto frame = bridge.begin_frame(either.stream());
        fill_slowly(either, frame.write(left), abandons ? 0xdead : number);
        fill_slowly(either, frame.write(right), abandons ? 0xdead : number);
        if (!abandons) {
            ASSERT_EQ(frame.publish(), number++);
        }
    }
    EXPECT_TRUE(eventually([&] { return screen.last_seen() == 80; }));
    EXPECT_EQ(screen.stop(), "");
}

TEST_P(Tearing, ArraysOfDifferentFramesAreShownAsOfOneFrame) {
    auto bridge = make_bridge();
    const auto second = open_queue();
    auto odd = bridge.array<std::uint32_t>("odd", {words});
    auto even = bridge.array<std::uint32_t>("even", {words});
    Screen screen(bridge, {odd, even});
    screen.start([](const Shot& shot) {
        EXPECT_EQ(shot.uniform(0), shot.frame - (shot.frame + 1) % 2);
        EXPECT_EQ(shot.uniform(1), shot.frame - shot.frame % 2);
    });
    for (std::uint32_t number = 1; number <= 80; ++number) {
        probe::Queue& own = number % 2 == 1 ? *queue : *second;
        auto frame = bridge.begin_frame(own.stream());
        fill_slowly(own, frame.write(number % 2 == 1 ? odd : even), number,
                    number % 2 == 1 ? 600us : 50us);
        frame.publish();
    }
    EXPECT_TRUE(eventually([&] { return screen.last_seen() == 80; }));
}

TEST_P(Tearing, AStreamWaitsForAnotherStreamsReadsAndWrites) {
    NEEDS_STREAMS();
    auto bridge = make_bridge();
    const auto second = open_queue();
    auto state = bridge.array<std::uint32_t>("state", {words});
    auto echo = bridge.array<std::uint32_t>("echo", {words});
    for (std::uint32_t round = 1; round <= 4; ++round) {
        auto frame = bridge.begin_frame();
        fill_slowly(*queue, frame.write(state), round, 5ms);
        frame.publish();
        // It reads late, and the writes after it would overtake it.
        frame = bridge.begin_frame(second->stream());
        const std::uint32_t* from = frame.previous(state);
        second->pause(round % 2 == 0 ? 20ms : 0ms);
        second->copy(frame.write(echo), from, 4 * words);
        frame.publish();
        publish(bridge, state, 100);
        const std::uint64_t last = publish(bridge, state, 101);
        EXPECT_EQ(Screen(bridge, {echo}).show(last).uniform(), round);
    }
}

TEST_P(Tearing, EightThreadsOnEightStreamsAndTwoConsumers) {
    constexpr std::uint32_t steps = 20;
    auto bridge = make_bridge();
    std::vector<transom::Array<std::uint32_t>> arrays;
    while (arrays.size() < 8) {
        arrays.push_back(bridge.array<std::uint32_t>("a", {words}));
    }
    const auto never_older = [newest = std::vector<std::int64_t>(8)](const Shot& shot) mutable {
        std::int64_t total = 0;
        for (std::size_t index = 0; index < 8; ++index) {
            EXPECT_GE(shot.uniform(index), newest[index]);
            total += newest[index] = shot.uniform(index);
        }
        // Each frame adds one to one array, so a stale array shows in the sum.
        EXPECT_EQ(total, shot.frame);
    };
    Screen first(bridge, {arrays.begin(), arrays.end()});
    Screen second(bridge, {arrays.begin(), arrays.end()});
    first.start(never_older);
    second.start(never_older);
    std::vector<std::future<void>> producers;
    for (std::size_t index = 0; index < 8; ++index) {
        producers.push_back(std::async(std::launch::async, [&, index] {
            const auto own = open_queue();
            std::minstd_rand random(index + 1);
            for (std::uint32_t step = 1; step <= steps; ++step) {
                // A producer that is never told yes would starve.
                ASSERT_TRUE(eventually([&] { return bridge.wants_frame(own->stream()); }));
                auto frame = bridge.begin_frame(own->stream());
                fill_slowly(*own, frame.write(arrays[index]), step, 1us * (random() % 500));
                frame.publish();
            }
        }));
    }
    for (auto& producer : producers) {
        producer.get();
    }
    EXPECT_TRUE(eventually(
        [&] { return first.last_seen() == 8UL * steps && second.last_seen() == 8UL * steps; }));
}

class TearingUnderLatest : public BridgeTest {};
FOR_PACINGS(TearingUnderLatest, Pacing::latest);

TEST_P(TearingUnderLatest, AProducerAThousandTimesFasterThanTheConsumer) {
    rig::configure([](rig::Settings& settings) { settings.max_delay = 0us; });
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {words});
    Screen screen(bridge, {array});
    std::uint32_t number = 0;
    for (int picture = 0; picture < 3; ++picture) {
        // The lease stays open while a thousand frames go by.
        ASSERT_GE(screen.show(number).uniform(), number);
        auto lease = screen.subscription().acquire();
        const std::uint64_t leased = lease.frame();
        for (int step = 0; step < 1000; ++step) {
            auto frame = bridge.begin_frame();
            std::uint32_t* data = frame.write(array);
            queue->fill(data, ++number, words / 2);
            queue->fill(data + words / 2, number, words / 2);
            frame.publish();
        }
        EXPECT_EQ(screen.read(std::move(lease)).uniform(), leased);
    }
    EXPECT_EQ(screen.show(number).uniform(), number);
    EXPECT_EQ(bridge.stats().display_wait_seconds, 0);
}

TEST_P(TearingUnderLatest, WithTheWaitRemovedTheseTestsSeeIt) {
#ifdef __SANITIZE_THREAD__
    GTEST_SKIP() << "it stages a data race, which ThreadSanitizer would rightly report";
#endif
    NEEDS_RIG();
    NEEDS_STREAMS();
    if (GetParam().transport == Transport::shared) {
        GTEST_SKIP() << "Vulkan waits for the stream's own signal, whatever the events say";
    }
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {words});
    Screen screen(bridge, {array});
    auto frame = bridge.begin_frame();
    std::uint32_t* data = frame.write(array);
    queue->fill(data, 1, words / 2);
    queue->synchronize();
    Gate halfway(*queue);
    queue->fill(data + words / 2, 1, words / 2);
    rig::configure([](rig::Settings& settings) { settings.events_complete_early = true; });
    EXPECT_NE(screen.show(frame.publish()).uniform(), 1);
    halfway.open();
    queue->synchronize();
    rig::reset();
}

} // namespace
} // namespace support
