// Bad input gets a quick error that names the value, and leaves the bridge usable.
#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <future>

namespace support {
namespace {

class Misuse : public BridgeTest {};
FOR_ALL_CONFIGS(Misuse);

TEST_P(Misuse, ShapesThatCannotExist) {
    auto bridge = make_bridge();
    EXPECT_REFUSED(bridge.array<float>("flat", {4, 0}), "array \"flat\": the shape {4, 0} has no");
    EXPECT_REFUSED(bridge.array<float>("a", {}), "the shape {} has no elements");
    EXPECT_REFUSED(bridge.array<float>("a", {4, -3}), "-3");
    EXPECT_REFUSED(bridge.array<float>("a", {1ULL << 40U, 1ULL << 40U}), "overflows");
    EXPECT_REFUSED(bridge.array<float>("a", {1ULL << 63U}), "{9223372036854775808} overflows");
    EXPECT_REFUSED(bridge.array<float>("a", {1ULL << 50U}), "takes 4 PiB, more than this device's");
    EXPECT_REFUSED(bridge.array<float>("{} %s", {0}), "array \"{} %s\"");
    EXPECT_EQ(bridge.stats().bytes_allocated, 0U);
}

TEST_P(Misuse, ARefusedCallLeavesTheFrameAsItWas) {
    auto bridge = make_bridge();
    auto other = make_bridge();
    auto array = bridge.array<std::uint32_t>("a", {10});
    auto foreign = other.array<std::uint32_t>("foreign", {10});
    const Words source(11);
    auto frame = bridge.begin_frame();
    queue->fill(frame.write(array), 4, 10);
    EXPECT_REFUSED(frame.set_count(array, 11), "the count 11 is more than the 10 elements");
    EXPECT_REFUSED(frame.copy(array, source.data(), 11), "given 11 elements");
    EXPECT_REFUSED(frame.copy(array, nullptr, 2), "null pointer");
    EXPECT_REFUSED(frame.resize(array, {0}), "the shape {0}");
    EXPECT_REFUSED(frame.resize(array, {11}), "cannot grow to {11} after");
    EXPECT_REFUSED(frame.update(array), "update() comes after write()");
    EXPECT_REFUSED(frame.write(foreign), "array \"foreign\": it belongs to another bridge");
    EXPECT_REFUSED(frame.write(transom::Array<float>()), "handle is empty");
    EXPECT_EQ(frame.publish(), 1U);
    EXPECT_EQ(Screen(bridge, {array}).show(1).items[0].words, Words(10, 4));
    EXPECT_REFUSED(frame.write(array), "has been published");
    EXPECT_REFUSED(frame.publish(), "has been published");
    frame = bridge.begin_frame();
    frame.copy(array, source.data(), 0);
    EXPECT_REFUSED(frame.previous(array), "previous() comes after copy()");
}

TEST_P(Misuse, OneArrayInTwoOpenFrames) {
    if (is_lockstep()) {
        GTEST_SKIP() << "lockstep has one open frame";
    }
    auto bridge = make_bridge();
    auto written = bridge.array<float>("written", {10});
    auto read = bridge.array<float>("read", {10});
    auto first = bridge.begin_frame();
    auto second = bridge.begin_frame();
    first.write(written);
    first.previous(read);
    EXPECT_REFUSED(second.write(written), "array \"written\": another open frame uses it");
    EXPECT_REFUSED(second.previous(written), "another open frame");
    EXPECT_REFUSED(second.set_count(read, 1), "another open frame");
    EXPECT_NE(second.previous(read), nullptr);
    first.publish();
    EXPECT_NE(second.write(written), nullptr);
    EXPECT_EQ(second.publish(), 2U);
}

class Handles : public CheckedTest {};

TEST_F(Handles, AnotherVendorsStreamAndMovedFromBridges) {
    const auto queue = open_queue();
    transom::Bridge bridge(queue->stream());
    EXPECT_REFUSED(std::ignore = bridge.begin_frame(is_gpu() ? transom::host : transom::cuda),
                   "make one bridge for each device");
    const transom::Bridge taken = std::move(bridge);
    // NOLINTNEXTLINE(bugprone-use-after-move)
    EXPECT_REFUSED(std::ignore = bridge.stats(), "moved from");
    EXPECT_EQ(taken.backend(), machine().backend);
    EXPECT_REFUSED(transom::Bridge(queue->stream(), {.pacing = static_cast<Pacing>(7)}), "7 is no");
}

TEST_F(Handles, ViewsDescribeMembersAndMagnitudes) {
    struct Vector {
        float x, y, z;
    };
    struct Particle {
        Vector position;
        std::uint8_t kind;
        Vector velocity;
    };
    const auto queue = open_queue();
    transom::Bridge bridge(queue->stream());
    const auto particles = bridge.array<Particle>("particles", {7});
    const transom::View speed = particles.member(&Particle::velocity).magnitude();
    EXPECT_EQ(speed.offset(), offsetof(Particle, velocity));
    EXPECT_EQ(speed.element().components, 3U);
    EXPECT_TRUE(speed.is_magnitude());
    EXPECT_EQ(particles.member(&Particle::kind).element().scalar, transom::Scalar::u8);
    EXPECT_REFUSED(std::ignore = particles.magnitude(), "a struct has no magnitude");
    EXPECT_REFUSED(transom::View(particles, 20, transom::element_of<Vector>()), "at offset 20");
}

TEST_F(Handles, DefaultStreamsWorkAndAPerThreadFrameStaysOnItsThread) {
    NEEDS_STREAMS();
    for (const bool per_thread : {false, true}) {
        transom::Bridge bridge(transom::Stream(machine().backend, nullptr, per_thread));
        auto array = bridge.array<std::uint32_t>("a", {4});
        const Words source = {1, 2, 3, 4};
        auto frame = bridge.begin_frame();
        frame.copy(array, source.data(), 4);
        if (per_thread) {
            std::async(std::launch::async, [&] {
                EXPECT_REFUSED(frame.publish(), "another thread's default stream");
            }).get();
        }
        const std::uint64_t number = frame.publish();
        EXPECT_EQ(Screen(bridge, {array}).show(number).items[0].words, source);
    }
}

} // namespace
} // namespace support
