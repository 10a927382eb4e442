// What a viewer holds, and what it shows once the device has no room for another slot.
#include "probe/watched_viewer.hpp"
#include "support/pictures.hpp"

namespace support {
namespace {

class ShortMemory : public PictureTest {};

TEST_F(ShortMemory, AViewersPicturesCountWhileItHasThem) {
    {
        transom::Viewer viewer(bridge, headless(256, 256));
        std::ignore = viewer.capture();
        EXPECT_GE(bridge.stats().bytes_allocated, 256U * 256 * 4);
    }
    EXPECT_TRUE(eventually([&] { return bridge.stats().bytes_allocated == 0; }));
}

TEST_F(ShortMemory, AViewerOfAnArrayWithOneSlotShowsAndCapturesWholeFrames) {
    NEEDS_RIG();
    const auto array = bridge.array<Rgba>("a", {32, 32});
    transom::Viewer viewer = probe::watched_viewer(bridge, headless(32, 32));
    viewer.add(transom::Image{array});
    std::uint32_t number = 1;
    paint(bridge, *queue, array, number);
    EXPECT_EQ(number_in(viewer.capture()), 1);
    rig::fail_every_call("vkAllocateMemory");
    const auto run_until = [&](const std::function<bool()>& is_done) {
        const auto deadline = std::chrono::steady_clock::now() + 60s;
        while (!is_done() && std::chrono::steady_clock::now() < deadline) {
            paint(bridge, *queue, array, ++number, 100us);
        }
        return is_done();
    };
    EXPECT_TRUE(run_until([&] { return bridge.stats().frames_shown >= 3; }));
    auto seen = std::async(std::launch::async, [&] { return number_in(viewer.capture()); });
    EXPECT_TRUE(run_until([&] { return seen.wait_for(0s) == std::future_status::ready; }));
    EXPECT_GT(seen.get(), 1);
    EXPECT_EQ(number_in(viewer.capture()), number);
}

TEST_F(ShortMemory, ACaptureOfAFrameThatWasWrittenOverIsRefused) {
    NEEDS_RIG();
    const auto array = bridge.array<Rgba>("a", {32, 32});
    transom::Viewer viewer(bridge, headless(32, 32));
    viewer.add(transom::Image{array});
    paint(bridge, *queue, array, 1);
    EXPECT_EQ(number_in(viewer.capture()), 1);
    const rig::Fault full = rig::fail_every_call("vkAllocateMemory");
    paint(bridge, *queue, array, 2);
    const char* const cause = "no room for a second buffer";
    {
        auto frame = bridge.begin_frame();
        queue->fill(frame.write(array), colour_of(0), 100);
        full.disarm();
        // A viewer that drew frame 2 in time has a true picture, until its layers change.
        viewer.add(transom::Image{array});
        EXPECT_REFUSED(std::ignore = viewer.capture(), cause);
    }
    auto shot = std::async(std::launch::async,
                           [&] { EXPECT_REFUSED(std::ignore = viewer.capture(48, 48), cause); });
    EXPECT_REFUSED(std::ignore = viewer.capture(), cause);
    shot.get();
    paint(bridge, *queue, array, 3);
    EXPECT_EQ(number_in(viewer.capture()), 3);
}

} // namespace
} // namespace support
