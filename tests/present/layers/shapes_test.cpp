// Which axis holds the vectors, what a resize or a count may change, and other libraries' types.
#include "support/worlds.hpp"

#include <complex>

namespace support {
namespace {

using transom::Arrows;
using transom::Image;
using transom::Lines;
using transom::Mesh;
using transom::Points;
using transom::Scalar;

/// What `element_of` sees of Eigen::Matrix: private numbers, and an overloaded function `x`.
template <class Number, int rows, int columns = 1>
class Matrix {
public:
    using Scalar = Number;
    using PlainObject = Matrix;
    // NOLINTNEXTLINE(readability-identifier-naming,performance-enum-size): as Eigen has them
    enum { SizeAtCompileTime = rows * columns, IsVectorAtCompileTime = rows == 1 || columns == 1 };

    Matrix(std::initializer_list<Number> numbers) { std::ranges::copy(numbers, numbers_); }
    Number& x() { return numbers_[0]; }
    [[nodiscard]] const Number& x() const { return numbers_[0]; }

private:
    Number numbers_[SizeAtCompileTime] = {};
};

static_assert(transom::element_of<Matrix<double, 3>>().components == 3);
static_assert(transom::element_of<Matrix<double, 3>>().scalar == Scalar::f64);
static_assert(transom::element_of<Matrix<float, 2, 2>>().scalar == Scalar::none);
static_assert(transom::element_of<Matrix<float, 6>>().scalar == Scalar::none);
static_assert(transom::element_of<std::complex<float>>().components == 2);
static_assert(transom::element_of<std::complex<long double>>().components == 0);

class Shapes : public WorldTest {
protected:
    /// `count` places in a zigzag, as `{count, 3}` or as `{3, count}`.
    static std::vector<float> zigzag(std::size_t count, bool is_first) {
        std::vector<float> numbers(3 * count);
        for (std::size_t at = 0; at < count; ++at) {
            const vec3 place(3 + 4 * at, 4 + 20 * (at % 2) + at, 0);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                numbers[is_first ? axis * count + at : 3 * at + axis] =
                    place[static_cast<int>(axis)];
            }
        }
        return numbers;
    }

    static Points dots(transom::View positions, transom::Paint color = {1, 0, 0}) {
        return {.positions = std::move(positions), .color = std::move(color), .pixels = 3};
    }

