// What each call of a frame does, as a consumer sees it.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <numeric>
#include <set>

namespace support {
namespace {

Words counting(std::size_t count, std::uint32_t from) {
    Words words(count);
    std::iota(words.begin(), words.end(), from);
    return words;
}

class Frames : public BridgeTest {
protected:
    std::uint64_t publish_words(transom::Bridge& bridge, const transom::Array<std::uint32_t>& array,
                                const Words& words) {
        auto frame = bridge.begin_frame();
        frame.copy(array, words.data(), words.size());
        const std::uint64_t number = frame.publish();
        queue->synchronize();
        return number;
    }

    Words download(const std::uint32_t* data, std::size_t count) {
        Words words(count, 99);
        queue->copy(words.data(), data, 4 * count);
        queue->synchronize();
        return words;
    }
};
FOR_ALL_CONFIGS(Frames);

TEST_P(Frames, AnArrayStartsAsZeros) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {3, 5});
    Screen screen(bridge, {array});
    const Shot before = screen.read();
    EXPECT_EQ(before.frame, 0U);
    EXPECT_FALSE(before.items[0].leased);
    EXPECT_FALSE(before.is_busy());
    EXPECT_EQ(before.items[0].leased.shape, transom::Shape(3, 5));

    auto frame = bridge.begin_frame();
    EXPECT_EQ(download(frame.previous(array), 15), Words(15, 0));
    EXPECT_EQ(download(frame.update(array), 15), Words(15, 0));
    EXPECT_EQ(screen.show(frame.publish()).uniform(), 0);
}

TEST_P(Frames, AFirstWriteShowsNoForeignMemory) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {4});
    Screen screen(bridge, {array});
    auto frame = bridge.begin_frame();
    queue->fill(frame.write(array), 7, 1);
    EXPECT_EQ(screen.show(frame.publish()).items[0].words, (Words{7, 0, 0, 0}));
}

TEST_P(Frames, ArraysThatAFrameDoesNotWriteKeepTheirContents) {
    auto bridge = make_bridge();
    auto once = bridge.array<std::uint32_t>("once", {100});
    auto often = bridge.array<std::uint32_t>("often", {100});
    Screen screen(bridge, {once, often});
    screen.show(publish(bridge, once, 77));
    for (std::uint32_t step = 2; step < 20; ++step) {
        ASSERT_EQ(publish(bridge, often, step), step);
        const Shot shot = screen.show(step);
        EXPECT_EQ(shot.uniform(0), 77);
        EXPECT_EQ(shot.items[0].leased.frame, 1U);
        EXPECT_EQ(shot.uniform(1), step);
    }
    EXPECT_EQ(bridge.stats().frames_published, 19U);
    EXPECT_EQ(bridge.stats().frames_shown, 19U);
    publish(bridge, often, 20);
    EXPECT_EQ(bridge.stats().last_frame_shown, 19U);
}

TEST_P(Frames, PreviousCarriesStateInEitherOrderOfCalls) {
    auto bridge = make_bridge();
    auto state = bridge.array<std::uint32_t>("state", {40});
    Screen screen(bridge, {state});
    screen.show(publish(bridge, state, 0));
    screen.start([](const Shot&) {});
    for (std::uint32_t step = 1; step <= 40; ++step) {
        auto frame = bridge.begin_frame();
        const std::uint32_t* before = step % 2 == 0 ? frame.previous(state) : nullptr;
        std::uint32_t* next = frame.write(state);
        before = before != nullptr ? before : frame.previous(state);
        ASSERT_NE(before, next);
        queue->fill(next, step, 40);
        queue->copy(next + 1, before, sizeof(std::uint32_t) * 39);
        frame.publish();
    }
    EXPECT_EQ(screen.stop(), "");
    Words expected = counting(40, 1);
    std::ranges::reverse(expected);
    EXPECT_EQ(screen.show(41).items[0].words, expected);
}

TEST_P(Frames, UpdateHoldsWhatWasLastPublished) {
    auto bridge = make_bridge();
    auto sums = bridge.array<std::uint32_t>("sums", {10});
    for (std::uint32_t step = 0; step < 10; ++step) {
        auto frame = bridge.begin_frame();
        queue->fill(frame.update(sums) + step, step + 1, 1);
        frame.publish();
    }
    EXPECT_EQ(bridge.stats().bytes_copied, is_lockstep() ? 0U : 9U * 40);
    EXPECT_EQ(Screen(bridge, {sums}).show(10).items[0].words, counting(10, 1));
}

TEST_P(Frames, CopySetsTheCountAndTheCountLasts) {
    auto bridge = make_bridge();
    auto points = bridge.array<std::uint32_t>("points", {100});
    Screen screen(bridge, {points});
    const auto source = queue->allocate(400);
    queue->fill(source.get(), 5, 100);
    auto frame = bridge.begin_frame();
    frame.copy(points, static_cast<const std::uint32_t*>(source.get()), 30);
    EXPECT_EQ(points.count(), 100U);
    EXPECT_EQ(screen.show(frame.publish()).items[0].words, Words(30, 5));
    EXPECT_EQ(points.count(), 30U);
    EXPECT_EQ(screen.show(publish(bridge, points, 6)).items[0].words, Words(30, 6));

    for (const std::size_t count : {80, 0, 100}) {
        frame = bridge.begin_frame();
        frame.set_count(points, count);
        EXPECT_EQ(screen.show(frame.publish()).items[0].words, Words(count, 6));
    }
}

