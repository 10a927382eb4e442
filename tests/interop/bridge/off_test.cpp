// A bridge with viewing off.
#include "interop/api/pinned_pool.hpp"
#include "interop/api/stream_order.hpp"
#include "support/fixture.hpp"
#include "support/heard.hpp"
#include "support/screen.hpp"

#include <transom/survey.hpp>

namespace support {
namespace {

class Off : public CheckedTest {
protected:
    [[nodiscard]] transom::Bridge make_bridge(const transom::BridgeOptions& options = {}) const {
        return transom::Bridge(queue->stream(), options);
    }

    /// Goes through each way to write, and returns all that `previous` gave on the way.
    Words simulate(transom::Bridge& bridge) const {
        Words seen;
        auto array = bridge.array<std::uint32_t>("a", {4});
        const auto look = [&] {
            auto frame = bridge.begin_frame();
            Words words(array.shape().size());
            queue->copy(words.data(), frame.previous(array), 4 * words.size());
            queue->synchronize();
            seen.insert(seen.end(), words.begin(), words.end());
        };
        const auto step = [&](const std::function<void(transom::Frame&)>& work) {
            auto frame = bridge.begin_frame();
            work(frame);
            frame.publish();
            look();
        };
        const Words source = {5, 6, 7, 8, 9, 10};
        look();
        step([&](auto& frame) { queue->fill(frame.write(array), 1, 4); });
        step([&](auto& frame) { queue->fill(frame.update(array), 2, 1); });
        step([&](auto& frame) { frame.resize(array, {6}); });
        step([&](auto& frame) {
            const std::uint32_t* before = frame.previous(array);
            std::uint32_t* after = frame.write(array);
            queue->copy(after + 1, before, 20);
            queue->fill(after, 3, 1);
        });
        queue->fill(bridge.begin_frame().write(array), 4, 6);
        look();
        auto strided = bridge.begin_frame();
        strided.copy_strided(array, &source.back(), {-4});
        strided.publish();
        step([&](auto& frame) { frame.copy(array, source.data(), 6); });
        return seen;
    }

