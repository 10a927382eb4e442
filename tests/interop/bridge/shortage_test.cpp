// Frames under `latest` when there is no room for another slot.
#include "support/fixture.hpp"
#include "support/heard.hpp"
#include "support/screen.hpp"

namespace support {
namespace {

class Shortage : public BridgeTest {
protected:
    using Field = transom::Array<std::uint32_t>;
    static constexpr std::size_t words = 16384;
    static constexpr std::size_t slot_bytes = 4 * words;

    void SetUp() override { NEEDS_RIG(); }

    /// Every transport's slot begins with an allocation of Vulkan's.
    static rig::Fault fill_memory() { return rig::fail_every_call("vkAllocateMemory"); }

    static std::uint64_t slots_of(const transom::Bridge& bridge) {
        return bridge.stats().bytes_allocated / slot_bytes / (is_staged() ? 2 : 1);
    }

    /// The last word of what `previous` gives.
    std::uint32_t last_word(transom::Bridge& bridge, const Field& array) const {
        auto frame = bridge.begin_frame();
        std::uint32_t word = 0;
        queue->copy(&word, frame.previous(array) + words - 1, 4);
        queue->synchronize();
        return word;
    }

    /// Leaves one slot shown, one reserved, and two in the producer's rotation.
    void grow_to_four_slots(transom::Bridge& bridge, const Field& array, Screen& screen) const {
        screen.show(publish(bridge, array, 1));
        for (std::uint32_t step = 2; step <= 5; ++step) {
            publish(bridge, array, step);
        }
        EXPECT_EQ(slots_of(bridge), 4U);
    }

