// Arrays that are copied as they lie must be drawn as their contiguous copies are.
#include "support/pictures.hpp"

#include <bit>
#include <cstring>
#include <numeric>
#include <random>

namespace support {
namespace {

class StridedCopies : public BridgeTest {
protected:
    /// The same random numbers twice: in order, and in random strides.
    template <class T>
    std::array<transom::AnyArray, 2> twins(const transom::Shape& shape, int below = 200) {
        std::vector<std::size_t> order(shape.rank());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::shuffle(order, random_);
        transom::Strides strides = {};
        std::ptrdiff_t room = 1;
        std::ptrdiff_t origin = 0;
        for (const std::size_t axis : order) {
            const std::ptrdiff_t way = std::array{1, 1, -1, 2, -2, 0}[random_() % 6];
            strides[axis] = way * room;
            origin -=
                std::min<std::ptrdiff_t>(strides[axis], 0) * static_cast<int>(shape[axis] - 1);
            room *= 2 * static_cast<std::ptrdiff_t>(shape[axis]);
        }
        std::vector<T> memory(room);
        std::ranges::generate(memory, [&] { return static_cast<T>(random_() % below); });
        std::vector<T> packed(shape.size());
        for (std::size_t index = 0; index < packed.size(); ++index) {
            std::ptrdiff_t at = origin;
            for (std::size_t axis = shape.rank(), rest = index; axis-- > 0; rest /= shape[axis]) {
                at += static_cast<std::ptrdiff_t>(rest % shape[axis]) * strides[axis];
            }
            packed[index] = memory[at];
        }
        for (std::ptrdiff_t& stride : strides) {
            stride *= sizeof(T);
        }
        const auto plain = bridge.array<T>("data", shape);
        const auto strided = bridge.array<T>("data", shape);
        auto frame = bridge.begin_frame();
        frame.copy(plain, packed.data(), packed.size());
        frame.copy_strided(strided, memory.data() + origin, strides);
        frame.publish();
        queue->synchronize();
        return {plain, strided};
    }

    template <class Layer>
    Pixels draw(const Layer& layer) {
        if (!viewer_) {
            viewer_.emplace(bridge, headless(24, 20));
        }
        const transom::Layer added = viewer_->add(layer);
        Pixels pixels = pixels_of(viewer_->capture());
        added.remove();
        return pixels;
    }

    transom::Bridge bridge = make_bridge();

private:
    std::optional<transom::Viewer> viewer_;
    std::mt19937 random_{5};
};

TEST_P(StridedCopies, ImagesOfAnyOrderOfAxes) {
    for (int round = 0; round < 8; ++round) {
        for (const auto& [plain, strided] :
             {twins<std::uint8_t>({7, 9, 4}), twins<std::uint16_t>({7, 9}),
              twins<float>({3, 7, 9})}) {
            const auto image = [&](const transom::AnyArray& pixels) {
                return transom::Image{
                    .pixels = pixels, .range = {0, 200}, .region = {{1, 2, 6, 5}}};
            };
            const Pixels expected = draw(image(plain));
            ASSERT_NE(expected[250], background);
            ASSERT_EQ(draw(image(strided)), expected) << round << to_string(plain.shape());
        }
    }
}

TEST_P(StridedCopies, MeshesAndVolumes) {
    if (is_lockstep() || is_staged()) {
        GTEST_SKIP() << "the images have shown that the strides arrive this way too";
    }
    for (int round = 0; round < 4; ++round) {
        const auto positions = twins<float>({12, 3});
        const auto indices = twins<std::int64_t>({9, 3}, 12);
        const auto values = twins<float>({5, 6, 7});
        for (const bool is_mesh : {true, false}) {
            const auto picture = [&](std::size_t which) {
                return is_mesh ? draw(transom::Mesh{positions.at(which), indices.at(which)})
                               : draw(transom::Volume{values.at(which)});
            };
            picture(0); // The camera settles on the new data.
            ASSERT_EQ(picture(1), picture(0)) << round;
        }
    }
}

TEST_P(StridedCopies, WhatNeedsElementsInOrderRefusesThemUntilTheyAreWrittenAnew) {
    const auto array = bridge.array<float>("field", {2, 2});
    const std::array<float, 4> values = {1, 2, 3, 4};
    auto frame = bridge.begin_frame();
    EXPECT_REFUSED(frame.copy_strided(array, values.data(), {2, 8}), "multiple of 4");
    EXPECT_REFUSED(frame.copy_strided(array, values.data(), {4, PTRDIFF_MIN}), "below 2 GiB");
    frame.copy_strided(array, values.data(), {4, 8});
    EXPECT_REFUSED(frame.resize(array, {4}), "call resize() first");
    frame.publish();

    frame = bridge.begin_frame();
    EXPECT_REFUSED(frame.previous(array), "copy_strided");
    EXPECT_REFUSED(frame.update(array), "copy_strided");
    frame.resize(array, {1, 4});
    EXPECT_REFUSED(frame.publish(), "copy_strided");
    frame.copy_strided(array, values.data(), {999, 4});
    frame.publish();
    EXPECT_NE(bridge.begin_frame().previous(array), nullptr);
    queue->synchronize();
}

TEST_P(StridedCopies, Bfloat16IsTheUpperHalfOfAFloat) {
    const std::array<float, 3> values = {-3.5f, 0x1p20f, 0x1p19f};
    std::array<std::uint16_t, 3> halves = {};
    std::ranges::transform(values, halves.begin(),
                           [](float value) { return std::bit_cast<std::uint32_t>(value) >> 16U; });
    const auto wide = bridge.array<float>("data", {1, 3});
    const auto narrow = bridge.make_array("data", {1, 3}, {2, transom::Scalar::bf16, 1});
    auto frame = bridge.begin_frame();
    frame.copy(wide, values.data(), 3);
    frame.copy_bytes(narrow, halves.data(), 3);
    frame.publish();
    EXPECT_EQ(draw(transom::Image{narrow}), draw(transom::Image{wide}));
    EXPECT_REFUSED(bridge.make_array("data", {1}, {2, transom::Scalar::f32, 1}), "2 bytes");
}

FOR_ALL_CONFIGS(StridedCopies);

} // namespace
} // namespace support