    std::unique_ptr<probe::Queue> queue = open_queue();
};

TEST_F(Off, AProgramGetsTheSameResultsAndNoVulkan) {
    for (const Pacing pacing : {Pacing::latest, Pacing::lockstep}) {
        auto on = make_bridge({.pacing = pacing});
        const Words expected = simulate(on);
        EXPECT_EQ(Words(expected.begin() + 18, expected.begin() + 24), (Words{3, 2, 1, 1, 1, 0}));

        const Environment off("TRANSOM_VIEW", "off");
        const Environment no_driver("VK_DRIVER_FILES", "/nonexistent.json");
        auto bridge = make_bridge({.pacing = pacing, .transport = Transport::staged});
        EXPECT_EQ(bridge.transport(), Transport::none);
        EXPECT_EQ(bridge.transport_reason(), "TRANSOM_VIEW turns viewing off");
        EXPECT_EQ(simulate(bridge), expected);
        EXPECT_EQ(bridge.stats().frames_published, on.stats().frames_published);
        EXPECT_TRUE(eventually([&] { return bridge.stats().bytes_allocated == 0; }));
    }
}

TEST_F(Off, LockstepKeepsItsAddressAndWaitsForNobody) {
    auto bridge = make_bridge({.pacing = Pacing::lockstep, .transport = Transport::none});
    auto array = bridge.array<std::uint32_t>("a", {1024});
    transom::interop::Subscription subscription(bridge);
    subscription.watch(array);
    subscription.set_active(true);
    subscription.keep_recent(1);
    subscription.count_recordings(1);
    EXPECT_TRUE(subscription.is_off());
    EXPECT_FALSE(subscription.shares_device());
    EXPECT_EQ(subscription.activity().active_consumers, 0);
    const void* address = bridge.begin_frame().write(array);
    for (int step = 0; step < 100; ++step) {
        EXPECT_FALSE(bridge.wants_frame());
        auto frame = bridge.begin_frame();
        EXPECT_EQ(frame.update(array), address);
        frame.publish();
    }
    EXPECT_FALSE(subscription.poll());
    EXPECT_REFUSED(std::ignore = subscription.acquire(), "turns viewing off");
    EXPECT_EQ(subscription.stats().bytes_allocated, 4096U);
    EXPECT_TRUE(eventually([&] { return bridge.stats().last_frame_finished == 100; }));
    subscription.unwatch(array);
    bridge.close();
    EXPECT_EQ(bridge.stats().bytes_allocated, 0U);
}

TEST_F(Off, TexturesFetchesAndPinnedBlocksWork) {
    auto bridge = make_bridge({.transport = Transport::none});
    transom::interop::Subscription subscription(bridge);
    transom::interop::PinnedPool pool(bridge, 1U << 20U);
    EXPECT_EQ(pool.take(64) != nullptr, is_gpu());
    const auto other = open_queue();
    transom::interop::StreamOrder(bridge).order(other->stream(), queue->stream());

    auto texture = bridge.texture<float>("t", {2, 2});
    auto frame = bridge.begin_frame();
    const transom::Texels<float> level = frame.write(texture, 0);
    ASSERT_NE(level.data, nullptr);
    const std::shared_ptr<const void> kept = frame.keep(level.data);
    EXPECT_TRUE(kept);
    queue->fill(level.data, 7, 1);
    frame.publish();
    std::atomic<std::uint64_t> fetched = 0;
    subscription.fetch(queue->stream(), level.data, 4, [&](std::uint64_t bits) { fetched = bits; });
    subscription.await_fetches();
    EXPECT_EQ(fetched, 7U);
}

TEST_F(Off, ASingleStepLetsOneStepThrough) {
    auto bridge = make_bridge(
        {.transport = Transport::none, .while_waiting = [] { throw transom::Error("paused"); }});
    transom::interop::Subscription subscription(bridge);
    subscription.pause(true);
    for (const bool publishes : {false, true}) {
        subscription.step();
        EXPECT_FALSE(bridge.wants_frame());
        if (publishes) {
            bridge.begin_frame().publish();
            EXPECT_REFUSED(std::ignore = bridge.begin_frame(), "paused");
        }
        EXPECT_REFUSED(std::ignore = bridge.wants_frame(), "paused");
    }
}

TEST_F(Off, TheVariableHasFewValuesAndDoesNotBlindTheSurvey) {
    for (const char* on : {"on", "1", ""}) {
        const Environment view("TRANSOM_VIEW", on);
        EXPECT_NE(make_bridge().transport(), Transport::none);
    }
    const Environment off("TRANSOM_VIEW", "0");
    EXPECT_EQ(make_bridge().transport(), Transport::none);
    EXPECT_EQ(transom::survey().runtimes.back().devices.at(0).transport, Transport::relayed);
    const Environment wrong("TRANSOM_VIEW", "of");
    EXPECT_REFUSED(std::ignore = make_bridge(), "TRANSOM_VIEW is \"of\"; set it to on or off");
    EXPECT_REFUSED(
        transom::vulkan::make_bridge(queue->stream(), {}, {.transport = Transport::none}),
        "cannot have Transport::none");
}

TEST_F(Off, AnOptionalBridgeSaysOnceWhyItHasNoVulkan) {
    NEEDS_RIG();
    const auto expect_off = [&](const std::string& words) {
        const Heard heard;
        auto bridge = make_bridge({.optional = true});
        EXPECT_EQ(bridge.transport(), Transport::none);
        EXPECT_NE(bridge.transport_reason().find(words), std::string::npos);
        EXPECT_EQ(simulate(bridge).back(), 10U);
        const std::vector<std::string> lines = heard.lines();
        ASSERT_EQ(lines.size(), 1U);
        EXPECT_NE(lines[0].find(words), std::string::npos) << lines[0];
        EXPECT_EQ(lines[0].find('\n'), std::string::npos) << lines[0];
    };
    EXPECT_EQ(make_bridge({.optional = true}).transport(), transports().front());
    rig::fail_call("vkCreateDevice");
    expect_off("could not open");
    rig::configure([](rig::Settings& settings) { settings.vulkan_devices.clear(); });
    expect_off("no Vulkan driver finds a device");
    const Environment no_driver("VK_DRIVER_FILES", "/nonexistent.json");
    expect_off("no Vulkan driver;");
}

} // namespace
} // namespace support