TEST_P(Frames, ResizeKeepsOldElementsAndZeroesNewOnes) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {8});
    Screen screen(bridge, {array});
    screen.show(publish_words(bridge, array, counting(8, 1)));
    const auto resized = [&](const transom::Shape& shape) {
        auto frame = bridge.begin_frame();
        frame.resize(array, shape);
        const Shot shot = screen.show(frame.publish());
        EXPECT_EQ(shot.items[0].leased.shape, shape);
        EXPECT_EQ(array.shape(), shape);
        return shot.items[0].words;
    };
    EXPECT_EQ(resized({2, 2}), counting(4, 1));
    EXPECT_EQ(resized({6}), (Words{1, 2, 3, 4, 0, 0}));
    Words grown(5000, 0);
    std::iota(grown.begin(), grown.begin() + 4, 1);
    EXPECT_EQ(resized({50, 100}), grown);
}

TEST_P(Frames, AnArrayCanGrowInEveryFrame) {
    auto bridge = make_bridge();
    auto splats = bridge.array<std::uint32_t>("splats", {1000});
    Screen screen(bridge, {splats});
    screen.start([](const Shot& shot) {
        EXPECT_EQ(shot.items[0].words, Words(1000 * (shot.frame + 1), shot.frame));
    });
    for (std::uint32_t step = 1; step <= 60; ++step) {
        auto frame = bridge.begin_frame();
        frame.resize(splats, {step + 1, 1000});
        queue->fill(frame.write(splats), step, std::size_t{1000} * (step + 1));
        frame.publish();
    }
    EXPECT_TRUE(eventually([&] { return screen.last_seen() == 60; }));
    // Four slots with room to grow, and as many mirrors.
    const std::size_t most = std::size_t{61} * 4000 * 6 * (is_staged() ? 2 : 1);
    EXPECT_TRUE(eventually([&] { return bridge.stats().bytes_allocated <= most; }));
}

TEST_P(Frames, AnAbandonedFrameIsNeverShown) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {64});
    Screen screen(bridge, {array});
    screen.show(publish(bridge, array, 1));
    {
        auto frame = bridge.begin_frame();
        queue->fill(frame.write(array), 2, 64);
        frame.set_count(array, 3);
    }
    queue->synchronize();
    const Shot shot = screen.read();
    EXPECT_EQ(shot.frame, 1U);
    EXPECT_EQ(shot.is_busy(), is_lockstep());
    EXPECT_EQ(shot.items[0].words, is_lockstep() ? Words() : Words(64, 1));
    EXPECT_EQ(array.count(), 64U);
    EXPECT_EQ(screen.show(publish(bridge, array, 3)).items[0].words, Words(64, 3));
}

TEST_P(Frames, AnArrayHasFewSlots) {
    auto bridge = make_bridge();
    auto written = bridge.array<std::uint32_t>("written", {1024});
    auto stateful = bridge.array<std::uint32_t>("stateful", {1024});
    Screen screen(bridge, {written, stateful});
    screen.start([](const Shot&) {});
    std::set<const void*> plain;
    std::set<const void*> alternating;
    for (int step = 0; step < 200; ++step) {
        auto frame = bridge.begin_frame();
        plain.insert(frame.write(written));
        alternating.insert(frame.previous(stateful));
        alternating.insert(frame.write(stateful));
        frame.publish();
    }
    EXPECT_LE(plain.size(), is_lockstep() ? 1U : 4U);
    EXPECT_LE(alternating.size(), is_lockstep() ? 2U : 4U);
}

TEST_P(Frames, AnArrayWrittenOnceHasOneSlot) {
    auto bridge = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {1024, 1024});
    const std::uint64_t one_slot = bridge.stats().bytes_allocated;
    Screen(bridge, {array}).show(publish(bridge, array, 1));
    EXPECT_EQ(bridge.stats().bytes_allocated, one_slot);
}

TEST_P(Frames, OnlyStagedCopiesAndNothingSynchronisesTheDevice) {
    auto bridge = make_bridge();
    auto shown = bridge.array<std::uint32_t>("shown", {256});
    auto hidden = bridge.array<std::uint32_t>("hidden", {4096});
    Screen screen(bridge, {shown});
    const rig::Counters before = rig::counters();
    for (std::uint32_t step = 1; step <= 20; ++step) {
        auto frame = bridge.begin_frame();
        queue->fill(frame.write(shown), step, 256);
        queue->fill(frame.write(hidden), step, 4096);
        ASSERT_EQ(screen.show(frame.publish()).uniform(), step);
    }
    const std::uint64_t expected = is_staged() ? 20 * 1024 : 0;
    EXPECT_EQ(bridge.stats().bytes_copied, expected);
    if (machine().is_rig && is_gpu()) {
        const rig::Counters after = rig::counters();
        EXPECT_EQ(after.bytes_copied - before.bytes_copied, expected);
        EXPECT_EQ(after.device_synchronizations, before.device_synchronizations);
        EXPECT_EQ(after.ownership_acquires >= 20, !is_staged());
    }
}

} // namespace
} // namespace support
