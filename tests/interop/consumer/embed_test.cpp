// A bridge on a renderer's own device.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <deque>
#include <future>

namespace support {
namespace {

namespace vulkan = transom::vulkan;

class Embed : public BridgeTest {
protected:
    [[nodiscard]] transom::Bridge embed(std::uint32_t frames_in_flight = 2) const {
        return vulkan::make_bridge(queue->stream(), device.description(frames_in_flight),
                                   options());
    }

    Shot show(const transom::Bridge& bridge, const transom::AnyArray& array) const {
        EXPECT_TRUE(vulkan::wait(bridge, 30s));
        Reader reader(device.context());
        reader.submit(vulkan::acquire(bridge), {array});
        return reader.finish();
    }

    probe::Device device{queue->stream()};
};
FOR_ALL_CONFIGS(Embed);

TEST_P(Embed, OneThreadProducesAndDrawsAndOnlyItSubmits) {
    auto bridge = embed();
    auto array = bridge.array<std::uint32_t>("a", {100});
    EXPECT_FALSE(vulkan::wait(bridge, 1ms));
    for (std::uint32_t step = 1; step <= 10; ++step) {
        publish(bridge, array, step);
        const Shot shot = show(bridge, array);
        EXPECT_EQ(shot.uniform(), step);
        EXPECT_NE(shot.items[0].leased.address, 0U);
    }
    EXPECT_FALSE(vulkan::wait(bridge, 0ms));
    EXPECT_EQ(rig::calls("vkQueueSubmit2"), machine().is_rig ? 10U : 0U);
    EXPECT_EQ(rig::calls("vkQueueWaitIdle") + rig::calls("vkDeviceWaitIdle"), 0U);
}

TEST_P(Embed, ThreeFramesInFlightAreNeverOverwritten) {
    auto bridge = embed(3);
    auto array = bridge.array<std::uint32_t>("a", {50000});
    std::deque<Reader> flight;
    for (int index = 0; index < 3; ++index) {
        flight.emplace_back(device.context()).submit(vulkan::acquire(bridge), {array});
    }
    auto producer = std::async(std::launch::async, [&] {
        for (std::uint32_t step = 1; step <= 100; ++step) {
            publish(bridge, array, step);
        }
    });
    for (std::size_t turn = 0;; ++turn) {
        Reader& oldest = flight[turn % 3];
        const Shot shot = oldest.finish();
        EXPECT_TRUE(shot.is_busy() || shot.uniform() == static_cast<std::int64_t>(shot.frame));
        if (shot.frame == 100 && !shot.is_busy()) {
            break;
        }
        vulkan::wait(bridge, 1ms);
        oldest.submit(vulkan::acquire(bridge), {array});
    }
    producer.get();
}

// The validation layer learns that work has finished only from a wait that it can follow.
TEST_P(Embed, ClosingNeedsNoWaitOfTheRenderersOwn) {
    auto bridge = embed();
    auto array = bridge.array<std::uint32_t>("a", {100});
    publish(bridge, array, 7);
    ASSERT_TRUE(vulkan::wait(bridge, 30s));
    Reader reader(device.context());
    reader.submit(vulkan::acquire(bridge), {array});
    bridge.close();
    EXPECT_EQ(reader.finish().uniform(), 7);
}

TEST_P(Embed, ALeaseThatIsNotSubmittedIsCancelled) {
    auto bridge = embed();
    auto array = bridge.array<std::uint32_t>("a", {100});
    publish(bridge, array, 1);
    ASSERT_TRUE(vulkan::wait(bridge, 30s));
    {
        const vulkan::Lease lease = vulkan::acquire(bridge);
        EXPECT_EQ(lease.frame(), 1U);
        EXPECT_REFUSED(std::ignore = vulkan::acquire(bridge), "a lease is open already");
        EXPECT_REFUSED(bridge.close(), "with a lease open");
        const auto late = bridge.array<float>("late", {3});
        EXPECT_FALSE(lease.get(late) || lease.get(late).busy);
    }
    EXPECT_EQ(bridge.stats().frames_shown, 0U);
    EXPECT_EQ(show(bridge, array).uniform(), 1);
    EXPECT_EQ(bridge.stats().frames_shown, 1U);
}

TEST_P(Embed, LockstepRefusesToMakeAThreadWaitForItself) {
    if (!is_lockstep()) {
        GTEST_SKIP() << "only lockstep waits for the renderer";
    }
    auto bridge = embed();
    auto array = bridge.array<std::uint32_t>("a", {100});
    std::ignore = vulkan::acquire(bridge);
    publish(bridge, array, 1);
    EXPECT_REFUSED(publish(bridge, array, 2), "frame 1 must be drawn before the next");
    show(bridge, array);
    const vulkan::Lease lease = vulkan::acquire(bridge);
    EXPECT_REFUSED(publish(bridge, array, 2), "while this thread's lease is open");
}

TEST_P(Embed, DestroyingTheBridgeLetsGoOfTheDeviceWhateverIsLeft) {
    const auto before = rig::live_objects();
    transom::Array<std::uint32_t> survivor;
    for (const bool with_lease : {false, true}) {
        std::optional bridge = embed();
        survivor = bridge->array<std::uint32_t>("a", {100});
        publish(*bridge, survivor, 1);
        EXPECT_EQ(show(*bridge, survivor).uniform(), 1);
        std::optional lease = vulkan::acquire(*bridge);
        with_lease ? bridge.reset() : lease.reset();
        with_lease ? lease.reset() : bridge.reset();
        for (const auto& [kind, count] : rig::live_objects()) {
            EXPECT_TRUE(!kind.starts_with("Vk") || before.contains(kind)) << kind;
        }
    }
    EXPECT_EQ(survivor.name(), "a");
}

TEST_P(Embed, TexturesAreMappedOnlyWithASpareQueue) {
    for (const bool spare : {false, true}) {
        // One thread uses it for both, which lavapipe's single queue leaves no way round.
        vulkan::Device description = device.description(2);
        description.spare_queue = spare ? device.queue() : VK_NULL_HANDLE;
        auto bridge = vulkan::make_bridge(queue->stream(), description, options());
        auto texture = bridge.texture<float>("t", {1, 2});
        auto frame = bridge.begin_frame();
        const transom::Texels<float> level = frame.write(texture);
        EXPECT_EQ(level.surface != 0, spare && is_cuda() && !is_staged());
        const float ones[] = {1, 1};
        queue->copy_level(level, ones);
        frame.publish();
        EXPECT_EQ(show(bridge, texture).uniform(), 0x3f800000);
    }
}

TEST_P(Embed, BadDescriptionsAreRefused) {
    const auto with = [&](auto change) {
        vulkan::Device description = device.description(2);
        change(description);
        vulkan::make_bridge(queue->stream(), description, options());
    };
    EXPECT_REFUSED(with([](auto& given) { given.device = nullptr; }), "null handle");
    EXPECT_REFUSED(with([](auto& given) { given.frames_in_flight = 9; }), "frames_in_flight is 9");
    EXPECT_REFUSED(with([](auto& given) { given.queue_family = 99; }), "queue_family is 99");
    EXPECT_REFUSED(with([](auto& given) { given.buffer_usage = 0; }), "buffer_usage is 0");
    EXPECT_REFUSED(std::ignore = vulkan::acquire(make_bridge()), "vulkan::make_bridge");
    EXPECT_REFUSED(Screen(embed(), {}), "takes no Viewer");
}

} // namespace
} // namespace support
