// What the ranks show and send while all goes well.
#include "thread_job.hpp"

#include <random>

namespace support {
namespace {

/// No rank is so many steps ahead of another.
constexpr int further_than_any_lead = 8;

class RankSteps : public BridgeTest {};
FOR_ALL_CONFIGS(RankSteps);

TEST_P(RankSteps, APictureShowsOneStepThoughAStreamAndAThreadAreSlow) {
    ThreadJob job(2, options());
    std::atomic<int> last_step = INT_MAX;
    job.run([&](JobRank& own) {
        transom::Viewer viewer = own.open_viewer();
        viewer.add(own.column());
        own.take_step();
        own.expect_last_step(viewer.capture());
        PageWatcher watcher(viewer, job.ranks.size());
        std::mt19937 random(static_cast<unsigned>(own.rank));
        while (own.step < last_step) {
            // The ranks take turns: one has the slow stream, and the other the slow thread.
            const std::chrono::microseconds delay(random() % 2000);
            const bool has_slow_stream = own.step / 16 % 2 == own.rank;
            own.take_step(has_slow_stream ? delay : 0us);
            std::this_thread::sleep_for(has_slow_stream ? 0us : delay / 2);
            if (own.step % 16 == 0) {
                own.queue->synchronize();
            }
            if (watcher.count_steps() >= 6 && last_step == INT_MAX) {
                last_step = own.step + further_than_any_lead;
            }
        }
        own.expect_last_step(viewer.capture());
    });
}

TEST_P(RankSteps, AnUnwatchedStepIsOneCollectiveOf1024Bytes) {
    ThreadJob job(2, options());
    job.run([&](JobRank& own) {
        transom::Viewer viewer = own.open_viewer();
        viewer.add(own.column());
        for (int step = 0; step < 20; ++step) {
            const ThreadRanks::Traffic before = own.traffic(ThreadRanks::steps);
            // Asking first must not make it two steps.
            if (step < 10 || own.bridge.wants_frame()) {
                own.take_step();
            }
            const ThreadRanks::Traffic sent = own.traffic(ThreadRanks::steps) - before;
            EXPECT_EQ(std::pair(sent.operations, 8 * sent.words), std::pair(1UL, 1024UL)) << step;
        }
        EXPECT_EQ(own.traffic(ThreadRanks::pictures).operations, 0U);
    });
}

class RankParts : public CheckedTest {};

TEST_F(RankParts, TheWordsOfAPictureDoNotGrowWithTheData) {
    const auto lenient = without_validation();
    ThreadJob job(3);
    job.run([&](JobRank& own) {
        transom::Viewer viewer = own.open_viewer();
        const auto words_for = [&](std::size_t side) {
            own.pixels = own.bridge.array<Rgba>("column", {side, side});
            const transom::Layer layer = viewer.add(own.column());
            own.take_step();
            const ThreadRanks::Traffic before = own.traffic(ThreadRanks::pictures);
            own.expect_last_step(viewer.capture());
            layer.remove();
            return (own.traffic(ThreadRanks::pictures) - before).words;
        };
        const std::size_t few = words_for(2);
        // At least its own column.
        EXPECT_GE(few, 48U * 48 / 3);
        EXPECT_EQ(words_for(128), few);
    });
}

TEST_F(RankParts, ARankWithACountOfZeroAddsNothing) {
    ThreadJob job(2);
    job.run([&](JobRank& own) {
        using Place = std::array<float, 2>;
        const auto places = own.bridge.array<Place>("places", {2});
        const auto values = own.bridge.array<float>("values", {2});
        // Rank 1's points are further apart, and lie on the other diagonal.
        const float far = own.rank == 0 ? 1 : -5;
        const std::array<Place, 2> own_places = {{{-1, -far}, {1, far}}};
        const std::array<float, 2> own_values = {far, far + 1};
        // Translucent parts are blended in order, which takes an all-to-all.
        const transom::Points points = {
            .positions = places, .color = values, .pixels = 5.0F, .opacity = 0.5F};
        transom::Viewer viewer = own.open_viewer();
        const transom::Layer layer = viewer.add(points);
        const auto capture_without = [&](int empty_rank) {
            auto frame = own.bridge.begin_frame();
            frame.copy(places, own_places.data(), 2);
            frame.copy(values, own_values.data(), 2);
            frame.set_count(places, own.rank == empty_rank ? 0 : 2);
            frame.set_count(values, own.rank == empty_rank ? 0 : 2);
            frame.publish();
            return pixels_of(viewer.capture());
        };
        const auto extremes = [&] { return std::pair(layer.stats().min, layer.stats().max); };

        const Pixels joint = capture_without(1);
        EXPECT_EQ(extremes(), std::pair(1.0, 2.0));
        if (own.rank == 0) {
            transom::Viewer alone(own.bridge, headless(32, 32));
            alone.add(points);
            const Pixels expected = pixels_of(alone.capture());
            EXPECT_LT(std::ranges::count(expected, background), std::ssize(expected));
            EXPECT_TRUE(std::ranges::equal(joint, expected, [](Rgba one, Rgba other) {
                return std::ranges::equal(one, other,
                                          [](int a, int b) { return std::abs(a - b) <= 1; });
            }));
        }
        const Pixels others = capture_without(0);
        EXPECT_EQ(extremes(), std::pair(-5.0, -4.0));
        EXPECT_TRUE(own.rank != 0 || std::ranges::count(others, background) < std::ssize(others));
        EXPECT_EQ(layer.error(), "");
    });
}

} // namespace
} // namespace support
