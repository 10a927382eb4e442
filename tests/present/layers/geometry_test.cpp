// Lines, meshes and arrows.
#include "support/worlds.hpp"

#include <cmath>

namespace support {
namespace {

using transom::Arrows;
using transom::Lines;
using transom::Mesh;

class Geometry : public WorldTest {
protected:
    static bool is_near(vec2 pixel, vec2 from, vec2 to, float reach) {
        const float along =
            glm::clamp(dot(pixel - from, to - from) / dot(to - from, to - from), 0.0F, 1.0F);
        return distance(pixel, mix(from, to, along)) < reach;
    }

    /// The pixels within a width of 4 of those segments are red.
    static Pixels strokes(const std::vector<vec2>& at,
                          const std::vector<std::pair<int, int>>& segments) {
        return expected([&](vec2 pixel) {
            return std::ranges::any_of(segments,
                                       [&](auto ends) {
                                           return is_near(pixel, at[ends.first], at[ends.second],
                                                          2);
                                       })
                       ? red
                       : background;
        });
    }
};

TEST_F(Geometry, LinesJoinTheirPositionsAsOneAsRowsAsPairsOrByIndex) {
    const std::vector<vec2> at = {{4, 4}, {27, 4}, {27, 27}, {4, 27}};
    const auto lines = [](transom::View positions) {
        return Lines{.positions = std::move(positions), .color = {1, 0, 0}, .width = 4};
    };
    EXPECT_EQ(shown_in(plane(), lines(list(at))), strokes(at, {{0, 1}, {1, 2}, {2, 3}}));
    EXPECT_EQ(shown_in(plane(), lines(array_of({2, 2}, at))), strokes(at, {{0, 1}, {2, 3}}));
    EXPECT_EQ(shown_in(plane(), lines(array_of<vec2>({4}, {at[0], at[1]}))), strokes(at, {{0, 1}}));
    Lines chosen = lines(list(at));
    chosen.pairs = true;
    EXPECT_EQ(shown_in(plane(), chosen), strokes(at, {{0, 1}, {2, 3}}));
    chosen.indices = array_of<std::int64_t>({4, 2}, {3, 0, 1, 4, -1, 2, 1LL << 32U, 1});
    EXPECT_EQ(shown_in(plane(), chosen), strokes(at, {{3, 0}}));
    EXPECT_EQ(shown_in(plane(), lines(list<vec2>({at[0], at[1], {NAN, 0}, at[3]}))),
              strokes(at, {{0, 1}}));
}

TEST_F(Geometry, ALineThatPassesTheCameraIsCutAtTheNearPlane) {
    const Pixels pixels = shown_in(
        space(), Lines{.positions = list<vec3>({{0, -1, 0}, {0, -1, 9}}), .color = {1, 0, 0}});
    EXPECT_EQ((Pixels{at(pixels, 16, 10), at(pixels, 16, 21), at(pixels, 16, 31)}),
              (Pixels{background, red, red}));
}

TEST_F(Geometry, AMeshCoversItsTrianglesAndDropsBadOnes) {
    const auto corners = list<vec2>({{2, 2}, {30.3F, 2}, {2, 30.3F}, {NAN, 30}, {31, 31}});
    const Pixels half = expected([](vec2 pixel) {
        return std::min(pixel.x, pixel.y) > 2 && pixel.x + pixel.y < 32.3F ? red : background;
    });
    const auto mesh = [&](transom::View indices) {
        return Mesh{corners, std::move(indices), {1, 0, 0}};
    };
    EXPECT_EQ(
        shown_in(plane(), mesh(list<glm::ivec3>({{0, 1, 2}, {1, 2, 3}, {1, 2, 5}, {4, 1, -1}}))),
        half);
    EXPECT_EQ(shown_in(plane(), mesh(array_of<std::uint16_t>({6}, {2, 1, 0, 4}))), half);

    Mesh wires = mesh(list<std::uint8_t>({0, 1, 2}));
    wires.wireframe = transom::Wireframe::only;
    const Pixels outline = shown_in(plane(), wires);
    EXPECT_EQ((Pixels{at(outline, 10, 2), at(outline, 10, 10)}), (Pixels{red, background}));
    wires.wireframe = transom::Wireframe::over;
    const Pixels over = shown_in(plane(), wires);
    EXPECT_LT(at(over, 10, 2)[0], 200);
    EXPECT_EQ(at(over, 10, 10), red);
}

TEST_F(Geometry, NormalsAreBlendedOnTheGpuAndFollowTheMeshAsItDeforms) {
    // A roof whose ridge runs up the picture's middle.
    const auto roof = [](float slope) {
        return std::vector<vec3>{{-3, -3, -3 * slope}, {-3, 3, -3 * slope}, {0, -3, 0}, {0, 3, 0},
                                 {3, -3, -3 * slope},  {3, 3, -3 * slope}};
    };
    const auto shade = [](vec3 normal) {
        return 255 * (0.3 + 0.7 * dot(normalize(normal), normalize(vec3(-0.3F, 0.6F, 1))));
    };
    const auto places = list(roof(0.4F));
    Mesh mesh = {places, list<glm::uvec3>({{0, 2, 1}, {2, 3, 1}, {2, 4, 3}, {4, 5, 3}}), {1, 0, 0}};
    Viewer viewer = space();
    const transom::Layer layer = viewer.add(mesh);
    // Red less green leaves out the highlight.
    const auto lit_at = [&](int x) {
        const Rgba pixel = at(pixels_of(viewer.capture()), x, 16);
        return pixel[0] - pixel[1];
    };
    // Its sides meet at 44 degrees, which is a crease by default.
    EXPECT_NEAR(lit_at(16), shade({0.4F, 0, 1}), 2);
    mesh.crease_angle = 60;
    layer.set(mesh);
    EXPECT_NEAR(lit_at(16), shade({0.02F, 0, 1}), 3);
    mesh.smooth = false;
    layer.set(mesh);
    EXPECT_NEAR(lit_at(16), shade({0.4F, 0, 1}), 2);
    mesh.smooth = true;
    layer.set(mesh);
    EXPECT_LT(lit_at(22), shade({0.2F, 0, 1}));
    const std::vector<vec3> flat = roof(0);
    auto frame = bridge.begin_frame();
    frame.copy(places, flat.data(), flat.size());
    frame.publish();
    EXPECT_NEAR(lit_at(22), shade({0, 0, 1}), 2);
}

TEST_F(Geometry, AnArrowRunsFromItsPositionAlongItsVectorToAHead) {
    const Pixels pixels = shown_in(plane(), Arrows{.vectors = list<vec2>({{0, 12}, {NAN, 1}}),
                                                   .positions = list<vec2>({{16, 4}, {5, 5}}),
                                                   .color = {1, 0, 0},
                                                   .scale = 2,
                                                   .spacing = 0});
    const auto width_at = [&](int y) {
        return std::count(&pixels[std::size_t{side} * y], &pixels[std::size_t{side} * (y + 1)],
                          red);
    };
    EXPECT_EQ((std::vector{width_at(3), width_at(4), width_at(18), width_at(19), width_at(24),
                           width_at(28)}),
              (std::vector<std::ptrdiff_t>{0, 2, 2, 8, 2, 0}));
    EXPECT_EQ(at(pixels, 5, 5), background);
}

TEST_F(Geometry, AGridOfArrowsIsThinnedAndTheLongestReachesItsNeighbour) {
    std::vector<vec2> field(std::size_t{side} * side, {0, 1e-20F});
    std::fill_n(field.begin(), field.size() / 2, vec2(0));
    const Pixels pixels = shown_in(
        plane(),
        Arrows{.vectors = array_of({side, side}, field), .color = {1, 0, 0}, .spacing = 15.5F});
    // Cells 7 and 23 of each axis have one, which is 14.4 long, and those of the top row are zero.
    EXPECT_EQ((Pixels{at(pixels, 7, 17), at(pixels, 23, 28), at(pixels, 15, 23), at(pixels, 7, 15),
                      at(pixels, 7, 31)}),
              (Pixels{red, red, background, background, background}));
    EXPECT_EQ(std::count(pixels.begin(), pixels.begin() + pixels.size() / 2, red), 0);
}

TEST_F(Geometry, ArrowsOnALatticeAreThinnedEvenly) {
    std::vector<vec2> places(std::size_t{side} * side);
    for (int index = 0; index < side * side; ++index) {
        places[index] = vec2(index % side, index / side);
    }
    // One in 32 is drawn, and every 32nd would be the left column.
    const Pixels pixels =
        shown_in(plane(), Arrows{.vectors = list(std::vector(places.size(), vec2(0, 3))),
                                 .positions = list(places),
                                 .color = {1, 0, 0},
                                 .scale = 1,
                                 .spacing = 5.65F});
    std::array<int, 4> in_quarter = {};
    for (int index = 0; index < side * side; ++index) {
        in_quarter[index % side / 8] += pixels[index] == red ? 1 : 0;
    }
    EXPECT_GT(std::ranges::min(in_quarter), 3);
}

TEST_F(Geometry, ArrowsInSpaceHaveTheirMagnitudesColour) {
    const Pixels pixels =
        shown_in(space(), Arrows{.vectors = array_of<glm::vec4>({1, 1, 1}, {{4, 0, 3, 99}}),
                                 .colormap = transom::Colormap::grey,
                                 .range = {0, 25},
                                 .scale = 0.5F});
    EXPECT_GT(std::ranges::count(pixels, grey(51)), 8);
    EXPECT_EQ(std::ranges::count(pixels, grey(51)), covered(pixels));
    EXPECT_EQ(at(pixels, 16, 10), background);
}

TEST_F(Geometry, WhatCannotBeDrawnIsRefused) {
    Viewer viewer = plane();
    const auto places = bridge.array<vec3>("places", {5});
    EXPECT_REFUSED(viewer.add(Mesh{places}), "three positions for each triangle");
    EXPECT_REFUSED(viewer.add(Mesh{places, places}), "must be integers, 3 for each");
    EXPECT_REFUSED(viewer.add(Mesh{places, bridge.array<int>("fives", {3, 5})}),
                   "{3, 5} of 1 x i32 (`indices`)");
    EXPECT_REFUSED(viewer.add(Lines{.positions = places, .indices = bridge.array<int>("i", {3})}),
                   "2 for each");
    EXPECT_REFUSED(viewer.add(Lines{.positions = places, .width = 0}), "width is 0");
    EXPECT_REFUSED(viewer.add(Arrows{places}), "without positions it must be {rows, columns}");
    EXPECT_REFUSED(viewer.add(Arrows{bridge.array<float>("a", {8, 8})}), "must be vectors");
    EXPECT_REFUSED(viewer.add(Arrows{places, bridge.array<vec3>("b", {4})}),
                   "each of the 5 vectors");
    EXPECT_REFUSED(viewer.add(transom::Volume{bridge.array<float>("a", {8, 8})}),
                   "{slabs, rows, columns}");
    EXPECT_REFUSED(
        viewer.add(transom::Volume{.values = bridge.array<float>("a", {8, 8, 8}), .opacity = {2}}),
        "opacity");
}

} // namespace
} // namespace support
