// A view that is sliced or reordered must be drawn as a packed copy of its elements is.
#include "support/pictures.hpp"

#include <numeric>

namespace support {
namespace {

using transom::Shape;
using transom::View;

class Slices : public PictureTest {
protected:
    /// `at` takes an index along each of three axes.
    template <class T, class At>
    transom::Array<T> packed(const Shape& shape, At at) {
        std::vector<T> values;
        for (std::size_t index = 0; index < shape.size(); ++index) {
            const std::size_t row = index / shape[shape.rank() - 1];
            const std::size_t rows = shape[shape.rank() - 2];
            values.push_back(
                static_cast<T>(at(row / rows, row % rows, index % shape[shape.rank() - 1])));
        }
        return array_of(shape, values);
    }

    template <class Layer>
    Pixels show(const Layer& layer) {
        const transom::Layer added = viewer.add(layer);
        viewer.set_camera({.position = {{2, 3, 4}}, .target = {{0, 0, 0}}});
        Pixels pixels = pixels_of(viewer.capture());
        EXPECT_EQ(added.error(), "");
        added.remove();
        return pixels;
    }

    static std::size_t noise(std::size_t slab, std::size_t row, std::size_t column) {
        return (slab * 7919 + row * row * 31 + column * (column + row) * 17) % 251;
    }

    transom::Viewer viewer{bridge, headless(24, 20)};
};

TEST_F(Slices, FollowPythonsRules) {
    const auto array = bridge.array<float>("u", {5, 10, 3});
    EXPECT_EQ(array.slice({-1, {2, -2}}).shape(), Shape(6, 3));
    EXPECT_EQ(array.slice({{-99, 99}, {{}, {}, 3}, {{}, {}, -2}}).shape(), Shape(5, 4, 2));
    EXPECT_EQ(array.slice({{3, 0, -1}, {9, {}, PTRDIFF_MIN}}).shape(), Shape(3, 1, 3));
    EXPECT_EQ(array.slice({0, 0, 0}).shape(), Shape(1));
    EXPECT_EQ(array.interior(2).shape(), Shape(1, 6, 3));
    EXPECT_EQ(array.interior(0).transposed().shape(), Shape(3, 10, 5));
    EXPECT_EQ(array.transposed({1, 2, 0}).slice({{1, {}}}).shape(), Shape(9, 3, 5));
    EXPECT_EQ(components(array.transposed(), 0).interior(1).transposed().shape(), Shape(3, 3, 8));

    EXPECT_REFUSED(std::ignore = array.slice({5}), "axis 0 has no index 5");
    EXPECT_REFUSED(std::ignore = array.slice({{}, {}, {}, {}}), "no 4 axes");
    EXPECT_REFUSED(std::ignore = array.slice({{}, {0, 4, 0}}), "step of 0");
    EXPECT_REFUSED(std::ignore = array.interior(3), "axis 0 leaves none");
    EXPECT_REFUSED(std::ignore = array.transposed({0, 1, 1}), "name each of 0, 1, 2 once");
    EXPECT_REFUSED(std::ignore = View(bridge.texture<float>("t", {8, 8})).interior(1),
                   "a texture is read whole");
}

TEST_F(Slices, GhostLayersAndColumnMajorOrder) {
    const auto cube = packed<float>({8, 9, 12}, noise);
    const auto inner =
        packed<float>({4, 5, 8}, [](auto z, auto y, auto x) { return noise(z + 2, y + 2, x + 2); });
    const auto turned =
        packed<float>({12, 9, 8}, [](auto z, auto y, auto x) { return noise(x, y, z); });
    const auto flipped =
        packed<float>({8, 9, 12}, [](auto z, auto y, auto x) { return noise(z, 8 - y, x); });
    const Pixels expected = show(transom::Volume{inner});
    ASSERT_NE(expected[10 * 24 + 12], background);
    EXPECT_EQ(show(transom::Volume{cube.interior(2)}), expected);
    EXPECT_EQ(show(transom::Volume{turned.transposed().interior(2)}), expected);
    EXPECT_EQ(show(transom::Volume{flipped.slice({{}, {{}, {}, -1}}).interior(2)}), expected);

    const auto bytes = packed<std::uint8_t>({8, 9, 12}, noise);
    const auto colors = packed<std::uint8_t>(
        {7, 9, 3}, [](auto z, auto y, auto x) { return noise(z + 1, y, x + 3); });
    EXPECT_EQ(show(transom::Image{bytes.slice({{1, {}}, {}, {3, 6}})}),
              show(transom::Image{colors}));
    const auto sparse =
        packed<float>({4, 4}, [](auto, auto y, auto x) { return noise(6 - 2 * y, 4, 3 * x); });
    EXPECT_EQ(show(transom::Image{cube.slice({{6, {}, -2}, 4, {{}, {}, 3}})}),
              show(transom::Image{sparse}));
}

TEST_F(Slices, ComponentsMayBePlanesOfOneArray) {
    const auto state = packed<double>({4, 7, 8}, noise);
    const auto wind = packed<double>(
        {5, 6, 2}, [](auto y, auto x, auto which) { return noise(3 - 2 * which, y + 1, x + 1); });
    EXPECT_EQ(show(transom::Image{
                  components(state.slice({3}), state.slice({1})).interior(1).magnitude()}),
              show(transom::Image{wind.magnitude()}));
}

TEST_F(Slices, FollowCountsAndResizes) {
    const auto array = packed<float>({6, 8}, [](auto, auto y, auto x) { return 10 * y + x; });
    const transom::Layer layer = viewer.add(transom::Image{array.interior(1)});
    const transom::Layer turned = viewer.add(transom::Image{array.transposed()});
    const auto greatest_after = [&](const auto& change) {
        auto frame = bridge.begin_frame();
        change(frame);
        frame.publish();
        std::ignore = viewer.capture();
        return layer.stats().max;
    };
    for (const auto& [count, greatest] : {std::pair(48, 46), {28, 33}, {25, 26}, {10, 11}}) {
        EXPECT_EQ(greatest_after([&, live = count](auto& frame) { frame.set_count(array, live); }),
                  greatest);
    }
    EXPECT_NE(turned.error().find("slice off the rest"), std::string::npos) << turned.error();
    std::vector<float> values(25);
    std::iota(values.begin(), values.end(), 0.0F);
    EXPECT_EQ(greatest_after([&](auto& frame) {
                  frame.resize(array, {5, 5});
                  frame.copy(array, values.data(), values.size());
              }),
              18);
    EXPECT_EQ(turned.error(), "");
    greatest_after([&](auto& frame) {
        frame.resize(array, {2, 5});
        frame.copy(array, values.data(), 10);
    });
    EXPECT_NE(layer.error().find("leaves none"), std::string::npos) << layer.error();
}

} // namespace
} // namespace support
