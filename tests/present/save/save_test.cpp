#include "support/folder.hpp"
#include "support/npy.hpp"
#include "support/pictures.hpp"

#include <numeric>

namespace support {
namespace {

using Counted = std::vector<std::uint32_t>;

Counted counting(std::size_t count) {
    Counted numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1);
    return numbers;
}

class Saving : public BridgeTest {
protected:
    Folder folder;
    transom::Bridge bridge = make_bridge();
    transom::Viewer viewer{bridge, headless(4, 4)};
};

TEST_P(Saving, TexturesStridedArraysAndUnwrittenOnesComeOutInOrder) {
    const Counted numbers = counting(13UL * 37);
    const auto texture = bridge.texture<Rgba>("texture", {13, 37});
    const auto turned = bridge.array<std::uint32_t>("turned", {37, 13});
    const auto part = bridge.array<std::uint32_t>("part", {5, 3});
    const auto unwritten = bridge.array<std::uint32_t>("unwritten", {2});
    auto frame = bridge.begin_frame();
    queue->copy_level(frame.write(texture, 0), reinterpret_cast<const Rgba*>(numbers.data()));
    frame.copy_strided(turned, numbers.data(), {4, 37L * 4});
    frame.copy(part, numbers.data(), 6);
    frame.publish();
    viewer.save(folder / "new/frame");

    const Npy texels(folder.read("new/frame/texture.npy"));
    EXPECT_EQ(texels.header, npy_header("'|u1'", "(13, 37, 4, )"));
    EXPECT_EQ(texels.values(), numbers);
    const Counted columns = Npy(folder.read("new/frame/turned.npy")).values();
    ASSERT_EQ(columns.size(), numbers.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
        ASSERT_EQ(columns[index], numbers[index % 13 * 37 + index / 13]);
    }
    const Npy live(folder.read("new/frame/part.npy"));
    EXPECT_EQ(live.header, npy_header("'<u4'", "(2, 3, )"));
    EXPECT_EQ(live.values(), counting(6));
    EXPECT_EQ(Npy(folder.read("new/frame/unwritten.npy")).values(), Counted(2));
}

TEST_P(Saving, AllArraysAreOfOneFrameWhileAnotherThreadPublishes) {
    const auto first = bridge.array<std::uint32_t>("first", {50000});
    const auto second = bridge.array<std::uint32_t>("second", {50000});
    std::atomic<bool> goes_on = true;
    auto producer = std::async(std::launch::async, [&] {
        for (std::uint32_t number = 1; goes_on; ++number) {
            auto frame = bridge.begin_frame();
            queue->fill(frame.write(first), number, 50000);
            queue->fill(frame.write(second), number, 50000);
            frame.publish();
        }
    });
    for (int round = 0; round < 5; ++round) {
        const std::uint64_t before = bridge.stats().frames_published;
        EXPECT_TRUE(eventually([&] { return bridge.stats().frames_published > before; }));
        EXPECT_NO_THROW(viewer.save(folder / ""));
        const Counted values = Npy(folder.read("first.npy")).values();
        EXPECT_GT(values.at(0), before);
        EXPECT_TRUE(values == Counted(50000, values[0]));
        EXPECT_TRUE(Npy(folder.read("second.npy")).values() == values);
    }
    goes_on = false;
    producer.get();
    EXPECT_TRUE(is_lockstep() || bridge.stats().display_wait_seconds == 0);
}

TEST_P(Saving, AFrameThatIsBeingOverwrittenIsRefused) {
    const auto array = bridge.array<std::uint32_t>("a", {4});
    publish(bridge, array, 1);
    auto frame = bridge.begin_frame();
    queue->fill(frame.write(array), 2, 4);
    if (is_lockstep()) {
        EXPECT_REFUSED(viewer.save(folder / "out"), "publish it first");
        EXPECT_TRUE(std::filesystem::is_empty(folder / ""));
    } else {
        viewer.save(folder / "out");
        EXPECT_EQ(Npy(folder.read("out/a.npy")).values(), Counted(4, 1));
    }
}

FOR_ALL_CONFIGS(Saving);

struct alignas(16) Padded {
    float x, y, z;
};
struct Body {
    bool is_alive;
    Padded place;
    double masses[2];
    std::int16_t left_out;
    std::int16_t charge;
};
TRANSOM_STRUCT(Body, charge, is_alive, place, masses)
struct Undescribed {
    double one;
    int other;
};

class SavedTypes : public PictureTest {};

TEST_F(SavedTypes, StructsKeepTheirFieldsAndVectorsLoseTheirPadding) {
    const Folder folder;
    const auto bodies = array_of<Body>({1}, {{true, {1, 2, 3}, {4, 5}, 6, -7}});
    const auto places = array_of<Padded>({2}, {{1, 2, 3}, {4, 5, 6}});
    const auto others = array_of<Undescribed>({1}, {{1, 2}});
    transom::Viewer(bridge, headless(4, 4)).save(folder / "");

    const Npy body(folder.read("data.npy"));
    EXPECT_EQ(body.header,
              npy_header("[('is_alive', '|b1'), ('', '|V15'), ('place', '<f4', (3, )), "
                         "('', '|V4'), ('masses', '<f8', (2, )), ('', '|V2'), "
                         "('charge', '<i2'), ('', '|V12'), ]",
                         "(1, )"));
    EXPECT_EQ(body.values<Body>().at(0).charge, -7);
    const Npy vectors(folder.read("data-2.npy"));
    EXPECT_EQ(vectors.header, npy_header("'<f4'", "(2, 3, )"));
    EXPECT_EQ(vectors.values<float>(), (std::vector<float>{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(Npy(folder.read("data-3.npy")).header, npy_header("'|V16'", "(1, )"));
}

} // namespace
} // namespace support