    const Heard heard;
};
FOR_PACINGS(Shortage, Pacing::latest);

TEST_P(Shortage, WithOneTwoOrThreeSlotsFramesGoOnAndWholePicturesStillCome) {
    for (const std::uint32_t slots : {1U, 2U, 3U}) {
        auto bridge = make_bridge();
        const Field a = bridge.array<std::uint32_t>("a", {words});
        const Field b = bridge.array<std::uint32_t>("b", {words});
        Screen screen(bridge, {a, b});
        std::uint32_t step = 0;
        const auto advance = [&] {
            auto frame = bridge.begin_frame();
            ++step;
            // Halves, so that a torn picture would show.
            for (std::uint32_t* data : {frame.write(a), frame.update(b)}) {
                queue->fill(data, step, words / 2);
                queue->fill(data + words / 2, step, words / 2);
            }
            return frame.publish();
        };
        screen.show(advance());
        while (step < slots) {
            advance();
        }
        EXPECT_EQ(slots_of(bridge), 2 * slots);

        const rig::Fault full = fill_memory();
        const std::uint64_t asked = rig::calls("vkAllocateMemory");
        std::atomic<int> pictures = 0;
        screen.start([&](const Shot& shot) {
            EXPECT_EQ(shot.uniform(0), shot.frame);
            EXPECT_EQ(shot.uniform(1), shot.frame);
            ++pictures;
        });
        const auto start = std::chrono::steady_clock::now();
        const auto took = [&] { return std::chrono::steady_clock::now() - start; };
        while ((pictures < 3 || step < 100) && took() < 60s) {
            advance();
        }
        EXPECT_GE(pictures, 3);
        // Each array asks at first, perhaps twice, and then at most once a second.
        EXPECT_LE(rig::calls("vkAllocateMemory") - asked, 2U * (3 + took() / 1s));
        EXPECT_TRUE(eventually([&] { return screen.last_seen() == step; }));
        EXPECT_EQ(screen.stop(), "");
        EXPECT_EQ(last_word(bridge, b), step);
        full.disarm();
    }
    ASSERT_EQ(heard.lines().size(), 3U);
    EXPECT_EQ(heard.lines()[0], "array \"a\": no room for a spare buffer of 64 KiB, so frames do "
                                "without, and pictures are dropped");
}

TEST_P(Shortage, PreviousStaysRightWhileAConsumerThatNeverDrawsLosesItsFrames) {
    auto bridge = make_bridge();
    const Field array = bridge.array<std::uint32_t>("a", {words});
    Screen screen(bridge, {array});
    screen.show(publish(bridge, array, 1));
    publish(bridge, array, 2);
    fill_memory();
    for (std::uint32_t step = 3; step <= 10; ++step) {
        auto frame = bridge.begin_frame();
        std::uint32_t* after = frame.write(array);
        const std::uint32_t* before = frame.previous(array);
        ASSERT_NE(after, before);
        queue->fill(after, step, 1);
        queue->copy(after + 1, before, slot_bytes - 4);
        frame.publish();
    }
    const Words seen = screen.show(10).items[0].words;
    EXPECT_EQ(Words(seen.begin(), seen.begin() + 10), (Words{10, 9, 8, 7, 6, 5, 4, 3, 2, 2}));
}

TEST_P(Shortage, WhatWasWrittenOverIsNeitherShownNorGivenAsPrevious) {
    auto bridge = make_bridge();
    const Field array = bridge.array<std::uint32_t>("a", {words});
    Screen screen(bridge, {array});
    screen.show(publish(bridge, array, 1));
    fill_memory();
    publish(bridge, array, 2);
    {
        auto frame = bridge.begin_frame();
        queue->fill(frame.write(array), 3, words / 2);
        EXPECT_REFUSED(frame.previous(array), "no room for 64 KiB");
        // A capture from inside the frame must learn that its frame will not come.
        EXPECT_TRUE(eventually([&] { return screen.subscription().poll(); }));
        const Shot shot = screen.read();
        EXPECT_EQ(shot.frame, 2U);
        EXPECT_TRUE(shot.is_busy() && screen.subscription().was_overwritten());
    }
    EXPECT_TRUE(screen.read().is_busy());
    EXPECT_REFUSED(bridge.begin_frame().previous(array), "a frame that was dropped wrote over");
    EXPECT_REFUSED(bridge.begin_frame().update(array), "a frame that was dropped wrote over");
    EXPECT_EQ(screen.show(publish(bridge, array, 4)).uniform(), 4);
    EXPECT_EQ(last_word(bridge, array), 4U);

    auto frame = bridge.begin_frame();
    frame.previous(array);
    EXPECT_REFUSED(frame.write(array), "no room for 64 KiB");
}

TEST_P(Shortage, AnArrayThatUsesPreviousIsNeverWrittenInPlace) {
    auto bridge = make_bridge();
    const Field array = bridge.array<std::uint32_t>("a", {words});
    publish(bridge, array, 1);
    EXPECT_EQ(last_word(bridge, array), 1U);
    fill_memory();
    EXPECT_REFUSED(bridge.begin_frame().write(array), "no room for 64 KiB");
    EXPECT_REFUSED(bridge.begin_frame().update(array), "no room for 64 KiB");
    EXPECT_EQ(last_word(bridge, array), 1U);
}

TEST_P(Shortage, AFirstPreviousAfterAWriteInPlaceIsACopy) {
    auto bridge = make_bridge();
    const Field array = bridge.array<std::uint32_t>("a", {words});
    Screen screen(bridge, {array});
    screen.show(publish(bridge, array, 1));
    auto frame = bridge.begin_frame();
    const rig::Fault full = fill_memory();
    std::uint32_t* after = frame.write(array);
    full.disarm();
    const std::uint32_t* before = frame.previous(array);
    queue->fill(after, 2, words);
    queue->copy(after, before, 4);
    const Words seen = screen.show(frame.publish()).items[0].words;
    EXPECT_EQ(Words(seen.begin(), seen.begin() + 2), (Words{1, 2}));
}

TEST_P(Shortage, AStepGetsOtherArraysSparesWhicheverCallComesFirst) {
    if (!is_gpu() || !is_staged()) {
        GTEST_SKIP() << "only the compute stand-ins' memory has a size";
    }
    // The larger state needs the other array's second slot too.
    for (const std::size_t size : {2U, 3U}) {
        rig::configure([&](rig::Settings& settings) {
            settings.compute_devices[0].memory_bytes = (4 + size) * slot_bytes;
        });
        for (const bool writes_first : {false, true}) {
            auto bridge = make_bridge();
            const Field shown = bridge.array<std::uint32_t>("shown", {words});
            Screen screen(bridge, {shown});
            grow_to_four_slots(bridge, shown, screen);
            const Field state = bridge.array<std::uint32_t>("state", {size * words});
            publish(bridge, state, 7);
            for (int step = 0; step < 3; ++step) {
                auto frame = bridge.begin_frame();
                std::uint32_t* after = writes_first ? frame.write(state) : nullptr;
                const std::uint32_t* before = frame.previous(state);
                after = writes_first ? after : frame.write(state);
                queue->fill(after, 0, words);
                queue->copy(after, before, slot_bytes);
                frame.publish();
            }
            EXPECT_EQ(last_word(bridge, state), 7U);
        }
    }
}

TEST_P(Shortage, AConsumersSlotsAreFreedBeforeAnotherArrayIsWrittenInPlace) {
    if (!is_gpu() || !is_staged()) {
        GTEST_SKIP() << "only the compute stand-ins' memory has a size";
    }
    rig::configure(
        [](rig::Settings& settings) { settings.compute_devices[0].memory_bytes = 5 * slot_bytes; });
    auto bridge = make_bridge();
    const Field shown = bridge.array<std::uint32_t>("shown", {words});
    Screen screen(bridge, {shown});
    grow_to_four_slots(bridge, shown, screen);
    const Field state = bridge.array<std::uint32_t>("state", {words});
    publish(bridge, state, 7);
    {
        auto dropped = bridge.begin_frame();
        queue->fill(dropped.write(state), 8, words);
    }
    EXPECT_EQ(last_word(bridge, state), 7U);
}

TEST_P(Shortage, AnOpenLeaseIsAwaitedUnlessItIsThisThreads) {
    auto waiting = options();
    std::atomic<bool> is_waiting = false;
    waiting.while_waiting = [&] { is_waiting = true; };
    transom::Bridge bridge(queue->stream(), waiting);
    const Field array = bridge.array<std::uint32_t>("a", {words});
    Screen screen(bridge, {array});
    screen.show(publish(bridge, array, 1));
    fill_memory();
    auto lease = screen.subscription().acquire();
    EXPECT_REFUSED(publish(bridge, array, 2), "no room for 64 KiB");
    queue->synchronize();
    auto frame = bridge.begin_frame();
    is_waiting = false;
    auto writer = std::async(std::launch::async, [&] {
        queue->fill(frame.write(array), 2, words);
        frame.publish();
    });
    EXPECT_TRUE(eventually([&] { return is_waiting.load(); }));
    EXPECT_EQ(screen.read(std::move(lease)).uniform(), 1);
    writer.get();
    EXPECT_EQ(screen.show(2).uniform(), 2);
}

TEST_P(Shortage, ANewArrayAndAResizeGetTheConsumersSlots) {
    if (!is_gpu() || !is_staged()) {
        GTEST_SKIP() << "only the compute stand-ins' memory has a size";
    }
    rig::configure(
        [](rig::Settings& settings) { settings.compute_devices[0].memory_bytes = 4 * slot_bytes; });
    for (const bool resizes : {false, true}) {
        auto bridge = make_bridge();
        const Field array = bridge.array<std::uint32_t>("a", {words});
        Screen screen(bridge, {array});
        grow_to_four_slots(bridge, array, screen);
        Field other;
        auto frame = bridge.begin_frame();
        if (resizes) {
            frame.resize(array, {3 * words});
        } else {
            other = bridge.array<std::uint32_t>("b", {3 * words});
        }
        EXPECT_EQ(screen.show(frame.publish()).items[0].words[words - 1], 5U);
        EXPECT_REFUSED(bridge.array<std::uint32_t>("c", {2 * words}), "no room for 128 KiB");
        EXPECT_EQ(screen.show(publish(bridge, array, 7)).uniform(), 7);
    }
}

TEST_P(Shortage, AConsumerThatEndsLeavesNoSlotsBehind) {
    auto bridge = make_bridge();
    const Field array = bridge.array<std::uint32_t>("a", {words});
    {
        Screen screen(bridge, {array});
        grow_to_four_slots(bridge, array, screen);
    }
    EXPECT_TRUE(eventually([&] { return slots_of(bridge) == 2; }));
    EXPECT_EQ(last_word(bridge, array), 5U);
}

} // namespace
} // namespace support
