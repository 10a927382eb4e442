// How a picture is shaped for a real GPU.
#include "probe/watched_viewer.hpp"
#include "support/pictures.hpp"

namespace support {
namespace {

using transom::Viewer;

class Submissions : public PictureTest {
protected:
    void SetUp() override { NEEDS_RIG(); }

    /// The same picture from a device that says that it is a CPU, whose work is never split.
    template <class Draw>
    Pixels on_a_cpu(Draw draw_on) {
        rig::configure([](rig::Settings& settings) {
            settings.vulkan_devices = {
                {.type = rig::DeviceType::cpu, .uuid = rig::uuid(9), .pci = rig::pci(9)}};
            settings.discrete_memory = false;
        });
        bridge = transom::Bridge(queue->stream());
        return draw_on();
    }

    /// Of a capture whose pipelines have been built and whose camera has settled.
    static std::uint64_t submissions_for(Viewer& viewer, int width, int height, Pixels& pixels) {
        std::ignore = viewer.capture();
        const std::uint64_t before = rig::calls("vkQueueSubmit2");
        pixels = pixels_of(viewer.capture(width, height));
        return rig::calls("vkQueueSubmit2") - before;
    }
};

TEST_F(Submissions, EveryPipelineGoesThroughTheCache) {
    draw(transom::Surface{array_of<float>({2, 2}, {1, 2, 3, 4})}, 8, 8);
    draw(transom::Shader{"layout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }"},
         8, 8);
    EXPECT_GE(rig::calls("vkCreateGraphicsPipelines") + rig::calls("vkCreateComputePipelines"), 3U);
    EXPECT_EQ(rig::counters().uncached_pipelines, 0U);
}

TEST_F(Submissions, ObjectsAndPassesHaveDebugLabelsUnderADebuggerOnly) {
    if (!is_validated()) {
        GTEST_SKIP() << "the rig gets labels only beneath the validation layer";
    }
    {
        // The validation layer can be such a tool.
        const Environment no_tool = without_validation();
        bridge = transom::Bridge(queue->stream());
    }
    draw(transom::Surface{array_of<float>({2, 2}, {1, 2, 3, 4})}, 8, 8);
    EXPECT_TRUE(rig::debug_labels().empty());

    rig::configure([](rig::Settings& settings) { settings.is_debugger = true; });
    bridge = transom::Bridge(queue->stream());
    draw(transom::Surface{.height = array_of<float>({2, 2}, {1, 2, 3, 4}), .name = "sea"}, 8, 8);
    const std::set<std::string> labels = rig::debug_labels();
    for (const char* label :
         {"array \"data\"", "picture: colors", "picture: depths", "readback", "Surface: graphics",
          "Surface: compute", "prepare Surface \"sea\"", "draw Surface \"sea\"", "copy out"}) {
        EXPECT_TRUE(labels.contains(label)) << label;
    }
}

TEST_F(Submissions, NoLeaseIsOpenWhileAPipelineIsBuilt) {
    for (const char* call : {"vkCreateGraphicsPipelines", "vkCreateComputePipelines"}) {
        bridge = transom::Bridge(queue->stream());
        Viewer viewer(bridge, headless(8, 8));
        viewer.add(transom::Image{array_of<float>({2, 2}, {1, 2, 3, 4})});
        std::future<void> closing;
        const BlockedCall building(call,
                                   [&] { error_of([&] { std::ignore = viewer.capture(); }); });
        // That waits for every open lease.
        closing = std::async(std::launch::async, [&] { bridge.close(); });
        EXPECT_EQ(closing.wait_for(20s), std::future_status::ready) << call;
    }
}

TEST_F(Submissions, AnArrayInHostMemoryIsCopiedToTheDeviceOnceForEachVersionShown) {
    bridge = transom::Bridge(queue->stream(),
                             {.transport = is_gpu() ? Transport::staged : Transport::relayed});
    const auto array = bridge.array<Rgba>("a", {16, 16});
    Viewer viewer(bridge, headless(16, 16));
    viewer.add(transom::Image{array});
    const std::uint64_t each = (is_gpu() ? 2U : 1U) * 4UL * 16 * 16;
    for (std::uint32_t number = 1; number <= 3; ++number) {
        paint(bridge, *queue, array, number);
        for (const int side : {16, 32, 48}) {
            EXPECT_EQ(number_in(viewer.capture(side, side)), number);
        }
        EXPECT_EQ(bridge.stats().bytes_copied, number * each);
    }
}

TEST_F(Submissions, AnArrayThatTheDeviceHasNoRoomForIsDrawnWhereItIs) {
    bridge = transom::Bridge(queue->stream(), {.transport = Transport::staged});
    const auto array = bridge.array<Rgba>("a", {16, 16});
    Viewer viewer(bridge, headless(64, 64));
    viewer.add(transom::Image{array});
    paint(bridge, *queue, array, 6);
    std::ignore = viewer.capture();
    auto frame = bridge.begin_frame();
    frame.resize(array, {32, 32});
    queue->fill(frame.write(array), colour_of(7), 1024);
    frame.publish();
    const rig::Fault fault = rig::fail_every_call("vkAllocateMemory");
    EXPECT_EQ(number_in(viewer.capture()), 7);
    EXPECT_TRUE(fault.fired());
}

TEST_F(Submissions, HoveringTakesNoSecondPassOverTheGeometry) {
    const auto corners = array_of<float>({3, 3}, {-9, -9, 0, 9, -9, 0, 0, 9, 0});
    const auto passes_for_a_frame = [&](probe::Onlooker onlooker) {
        Viewer viewer = probe::watched_viewer(bridge, {.width = 640, .height = 200}, onlooker);
        viewer.add(transom::Mesh{corners});
        viewer.set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}});
        std::uint64_t fewest = UINT64_MAX;
        // The first ones also count what was recorded before a pipeline turned out to be missing.
        for (int frame = 0; frame < 5; ++frame) {
            const std::uint64_t before = rig::counters().render_passes;
            bridge.begin_frame().publish();
            std::ignore = viewer.capture();
            fewest = std::min(fewest, rig::counters().render_passes - before);
        }
        EXPECT_EQ(viewer.mouse().hovered.has_value(), onlooker == probe::Onlooker::hovers);
        return fewest;
    };
    const std::uint64_t alone = passes_for_a_frame(probe::Onlooker::has_mouse);
    EXPECT_GT(alone, 0U);
    EXPECT_EQ(passes_for_a_frame(probe::Onlooker::hovers), alone);
}

