// Transforms, poses and coordinates that the device has: their forms, and what is said of bad ones.
#include "support/pictures.hpp"

#include <glm/mat4x4.hpp>

namespace support {
namespace {

using transom::Mesh;
using transom::Viewer;

struct Body {
    float mass;
    glm::mat4 pose;
};
TRANSOM_STRUCT(Body, mass, pose)

class Placements : public PictureTest {
protected:
    template <class Layer>
    Pixels show(const Layer& layer) {
        const transom::Layer added = viewer.add(layer);
        viewer.set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}});
        Pixels pixels = pixels_of(viewer.capture());
        error = added.error();
        added.remove();
        return pixels;
    }

    [[nodiscard]] testing::AssertionResult has_said(std::string_view words) const {
        return error.find(words) != std::string::npos ? testing::AssertionSuccess()
                                                      : testing::AssertionFailure() << error;
    }

    Viewer viewer{bridge, headless(24, 20)};
    transom::Array<float> corners = array_of<float>({3, 3}, {0, 0, 0, 1.3F, 0, 0, 0, 0.7F, 0});
    std::string error;
};

TEST_F(Placements, EveryFormOfAPoseIsTheSameAsATransformAndAsAnInstance) {
    // A quarter turn about z, and then a shift.
    const Pixels expected =
        show(Mesh{array_of<float>({3, 3}, {1, -1, 0, 1, 0.3F, 0, 0.3F, -1, 0})});
    ASSERT_GT(std::ranges::count(expected, background), 0);
    ASSERT_LT(std::ranges::count(expected, background), std::ssize(expected) - 5);
    const std::vector<double> rows = {0, -1, 0, 1, 1, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 1};
    const glm::mat4 columns = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, -1, 0, 1};
    using Row = std::array<float, 4>;
    const std::array<Row, 3> three = {{{0, -1, 0, 1}, {1, 0, 0, -1}, {0, 0, 1, 0}}};
    const std::vector<transom::View> forms = {
        array_of<double>({1, 4, 4}, rows),
        array_of<double>({1, 4, 4}, rows).slice({{}, {0, 3}}),
        array_of<float>({1, 4, 4}, {&columns[0][0], &columns[0][0] + 16}).transposed({0, 2, 1}),
        array_of<glm::mat4>({1}, {columns}),
        array_of<Body>({1}, {{5, columns}}).member(&Body::pose),
        array_of<std::array<Row, 3>>({1}, {three}),
        array_of<Row>({1, 3}, {three.begin(), three.end()}),
        array_of<std::array<float, 7>>({1}, {{1, -1, 0, 0, 0, 3, 3}})};
    for (std::size_t form = 0; form < forms.size(); ++form) {
        EXPECT_EQ(show(Mesh{.positions = corners, .transform = forms[form]}), expected)
            << form << error;
        EXPECT_EQ(show(Mesh{.positions = corners, .instances = {forms[form]}}), expected)
            << form << error;
    }
    const transom::Transform::Matrix fixed = {
        {{0, -1, 0, 1}, {1, 0, 0, -1}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    EXPECT_EQ(show(Mesh{.positions = corners, .transform = fixed}), expected);
}

TEST_F(Placements, BadNumbersAreTheLayersError) {
    const Pixels nothing(std::size_t{24} * 20, background);
    const auto by_columns =
        array_of<float>({4, 4}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1});
    EXPECT_EQ(show(Mesh{.positions = corners, .transform = by_columns}), nothing);
    EXPECT_TRUE(has_said("may need transposing"));
    show(Mesh{.positions = corners, .transform = array_of<float>({7}, {0, NAN, 0, 0, 0, 0, 1})});
    EXPECT_TRUE(has_said("all must be finite"));
    EXPECT_EQ(
        show(Mesh{.positions = corners, .transform = bridge.array<float>("unwritten", {4, 4})}),
        nothing);
    EXPECT_EQ(error, "");

    const auto values = array_of<float>({2, 3}, {1, 2, 3, 4, 5, 6});
    EXPECT_EQ(
        show(transom::Image{.pixels = values, .coordinates = {array_of<int>({4}, {0, 2, 2, 5})}}),
        nothing);
    EXPECT_TRUE(has_said("`coordinates[0]` is not monotonic: it goes from 2 to 2 at index 2"));
    show(transom::Image{.pixels = values, .coordinates = {{}, bridge.array<float>("y", {2})}});
    EXPECT_TRUE(has_said("`coordinates[1]` has no numbers yet"));
}

TEST_F(Placements, BadOptionsAreRefused) {
    const auto values = bridge.array<float>("u", {5, 6});
    const auto five = bridge.array<float>("x", {5});
    EXPECT_REFUSED(viewer.add(transom::Image{.pixels = values, .coordinates = {five}}),
                   "give 6 for values on nodes, or 7 for the edges of cells");
    EXPECT_REFUSED(viewer.add(transom::Surface{.height = values,
                                               .coordinates = {{}, five},
                                               .values_on = transom::Location::cells}),
                   "give 6 for the edges");
    EXPECT_REFUSED(viewer.add(transom::Image{.pixels = values, .contours = 65}), "from 0 to 64");
    EXPECT_REFUSED(viewer.add(transom::Image{.pixels = values,
                                             .positions = bridge.array<float>("xy", {7, 6, 2})}),
                   "the 6 rows and 5 columns of the grid's cells");
    EXPECT_REFUSED(viewer.add(Mesh{.positions = corners, .transform = five}), "one matrix");
    EXPECT_REFUSED(
        viewer.add(Mesh{.positions = corners, .instances = {bridge.array<float>("m", {9, 3, 3})}}),
        "must be matrices");
    EXPECT_REFUSED(viewer.add(Mesh{.positions = corners, .clip = transom::Plane{}}),
                   "the normal not zero");
    const auto nodes = bridge.array<float>("nodes", {5, 3});
    EXPECT_REFUSED(viewer.add(transom::Cells{nodes, bridge.array<int>("cells", {5, 4}), five}),
                   "could be for the 5 nodes or the 5 cells; set color_on");
    EXPECT_REFUSED(viewer.add(transom::Cells{nodes, bridge.array<int>("cells", {16})}),
                   "{n, 8} for hexahedra");
}

class MovingLayers : public BridgeTest {};
FOR_ALL_CONFIGS(MovingLayers);

// Each frame moves the data one way and its transform the other, so any mixture of two is off the
// picture.
TEST_P(MovingLayers, ATransformIsOfTheFrameThatIsDrawn) {
    transom::Bridge bridge = make_bridge();
    const auto point = bridge.array<float>("point", {1, 3});
    const auto pose = bridge.array<float>("pose", {7});
    Viewer viewer(bridge, headless(3, 3));
    viewer.add(
        transom::Points{.positions = point, .color = {1, 1, 1}, .pixels = 1, .transform = pose});
    viewer.set_camera({.position = {{0, 0, 4}}, .target = {{0, 0, 0}}});
    std::vector<std::array<float, 10>> steps(24);
    for (std::size_t step = 0; step < steps.size(); ++step) {
        const auto x = static_cast<float>(100 * (step + 1));
        steps[step] = {x, 0, 0, -x, 0, 0, 0, 0, 0, 1};
        auto frame = bridge.begin_frame();
        frame.copy(point, steps[step].data(), 3);
        queue->pause(1ms);
        frame.copy(pose, steps[step].data() + 3, 7);
        frame.publish();
        if (step % 3 == 2) {
            ASSERT_EQ(pixels_of(viewer.capture())[4], grey(255)) << step;
        }
    }
    queue->synchronize();
}

} // namespace
} // namespace support