    /// The layer's error, once a frame has made that change.
    template <class Options, class Change>
    std::string error_after(const Options& options, Change change) {
        Viewer viewer = plane();
        const transom::Layer layer = viewer.add(options);
        auto frame = bridge.begin_frame();
        change(frame);
        frame.publish();
        std::ignore = viewer.capture();
        return layer.error();
    }
};

#define EXPECT_SAYS(text, words)                                                                   \
    do {                                                                                           \
        const std::string said = text;                                                             \
        EXPECT_NE(said.find(words), std::string::npos) << said;                                    \
    } while (false)

TEST_F(Shapes, ComponentsOnTheFirstAxisStayThereAsTheArrayGrows) {
    const auto planes = bridge.array<float>("planes", {3, 3});
    const auto rows = bridge.array<float>("rows", {3, 3});
    Viewer by_planes = plane();
    Viewer by_rows = plane();
    by_planes.add(dots(components(planes, 0)));
    by_rows.add(dots(components(rows, -1)));
    for (std::size_t count = 1; count <= 6; ++count) {
        auto frame = bridge.begin_frame();
        frame.resize(planes, {3, count});
        frame.resize(rows, {count, 3});
        const auto first = zigzag(count, true);
        const auto last = zigzag(count, false);
        frame.copy(planes, first.data(), first.size());
        frame.copy(rows, last.data(), last.size());
        frame.publish();
        const Pixels pixels = pixels_of(by_planes.capture());
        EXPECT_GT(covered(pixels), 3 * count);
        EXPECT_EQ(pixels, pixels_of(by_rows.capture())) << count;
    }
}

TEST_F(Shapes, ColoursIndicesArrowsAndMagnitudesTakeTheFirstAxisToo) {
    const auto first = components(array_of({3, 4}, zigzag(4, true)), 0);
    const auto last = array_of({4, 3}, zigzag(4, false));
    const Mesh mesh = {last, array_of<int>({2, 3}, {0, 1, 2, 1, 2, 3}), last.magnitude()};
    EXPECT_GT(covered(shown_in(plane(), mesh)), 50);
    EXPECT_EQ(
        shown_in(plane(), Mesh{first, components(array_of<int>({3, 2}, {0, 1, 1, 2, 2, 3}), 0),
                               first.magnitude()}),
        shown_in(plane(), mesh));
    EXPECT_EQ(shown_in(plane(), Arrows{first, first}), shown_in(plane(), Arrows{last, last}));
    const auto bytes = array_of<std::uint8_t>({3, 1, 2}, {255, 0, 0, 255, 0, 0});
    EXPECT_EQ(draw(Image{components(bytes, 0)}, 2, 1), (Pixels{red, green}));
}

TEST_F(Shapes, AnAxisThatHoldsNoVectorsIsRefused) {
    const auto poses = bridge.array<float>("poses", {3, 7});
    EXPECT_REFUSED(components(poses, -1), "axis -1 has 7");
    EXPECT_REFUSED(components(poses, 2), "give 0 for the first or -1");
    EXPECT_REFUSED(components(bridge.array<float>("a", {3}), 0), "an axis besides");
    EXPECT_REFUSED(components(bridge.array<vec3>("a", {3, 3}), 0), "only an array of scalars");
    EXPECT_REFUSED(components(components(poses, 0), poses), "one scalar");
    Viewer viewer = plane();
    for (const int count : {1, 2, 3, 4, 5}) {
        EXPECT_REFUSED(viewer.add(dots(bridge.array<float>("a", {count, 7}))),
                       "pass components(array, 0)");
    }
    EXPECT_REFUSED(viewer.add(dots(bridge.array<float>("a", {30}))),
                   "flat buffer the shape {n, 3}");
    EXPECT_REFUSED(viewer.add(transom::Shader{.fragment = "void main() {}",
                                              .arrays = {{0, components(poses, 0)}}}),
                   "as it lies in memory");
}

TEST_F(Shapes, ACountOfVectorsOnAnArrayOfScalarsIsAnError) {
    const auto rows = array_of({6, 3}, zigzag(6, false));
    const auto planes = array_of({3, 6}, zigzag(6, true));
    const auto heat = bridge.array<float>("heat", {6});
    const auto count = [](const transom::AnyArray& array, std::size_t live) {
        return [=](transom::Frame& frame) { frame.set_count(array, live); };
    };
    EXPECT_SAYS(error_after(dots(rows), count(rows, 4)), "for 4 vectors give 12");
    EXPECT_EQ(error_after(dots(rows), count(rows, 3)), "");
    // The positions keep that count of 3.
    EXPECT_SAYS(error_after(dots(rows, heat), count(heat, 3)), "for 3 vectors give 9");
    EXPECT_EQ(error_after(dots(rows, heat), count(rows, 9)), "");
    EXPECT_SAYS(error_after(dots(components(planes, 0)), count(planes, 4)), "give 12 + n");
    EXPECT_EQ(error_after(dots(components(planes, 0)), count(planes, 16)), "");
    EXPECT_EQ(error_after(dots(components(planes, 0)), count(planes, 0)), "");
}

TEST_F(Shapes, AResizeCannotChangeHowAnArrayIsRead) {
    const auto resize = [](const transom::AnyArray& array, const transom::Shape& shape) {
        return [=](transom::Frame& frame) { frame.resize(array, shape); };
    };
    const auto places = bridge.array<float>("places", {6, 3});
    const auto triangles = bridge.array<int>("triangles", {2, 3});
    const auto flat = bridge.array<int>("flat", {6});
    const auto heat = bridge.array<float>("heat", {6});
    EXPECT_EQ(error_after(Mesh{places, triangles}, resize(triangles, {5, 3})), "");
    EXPECT_SAYS(error_after(Mesh{places, triangles}, resize(triangles, {3, 4})), "must stay");
    EXPECT_SAYS(error_after(Lines{places, {}, flat}, resize(flat, {2, 3})), "must stay");
    EXPECT_SAYS(error_after(dots(places, heat), resize(heat, {6, 3})), "gained an axis");
    EXPECT_SAYS(error_after(Mesh{places}, resize(places, {4, 6, 3})), "from the start");
}

TEST_F(Shapes, AGridIsNoListOfTrianglesAndAnImageHasNoPlaceIn3d) {
    Viewer viewer = plane();
    EXPECT_REFUSED(viewer.add(Mesh{bridge.array<float>("a", {2, 6, 6, 3})}), "or be a sheet");
    EXPECT_REFUSED(viewer.add(Mesh{bridge.array<vec3>("a", {1, 6})}), "at least two along each");
    viewer.add(Mesh{bridge.array<float>("a", {5, 3, 3})});
    viewer.add(Mesh{bridge.array<float>("a", {6, 6, 3}), bridge.array<int>("i", {50, 3})});
    const auto pixels = bridge.array<float>("pixels", {2, 2});
    EXPECT_REFUSED(viewer.add(Image{.pixels = pixels, .box = {{{0, 0, 2}, {1, 1, 2}}}}),
                   "from 2 to 2 along z");
    viewer.add(Image{.pixels = pixels, .box = {{{0, 0}, {1, 1}}}});
}

TEST_F(Shapes, EigensVectorsAndComplexNumbersAreVectors) {
    const Pixels expected = shown_in(plane(), dots(list<vec2>({{4, 9}, {20, 13}})));
    EXPECT_GT(covered(expected), 6);
    EXPECT_EQ(shown_in(plane(), dots(list<Matrix<double, 2>>({{4, 9}, {20, 13}}))), expected);
    EXPECT_EQ(shown_in(plane(), dots(list<std::complex<double>>({{4, 9}, {20, 13}}))), expected);
    const auto waves = array_of<std::complex<float>>({1, 2}, {{30, 40}, {0, -255}});
    EXPECT_EQ(draw(Image{waves.magnitude(), transom::Colormap::grey, {0, 255}}, 2, 1),
              (Pixels{grey(50), grey(255)}));
    EXPECT_REFUSED(draw(Image{waves}, 2, 1), "take the magnitude()");
}

} // namespace
} // namespace support
