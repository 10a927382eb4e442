// What must not end or stall a job, and the log that tells of it.
#include "support/folder.hpp"
#include "support/pictures.hpp"

#include <cfenv>
#include <cmath>

namespace support {
namespace {

class Harm : public PictureTest {
protected:
    Harm() {
        transom::set_log_callback([this](transom::LogLevel level, const std::string& message) {
            const std::scoped_lock lock(mutex_);
            logged_.emplace_back(level, message);
            throw std::runtime_error("a callback's failure is ignored");
        });
    }
    ~Harm() override { transom::set_log_callback(nullptr); }

    std::ptrdiff_t count_logged(transom::LogLevel level, std::string_view words) {
        const std::scoped_lock lock(mutex_);
        return std::ranges::count_if(logged_, [&](const auto& entry) {
            return entry.first == level && entry.second.find(words) != std::string::npos;
        });
    }

private:
    std::mutex mutex_;
    std::vector<std::pair<transom::LogLevel, std::string>> logged_;
};

TEST_F(Harm, AViewerWorksWithFloatingPointTrapsOn) {
    const Folder folder;
    const auto grid = array_of<float>({2, 2}, {1, 2, NAN, 4});
    const auto cube = array_of<float>({2, 2, 2}, std::vector<float>(8));
    const auto places = array_of<float>({3, 3}, std::vector<float>(9));
    constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW;
    std::feclearexcept(FE_ALL_EXCEPT);
    if (feenableexcept(traps) < 0) {
        GTEST_SKIP() << "this processor has no traps";
    }
    {
        transom::Viewer viewer(bridge, {.width = 64, .height = 64, .headless = true});
        viewer.add(transom::Image{grid}).set(transom::Surface{grid});
        viewer.add(transom::Points{places});
        viewer.add(transom::Volume{cube});
        viewer
            .add(transom::Shader{.fragment = "uniform U { float gain; };\n"
                                             "layout(location = 0) out vec4 color;\n"
                                             "void main() { color = vec4(gain + 1.0 / 0.0); }"})
            .set("gain", 1e-60);
        EXPECT_REFUSED(viewer.add(transom::Points{.positions = places, .pixels = NAN}), "pixels");
        EXPECT_REFUSED(viewer.slider("speed", 1.0, 0, 4).set(NAN), "NaN");
        viewer.plot("loss", NAN);
        viewer.plot("loss", 0);
        viewer.set_camera(viewer.camera());
        std::ignore = viewer.mouse();
        viewer.screenshot(folder / "a.png");
        viewer.record(folder / "%d.png").add_frame();
        viewer.save(folder / "arrays");
    }
    EXPECT_EQ(fedisableexcept(traps), traps);
    EXPECT_EQ(std::fetestexcept(traps), 0);
}

TEST_F(Harm, WithNoMemoryForAPictureLockstepGoesOnAndPicturesComeBack) {
    NEEDS_RIG();
    transom::Bridge paced(queue->stream(), {.pacing = Pacing::lockstep});
    const auto array = paced.array<Rgba>("a", {2, 2});
    transom::Viewer viewer(paced, headless(8, 8));
    viewer.add(transom::Image{array});
    paint(paced, *queue, array, 1);
    ASSERT_TRUE(eventually([&] { return paced.stats().frames_shown > 0; }));
    // The first capture needs a buffer on the host.
    const rig::Fault fault = rig::fail_every_call("vkAllocateMemory");
    for (std::uint32_t number = 2; number <= 4; ++number) {
        EXPECT_REFUSED(std::ignore = viewer.capture(), "no memory for a picture of 8 x 8");
        paint(paced, *queue, array, number);
    }
    EXPECT_TRUE(viewer.is_open());
    fault.disarm();
    EXPECT_EQ(number_in(viewer.capture()), 4);
    EXPECT_GE(count_logged(transom::LogLevel::warning, "pictures are dropped"), 1);
}

TEST_F(Harm, WithViewingOffOutputIsSkippedAndLogged) {
    const Folder folder;
    transom::Bridge off(queue->stream(), {.transport = Transport::none});
    const auto array = off.array<Rgba>("a", {2, 2});
    transom::Viewer viewer(off, {.headless = false, .serve = 0});
    viewer.add(transom::Image{array});
    paint(off, *queue, array, 7);
    EXPECT_TRUE(viewer.is_open() && viewer.is_headless() && viewer.url().empty());
    viewer.wait();
    EXPECT_REFUSED(std::ignore = viewer.capture(), "viewing is off");
    EXPECT_REFUSED(viewer.screenshot(folder / "a.jpg"), ".png");

    viewer.screenshot(folder / "new.png");
    viewer.screenshot(folder.save("old.png", "old"));
    folder.save("old00.png", "old");
    for (const char* name : {"new.mp4", "old%02d.png"}) {
        transom::Recording recording = viewer.record(folder / name);
        recording.add_frame();
        recording.finish();
    }
    EXPECT_EQ(count_logged(transom::LogLevel::info, "/new."), 2);
    EXPECT_EQ(count_logged(transom::LogLevel::warning, "/old"), 2);
    EXPECT_EQ(folder.read("old.png") + folder.read("old00.png"), "oldold");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / ""), {}), 2);

    viewer.save(folder / "");
    EXPECT_TRUE(folder.read("a.npy").ends_with(std::string("\7\0\0\xff", 4)));
    viewer.close();
    EXPECT_FALSE(viewer.is_open());
}

} // namespace
} // namespace support
