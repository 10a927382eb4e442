// What is drawn, copied and asked for while nobody watches, and while the budget limits.
#include "probe/watched_viewer.hpp"
#include "support/folder.hpp"
#include "support/pictures.hpp"

#include <thread>

namespace support {
namespace {

using transom::Viewer;
using Clock = std::chrono::steady_clock;

class Budget : public BridgeTest {
protected:
    Viewer open(bool is_watched, std::optional<double> budget = std::nullopt) {
        transom::ViewerOptions options = headless(256, 256);
        options.budget = budget;
        Viewer viewer =
            is_watched ? probe::watched_viewer(*bridge, options) : Viewer(*bridge, options);
        viewer.add(transom::Image{array});
        return viewer;
    }

    void SetUp() override {
        BridgeTest::SetUp();
        if (!IsSkipped()) {
            rig::configure([](rig::Settings& settings) { settings.time_sliced = true; });
            bridge = make_bridge();
            array = bridge->array<Rgba>("a", {256, 256});
        }
    }

    std::uint64_t publish() { return paint(*bridge, *queue, array, ++painted); }

    /// Steps of a simulation that keeps the device and every core busy, until `done`.
    void simulate(const std::function<bool()>& done) {
        std::vector<std::jthread> team;
        for (unsigned core = 0; core < std::thread::hardware_concurrency(); ++core) {
            team.emplace_back([](const std::stop_token& stop) {
                while (!stop.stop_requested()) {
                }
            });
        }
        const Clock::time_point deadline = Clock::now() + 60s;
        do {
            queue->pause(1ms);
        } while (!done() && Clock::now() < deadline);
        EXPECT_LT(Clock::now(), deadline);
    }

    void simulate_for(Clock::duration time, const std::function<void()>& step) {
        simulate([&, end = Clock::now() + time] { return step(), Clock::now() > end; });
    }

    /// A frame that has just been published is too new to be refreshed.
    bool can_go_unwanted() {
        return eventually([&] { return publish(), !bridge->wants_frame(); });
    }