TEST_F(Submissions, OuterFacesAreFoundAgainOnlyWhenTheIndicesDiffer) {
    const auto nodes = array_of<float>({5, 3}, {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1});
    std::vector<int> numbers = {0, 1, 2, 3, 1, 2, 3, 4};
    const auto indices = array_of<int>({2, 4}, numbers);
    Viewer viewer(bridge, headless(16, 16));
    const transom::Layer layer = viewer.add(transom::Cells{nodes, indices});
    viewer.set_camera({.position = {{2, 3, 4}}, .target = {{0, 0, 0}}});
    const auto submissions_after = [&](const auto& change) {
        std::uint64_t fewest = UINT64_MAX;
        for (int round = 0; round < 3; ++round) {
            auto frame = bridge.begin_frame();
            change(frame);
            frame.publish();
            const std::uint64_t before = rig::calls("vkQueueSubmit2");
            std::ignore = viewer.capture();
            fewest = std::min(fewest, rig::calls("vkQueueSubmit2") - before);
        }
        return fewest;
    };
    const auto write = [&](transom::Frame& frame) { frame.copy(indices, numbers.data(), 8); };
    const std::uint64_t plain = submissions_after([&](auto& frame) { frame.update(nodes); });
    // Telling that they are the same takes one more, and finding the faces another two.
    EXPECT_EQ(submissions_after(write), plain + 1);
    EXPECT_EQ(submissions_after([&](auto&) {
                  layer.set(transom::Cells{nodes, indices});
              }),
              plain + 1);
    EXPECT_EQ(submissions_after([&](auto& frame) {
                  std::swap(numbers[0], numbers[1]);
                  write(frame);
              }),
              plain + 3);
}

