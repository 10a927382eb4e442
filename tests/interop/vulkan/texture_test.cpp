#include "support/fixture.hpp"
#include "support/screen.hpp"

#include <array>
#include <numeric>

namespace support {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

class Textures : public BridgeTest {
protected:
    static bool maps_images() { return is_cuda() && !is_staged(); }

    /// Fills all levels with words that count up from `first`, and returns those.
    template <class T>
    Words publish_levels(transom::Bridge& bridge, const transom::Texture<T>& texture,
                         std::uint32_t first, bool mapped = maps_images()) {
        Words all;
        auto frame = bridge.begin_frame();
        for (unsigned index = 0; index < texture.levels(); ++index) {
            const transom::Texels<T> level = frame.write(texture, index);
            EXPECT_EQ(level.surface != 0, mapped);
            Words words(sizeof(T) / 4 * level.width * level.height);
            std::iota(words.begin(), words.end(), first + all.size());
            queue->copy_level(level, reinterpret_cast<const T*>(words.data()));
            queue->synchronize();
            all.insert(all.end(), words.begin(), words.end());
        }
        frame.publish();
        return all;
    }

    template <class T>
    void expect_round_trip(VkFormat format) {
        auto bridge = make_bridge();
        auto texture = bridge.texture<T>("t", {13, 37}, 0);
        ASSERT_EQ(texture.levels(), 6U);
        Screen screen(bridge, {texture});
        EXPECT_FALSE(screen.read().items[0].leased);
        for (std::uint32_t number = 1; number <= 5; ++number) {
            const Words expected = publish_levels(bridge, texture, 0x3c003c00 + number * 10000);
            const Shot shot = screen.show(number);
            EXPECT_EQ(shot.items[0].words, expected);
            EXPECT_EQ(shot.items[0].leased.format, format);
        }
        const std::uint64_t copied = bridge.stats().bytes_copied;
        EXPECT_EQ(copied == 0, maps_images());
        screen.read();
        EXPECT_EQ(bridge.stats().bytes_copied, copied) << "a redraw copies nothing";
    }
};
FOR_ALL_CONFIGS(Textures);

TEST_P(Textures, EveryLevelArrivesInEachKindOfFormat) {
    expect_round_trip<Rgba>(VK_FORMAT_R8G8B8A8_UNORM);
    expect_round_trip<std::array<std::uint16_t, 2>>(VK_FORMAT_R16G16_UNORM);
    expect_round_trip<float>(VK_FORMAT_R32_SFLOAT);
    expect_round_trip<std::array<float, 4>>(VK_FORMAT_R32G32B32A32_SFLOAT);
}

TEST_P(Textures, NoneIsTornUnderLoad) {
    auto bridge = make_bridge();
    auto texture = bridge.texture<float>("t", {4, 4}, 2);
    Screen screen(bridge, {texture});
    screen.start([](const Shot& shot) { EXPECT_EQ(shot.uniform(), shot.frame); });
    const auto pinned = queue->allocate_pinned(std::size_t{41} * 64);
    for (std::uint32_t number = 1; number <= 40; ++number) {
        auto* words = static_cast<std::uint32_t*>(pinned.get()) + std::size_t{16} * number;
        std::fill_n(words, 16, number);
        auto frame = bridge.begin_frame();
        queue->copy_level(frame.write(texture, 0), reinterpret_cast<const float*>(words));
        queue->pause(300us);
        queue->copy_level(frame.write(texture, 1), reinterpret_cast<const float*>(words));
        frame.publish();
    }
    EXPECT_TRUE(eventually([&] { return screen.last_seen() == 40; }));
}

TEST_P(Textures, WhereMappingFailsTheSameCodeGetsABuffer) {
    NEEDS_RIG();
    auto bridge = make_bridge();
    rig::fail_every_call("cuExternalMemoryGetMappedMipmappedArray");
    auto texture = bridge.texture<Rgba>("t", {8, 8});
    const Words expected = publish_levels(bridge, texture, 1, false);
    EXPECT_EQ(Screen(bridge, {texture}).show(1).items[0].words, expected);
}

TEST_P(Textures, BadRequestsAreRefused) {
    auto bridge = make_bridge();
    EXPECT_REFUSED(bridge.texture<Rgba>("t", {8}), "texture \"t\": the shape is {8}");
    EXPECT_REFUSED(bridge.texture<Rgba>("t", {8, 1 << 20}), "each from 1 to");
    EXPECT_REFUSED(bridge.texture<Rgba>("t", {8, 8}, 5), "has at most 4");
    EXPECT_REFUSED((bridge.texture<std::array<float, 3>>("t", {8, 8})), "a texel is 3 x f32");
    EXPECT_REFUSED(bridge.texture<double>("t", {8, 8}), "1 x f64");
    auto texture = bridge.texture<Rgba>("t", {8, 8}, 2);
    auto frame = bridge.begin_frame();
    EXPECT_REFUSED(frame.write(texture, 2), "no level 2");
    EXPECT_REFUSED(frame.resize(texture, {4, 4}), "resize() is for arrays");
    frame.write(texture, 0);
    EXPECT_REFUSED(frame.publish(), "has not written level 1");
    frame.write(texture, 1);
    EXPECT_EQ(frame.publish(), 1U);
}

} // namespace
} // namespace support