    std::optional<transom::Bridge> bridge;
    transom::Array<Rgba> array;
    std::uint32_t painted = 0;
};
FOR_PACINGS(Budget, Pacing::latest);

TEST_P(Budget, WithNobodyWatchingOnlyACaptureIsDrawn) {
    Viewer viewer = open(false);
    ASSERT_TRUE(can_go_unwanted());
    const transom::Stats before = bridge->stats();
    for (int frame = 0; frame < 50; ++frame) {
        publish();
        std::this_thread::sleep_for(1ms);
    }
    EXPECT_EQ(bridge->stats().frames_shown, 0U);
    EXPECT_LE(bridge->stats().bytes_copied - before.bytes_copied, 4U * 256 * 256);
    EXPECT_EQ(number_in(viewer.capture()), painted);
    EXPECT_EQ(bridge->stats().frames_shown, 1U);
}

TEST_P(Budget, AFrameIsWantedAtFirstAfterACaptureAndWhileRecording) {
    publish();
    EXPECT_FALSE(bridge->wants_frame());
    std::optional<Viewer> viewer = open(false);
    EXPECT_TRUE(bridge->wants_frame() && bridge->wants_frame());
    ASSERT_TRUE(can_go_unwanted());
    std::ignore = viewer->capture();
    EXPECT_TRUE(bridge->wants_frame() && bridge->wants_frame());
    ASSERT_TRUE(can_go_unwanted());

    const Folder folder;
    transom::Recording recording = viewer->record(folder / "%d.png");
    for (int frame = 0; frame < 5; ++frame) {
        publish();
        EXPECT_TRUE(bridge->wants_frame());
    }
    recording.add_frame();
    recording.finish();
    EXPECT_TRUE(can_go_unwanted());

    viewer.reset();
    std::this_thread::sleep_for(300ms);
    EXPECT_FALSE(bridge->wants_frame());
}

TEST_P(Budget, ACaptureBehindAGuardIsRecentEvenOnceTheViewerHasClosed) {
    Viewer viewer = open(false, 1);
    for (const bool is_closed : {false, true}) {
        if (is_closed) {
            viewer.close();
        }
        const Clock::time_point start = Clock::now();
        const std::uint32_t first = painted;
        EXPECT_TRUE(eventually([&] {
            if (bridge->wants_frame()) {
                publish();
            }
            return painted == first + 4;
        }));
        // The first is wanted at once.
        EXPECT_GE(Clock::now() - start, 750ms);
        EXPECT_EQ(number_in(viewer.capture()), painted);
    }
}

TEST_P(Budget, ADearCopyIsAskedForOnlyAsOftenAsItFits) {
    const Viewer viewer = open(false, 0.04);
    Clock::time_point last;
    Clock::duration between = {};
    EXPECT_TRUE(eventually([&] {
        if (bridge->wants_frame()) {
            between = Clock::now() - std::exchange(last, Clock::now());
            queue->pause(40ms);
            publish();
        }
        return painted == 3;
    }));
    EXPECT_GE(between, 900ms);
    queue->synchronize();
    EXPECT_TRUE(eventually([&] { return bridge->stats().watching_seconds > 0.1; }));
    EXPECT_GT(bridge->stats().watching_share, 0);
}

TEST_P(Budget, AWatchedViewerKeepsToItAndShowsTheLastFrame) {
    for (const char* budget : {"0.02", "1"}) {
        const Environment variable("TRANSOM_BUDGET", budget);
        Viewer viewer = open(true);
        publish();
        std::ignore = viewer.capture();
        // Each frame costs 5 ms, so a fiftieth pays for at most four in a second.
        const auto offer = [&] {
            if (bridge->wants_frame()) {
                queue->pause(5ms);
                publish();
            }
        };
        simulate_for(300ms, offer);
        const transom::Stats before = bridge->stats();
        const Clock::time_point start = Clock::now();
        const std::uint64_t pictures = *budget == '1' ? 40 : 6;
        simulate([&] {
            return offer(), bridge->stats().frames_shown >= before.frames_shown + pictures;
        });
        if (*budget != '1') {
            EXPECT_GE(Clock::now() - start, 900ms);
            EXPECT_LE(bridge->stats().frames_published, before.frames_published + 2 * pictures);
        }
        const std::uint64_t last = publish();
        simulate([&] { return bridge->stats().last_frame_shown == last; });
    }
}

TEST_P(Budget, IdleCoresDoNotPayForOneBusyThreadsCopies) {
    if (is_gpu()) {
        GTEST_SKIP() << "a GPU's copies are made by its stream";
    }
    const Viewer viewer = open(true);
    const auto work = [](Clock::duration time) {
        for (const Clock::time_point end = Clock::now() + time; Clock::now() < end;) {
        }
    };
    const Clock::time_point start = Clock::now();
    while (painted < 12) {
        work(1ms);
        if (bridge->wants_frame()) {
            work(20ms);
            publish();
        }
    }
    // A tenth pays for five in a second. A crowded machine makes the thread look less busy.
    EXPECT_GE(Clock::now() - start, 600ms);
}

TEST_P(Budget, ThreadsThatTheProgramStartsWhileTheBridgeOpensAreNotTheDrivers) {
    NEEDS_RIG();
    rig::configure([](rig::Settings& settings) {
        settings.vulkan_devices = {{.type = rig::DeviceType::cpu}};
        settings.discrete_memory = false;
    });
    std::jthread solver;
    {
        const BlockedCall opening("vkCreateDevice", [&] { bridge = make_bridge(); });
        solver = std::jthread([](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
            }
        });
    }
    Viewer viewer(*bridge, headless(8, 8));
    std::ignore = viewer.capture();
    const double before = bridge->stats().watching_seconds;
    const std::clock_t start = std::clock();
    EXPECT_TRUE(eventually([&] { return std::clock() - start > CLOCKS_PER_SEC / 2; }));
    std::ignore = viewer.capture();
    const double cores = std::thread::hardware_concurrency();
    EXPECT_LT((bridge->stats().watching_seconds - before) * cores, 0.25);
}

TEST_P(Budget, FramesThatAreNotShownAreNotStaged) {
    if (!is_gpu()) {
        GTEST_SKIP() << "the stand-in draws on another device than the host, which costs nothing";
    }
    Viewer viewer = open(true, 0.002);
    publish();
    std::ignore = viewer.capture();
    simulate_for(300ms, [&] { publish(); });
    const transom::Stats before = bridge->stats();
    simulate_for(700ms, [&] { publish(); });
    const transom::Stats after = bridge->stats();
    const std::uint64_t shown = after.frames_shown - before.frames_shown;
    // Each is staged, and then copied to the device's own memory.
    EXPECT_LE(after.bytes_copied - before.bytes_copied, (shown + 1) * 2 * 4 * 256 * 256);
    EXPECT_LT(2 * shown, after.frames_published - before.frames_published);
    EXPECT_EQ(number_in(viewer.capture()), painted);
}

} // namespace
} // namespace support