TEST_F(Submissions, SplatsBehindAnOpaquePanelAreNotListed) {
    if (is_gpu()) {
        GTEST_SKIP() << "it is the same on every back end";
    }
    Viewer viewer(bridge, headless(256, 256));
    viewer.set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}});
    // Each covers all 256 tiles. To list all of those pairs would take several submissions.
    const auto submissions_with = [&](std::size_t count, Pixels& pixels) {
        std::vector<float> means(3 * count);
        for (std::size_t splat = 0; splat < count; ++splat) {
            means[3 * splat + 2] = -1e-4F * static_cast<float>(splat);
        }
        const auto all = [&](std::size_t each, float value) {
            return array_of<float>({count, each}, std::vector(count * each, value));
        };
        const transom::Layer layer = viewer.add(transom::Splats{
            array_of<float>({count, 3}, means), all(4, 1), all(3, 1e3F), all(1, 0.5F), all(3, 1)});
        const std::uint64_t submissions = submissions_for(viewer, 256, 250, pixels);
        layer.remove();
        return submissions;
    };
    Pixels few;
    Pixels many;
    const std::uint64_t for_one_part = submissions_with(300, few);
    EXPECT_LE(submissions_with(100'000, many), for_one_part);
    EXPECT_NE(few[0], background);
    EXPECT_TRUE(few == many);
}

TEST_F(Submissions, ALongVolumeIsSplitAndLooksTheSame) {
    std::uint64_t submissions = 0;
    const auto draw_volume = [&] {
        // Its longest ray has thousands of samples, and those that the camera sends have few.
        std::vector<float> values(12000);
        std::ranges::generate(values,
                              [level = 0]() mutable { return static_cast<float>(++level % 7); });
        Viewer viewer(bridge, headless(40, 30));
        viewer.add(transom::Volume{.values = array_of<float>({2, 2, 3000}, values),
                                   .box = {{{-2, -2, -0.01F}, {2, 2, 0.01F}}}});
        viewer.set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}});
        Pixels pixels;
        submissions = submissions_for(viewer, 500, 403, pixels);
        return pixels;
    };
    const Pixels split = draw_volume();
    EXPECT_GE(submissions, 4U);
    EXPECT_NE(split[250], background);
    const Pixels whole = on_a_cpu(draw_volume);
    EXPECT_EQ(submissions, 2U);
    EXPECT_TRUE(std::ranges::equal(split, whole, [](Rgba one, Rgba other) {
        return std::ranges::equal(one, other, [](int a, int b) { return std::abs(a - b) <= 1; });
    }));
}

TEST_F(Submissions, AVeryLargeCaptureIsSplitAndLooksTheSame) {
    if (is_gpu()) {
        GTEST_SKIP() << "it is slow, and the same on every back end";
    }
    std::uint64_t submissions = 0;
    const auto draw_scene = [&] {
        Viewer viewer(bridge, headless(30, 30));
        viewer.add(transom::Image{array_of<Rgba>({1, 1}, {{200, 0, 0, 128}})});
        viewer.add(transom::Mesh{.positions = array_of<float>({3, 3}, {0, 0, 0, 1, 0, 0, 0, -9, 0}),
                                 .color = {0, 1, 0}});
        Pixels pixels;
        submissions = submissions_for(viewer, 3000, 3001, pixels);
        return pixels;
    };
    const Pixels split = draw_scene();
    EXPECT_EQ(submissions, 3U);
    EXPECT_TRUE(split == on_a_cpu(draw_scene));
    EXPECT_EQ(submissions, 2U);
}

TEST_F(Submissions, OnlyTheDeviceThatComputesIsCharged) {
    Viewer viewer(bridge, headless(256, 256));
    viewer.add(transom::Surface{array_of<float>({2, 2}, {1, 2, 3, 4})});
    std::ignore = viewer.capture();
    // A GPU's pictures are timed on it, and the stand-in is no twin of the host.
    EXPECT_EQ(rig::calls("vkCreateQueryPool"), is_gpu() ? 1U : 0U);
    EXPECT_GT(bridge.stats().watching_seconds, 0);
}

} // namespace
} // namespace support
