// What lets an interpreter drive a bridge: no wait for the current step, waits that can be ended,
// and memory that outlives its bridge.
#include "support/pictures.hpp"

#include <cstring>

namespace support {
namespace {

struct Interrupted {};

class Waiting : public CheckedTest {
protected:
    std::unique_ptr<probe::Queue> queue = open_queue();
    std::atomic<bool> interrupts = false;
    transom::Bridge bridge{queue->stream(), {.while_waiting = [this] {
                               if (interrupts) {
                                   throw Interrupted{};
                               }
                           }}};
};

TEST_F(Waiting, APausedProducerCanBeInterruptedAndGoOn) {
    transom::Viewer viewer(bridge, headless(4, 4));
    viewer.pause();
    interrupts = true;
    EXPECT_THROW(std::ignore = bridge.begin_frame(), Interrupted);
    EXPECT_THROW(std::ignore = bridge.wants_frame(), Interrupted);
    EXPECT_EQ(bridge.begin_frame(queue->stream(), {.continues_step = true}).publish(), 1U);
    viewer.pause(false);
    EXPECT_EQ(bridge.begin_frame().publish(), 2U);
}

TEST_F(Waiting, OneStepsFramesAndPlotsDoNotWaitForItsWork) {
    NEEDS_STREAMS();
    NEEDS_RIG();
    const auto plot = [&](transom::Viewer& viewer, const auto& add) {
        for (const float value : {3.0f, -1.0f, 2.0f}) {
            add(viewer, value);
        }
    };
    const transom::ViewerOptions options = {.width = 320, .height = 200, .headless = true};
    transom::Viewer expected(bridge, options);
    plot(expected, [](auto& viewer, float value) { viewer.plot("loss", value); });

    transom::Viewer viewer(bridge, options);
    const Pixels empty = pixels_of(viewer.capture());
    const auto memory = queue->allocate(sizeof(float));
    Gate gate(*queue);
    interrupts = true;
    for (int frame = 0; frame < 5; ++frame) {
        bridge.begin_frame(queue->stream(), {.continues_step = frame > 0}).publish();
    }
    plot(viewer, [&](auto& into, float value) {
        queue->fill(memory.get(), std::bit_cast<std::uint32_t>(value), 1);
        into.plot("loss", static_cast<const float*>(memory.get()), queue->stream());
    });
    EXPECT_EQ(bridge.stats().values_fetched, 0U);
    EXPECT_EQ(bridge.stats().last_frame_finished, 0U);
    EXPECT_THROW(std::ignore = bridge.begin_frame(), Interrupted);
    EXPECT_THROW(std::ignore = viewer.capture(), Interrupted);

    interrupts = false;
    gate.open();
    const Pixels pixels = pixels_of(viewer.capture());
    EXPECT_EQ(pixels, pixels_of(expected.capture()));
    EXPECT_NE(pixels, empty);
    EXPECT_EQ(bridge.stats().values_fetched, 3U);
    EXPECT_EQ(bridge.stats().last_frame_finished, 5U);
    queue->synchronize();
}

TEST_F(Waiting, MorePlotsThanAreUnderWayAtOnceAllArrive) {
    const auto memory = queue->allocate(sizeof(float));
    queue->fill(memory.get(), 0, 1);
    {
        transom::Viewer viewer(bridge, headless(4, 4));
        for (int step = 0; step < 1200; ++step) {
            viewer.plot("loss", static_cast<const float*>(memory.get()), queue->stream());
        }
        EXPECT_REFUSED(viewer.plot("loss", nullptr, transom::Scalar::f32, queue->stream()),
                       "pointer");
    }
    EXPECT_EQ(bridge.stats().values_fetched, 1200U);
    queue->synchronize();
}

TEST_F(Waiting, KeptMemoryOutlivesItsBridge) {
    std::shared_ptr<const void> kept;
    std::uint32_t* data = nullptr;
    {
        transom::Bridge own(queue->stream());
        auto frame = own.begin_frame();
        data = frame.write(own.array<std::uint32_t>("data", {1024}));
        kept = frame.keep(data);
        EXPECT_EQ(frame.keep(&kept), nullptr);
        frame.publish();
        own.close();
        EXPECT_GE(own.stats().bytes_allocated, 4096U);
    }
    std::uint32_t word = 0;
    queue->fill(data, 7, 1024);
    queue->copy(&word, data + 1023, sizeof word);
    queue->synchronize();
    EXPECT_EQ(word, 7U);
}

TEST_F(Waiting, ADeviceThatIsNotThereIsRefused) {
    EXPECT_REFUSED(transom::Bridge(queue->stream(), {.device = 99}), "device 99");
    EXPECT_EQ(transom::Bridge(queue->stream(), {.device = 0}).device(), 0);
}

} // namespace
} // namespace support
