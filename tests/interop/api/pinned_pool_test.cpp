// The pinned memory that Python's CPU arrays are uploaded from.
#include "interop/api/pinned_pool.hpp"
#include "support/fixture.hpp"

namespace support {
namespace {

using transom::interop::PinnedPool;

class Pinned : public CheckedTest {
protected:
    static constexpr std::size_t mebibyte = std::size_t{1} << 20U;

    void SetUp() override {
        NEEDS_RIG();
        NEEDS_STREAMS();
        queue = open_queue();
        bridge.emplace(queue->stream());
    }

    static const char* pin_call() { return is_cuda() ? "cuMemHostRegister_v2" : "hipHostRegister"; }

    std::unique_ptr<probe::Queue> queue;
    std::optional<transom::Bridge> bridge;
};

TEST_F(Pinned, ThePoolStopsAtItsLimitAndFillsItsGaps) {
    PinnedPool pool(*bridge, 8 * mebibyte);
    EXPECT_FALSE(pool.take(8 * mebibyte + 1));
    std::vector<std::shared_ptr<void>> blocks;
    for (int index = 0; index < 8; ++index) {
        ASSERT_TRUE(blocks.emplace_back(pool.take(mebibyte)));
    }
    EXPECT_FALSE(pool.take(1));

    auto* gap = static_cast<std::byte*>(blocks[1].get());
    blocks[1].reset();
    EXPECT_FALSE(pool.take(mebibyte + 1));
    const auto first_half = pool.take(mebibyte / 2);
    const auto second_half = pool.take(mebibyte / 2);
    EXPECT_EQ(first_half.get(), gap);
    EXPECT_EQ(second_half.get(), gap + mebibyte / 2);
    EXPECT_FALSE(pool.take(1));
    EXPECT_EQ(rig::calls(pin_call()), 3U);
}

TEST_F(Pinned, ADriverThatPinsNothingIsAskedOnce) {
    PinnedPool pool(*bridge, mebibyte);
    rig::fail_every_call(pin_call());
    EXPECT_FALSE(pool.take(1));
    EXPECT_FALSE(pool.take(1));
    EXPECT_EQ(rig::calls(pin_call()), 1U);
}

TEST_F(Pinned, ADroppedPoolStaysPinnedUntilItsUploadsHaveFinished) {
    auto array = bridge->array<std::uint32_t>("a", {16});
    const Gate gate(*queue);
    {
        const auto block = PinnedPool(*bridge, mebibyte).take(64);
        ASSERT_TRUE(block);
        auto frame = bridge->begin_frame();
        frame.copy_bytes(array, block.get(), 16);
        frame.publish();
    }
    std::this_thread::sleep_for(50ms);
    EXPECT_EQ(rig::calls(is_cuda() ? "cuMemHostUnregister" : "hipHostUnregister"), 0U);
}

} // namespace
} // namespace support
