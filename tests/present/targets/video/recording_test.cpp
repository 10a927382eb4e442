#include "support/folder.hpp"
#include "support/video.hpp"

#include <sys/resource.h>

#include <random>

namespace support {
namespace {

class Recordings : public BridgeTest {
protected:
    void SetUp() override {
        BridgeTest::SetUp();
        if (IsSkipped() || !has_program("ffmpeg")) {
            GTEST_SKIP() << "it needs that transport, and ffmpeg";
        }
        bridge.emplace(make_bridge());
        array = bridge->array<Rgba>("a", {21, 33});
        viewer.emplace(*bridge, transom::ViewerOptions{
                                    .width = 33, .height = 21, .headless = true, .max_fps = 500});
        viewer->add(transom::Image{array});
    }

    /// Frame n is grey at 8 n, and a frame that is not added comes between each two.
    void film(const std::string& name, int frames, const transom::RecordOptions& options = {}) {
        transom::Recording recording = viewer->record(folder / name, options);
        for (std::uint32_t frame = 0; frame < static_cast<std::uint32_t>(frames); ++frame) {
            paint(*bridge, *queue, array, 0xff);
            paint(*bridge, *queue, array, 8 * frame * 0x010101, frame % 8 == 0 ? 3ms : 0ms);
            recording.add_frame();
        }
        recording.finish();
        EXPECT_REFUSED(recording.add_frame(), "has been finished");
    }

    static std::vector<int> numbers_of(const Pixels& frames) {
        std::vector<int> numbers;
        for (const Rgba& pixel : frames) {
            numbers.push_back((pixel[0] + 4) / 8);
        }
        return numbers;
    }

    static std::vector<int> counting(int count) {
        std::vector<int> numbers(count);
        std::iota(numbers.begin(), numbers.end(), 0);
        return numbers;
    }

    Folder folder;
    std::optional<transom::Bridge> bridge;
    transom::Array<Rgba> array;
    std::optional<transom::Viewer> viewer;
};
FOR_ALL_CONFIGS(Recordings);

TEST_P(Recordings, EveryAddedFrameIsThereOnceAndInOrder) {
    const std::string name = "-a: $(b) %d 'é'.MP4";
    film(name, 30, {.width = 99, .fps = 24});
    EXPECT_EQ(numbers_of(frames_of(folder / name)), counting(30));
}

class OneRecording : public Recordings {};
INSTANTIATE_TEST_SUITE_P(, OneRecording,
                         testing::Values(Config{Transport::relayed, Pacing::latest}));

TEST_P(OneRecording, OddAndLargeSizesAndEachFormatWork) {
    film("a.gif", 12);
    EXPECT_EQ(numbers_of(frames_of(folder / "a.gif")), counting(12));
    EXPECT_TRUE(size_of_video(folder / "a.gif").starts_with("33,21,"));
    film("odd.mp4", 2, {.fps = 24});
    EXPECT_EQ(size_of_video(folder / "odd.mp4"), "34,22,24/1\n");
    film("4k.mp4", 2, {.width = 3840, .height = 2160});
    EXPECT_EQ(size_of_video(folder / "4k.mp4"), "3840,2160,60/1\n");
    EXPECT_EQ(numbers_of(frames_of(folder / "4k.mp4", "2:2:1900:1000")), counting(2));
    film("f%03d.png", 5);
    EXPECT_EQ(numbers_of(frames_of(folder / "f%03d.png")), counting(5));
    film("plain.png", 1);
    EXPECT_TRUE(std::filesystem::exists(folder / "plain00000.png"));
}

TEST_P(OneRecording, RedStaysRed) {
    transom::Recording recording = viewer->record(folder / "a.mp4");
    paint(*bridge, *queue, array, 0x2040e0);
    recording.add_frame();
    recording.finish();
    const Rgba pixel = frames_of(folder / "a.mp4").at(0);
    EXPECT_LT(std::abs(pixel[0] - 0xe0) + std::abs(pixel[1] - 0x40) + std::abs(pixel[2] - 0x20),
              12);
}

TEST_P(OneRecording, WhatCannotBeRecordedIsRefusedAndLosesNothing) {
    const std::string old = folder.save("old.mp4", "precious");
    EXPECT_REFUSED(std::ignore = viewer->record(folder / "a.avi"), ".mp4, .gif or .png");
    EXPECT_REFUSED(std::ignore = viewer->record(folder / "none/a.mp4"), "No such file");
    EXPECT_REFUSED(std::ignore = viewer->record(old + "/a.png"), "Not a directory");
    EXPECT_REFUSED(std::ignore = viewer->record(old, {.fps = 0}), "fps is 0");
    EXPECT_REFUSED(std::ignore = viewer->record(old, {.width = 99999}), "size is 99999");
    const Environment no_programs("PATH", "/nonexistent");
    EXPECT_REFUSED(std::ignore = viewer->record(old), "ffmpeg cannot be started");
    EXPECT_EQ(folder.read("old.mp4"), "precious");
}

TEST_P(OneRecording, AFullDiskIsAnError) {
    for (const char* name : {"full.mp4", "full.gif"}) {
        std::filesystem::create_symlink("/dev/full", folder / name);
        EXPECT_REFUSED(film(name, 3), "No space left on device");
    }
    EXPECT_TRUE(viewer->is_open());
}

TEST_P(OneRecording, WhatWasWrittenBeforeRoomRanOutStillPlays) {
    (void)folder.save("a.mp4", "older");
    rlimit before = {};
    getrlimit(RLIMIT_FSIZE, &before);
    const rlimit small = {60000, before.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    transom::Recording recording = viewer->record(folder / "a.mp4", {.fps = 10});
    setrlimit(RLIMIT_FSIZE, &before);
    std::minstd_rand random(1);
    std::vector<Rgba> noise(array.shape().size());
    const auto film_noise = [&] {
        for (int step = 0; step < 20000; ++step) {
            std::ranges::generate(noise, [&] { return grey(static_cast<int>(random() % 256)); });
            auto frame = bridge->begin_frame();
            frame.copy(array, noise.data(), noise.size());
            frame.publish();
            recording.add_frame();
        }
    };
    EXPECT_REFUSED(film_noise(), "still plays");
    EXPECT_REFUSED(recording.finish(), "still plays");
    EXPECT_GT(frames_of(folder / "a.mp4").size(), 20U);
}

TEST_P(OneRecording, AVideoWithoutFramesIsAnErrorAndLeavesNoFile) {
    for (const char* name : {"a.mp4", "a.gif"}) {
        EXPECT_REFUSED(viewer->record(folder / name).finish(), "no frames");
        EXPECT_FALSE(std::filesystem::exists(folder / name));
    }
}

TEST_P(OneRecording, AClosedBridgeIsRefusedBeforeAnyFileIsMade) {
    bridge->close();
    EXPECT_REFUSED(std::ignore = viewer->record(folder / "a.mp4"), "bridge has been closed");
    EXPECT_FALSE(std::filesystem::exists(folder / "a.mp4"));
}

TEST_P(OneRecording, ItOutlivesItsViewerAndFinishesByItself) {
    {
        transom::Recording recording = viewer->record(folder / "a.mp4");
        recording.add_frame();
        viewer->close();
        recording.add_frame();
        viewer.reset();
        EXPECT_REFUSED(recording.add_frame(), "viewer has been destroyed");
    }
    EXPECT_EQ(frames_of(folder / "a.mp4").size(), 2U);
}

} // namespace
} // namespace support
