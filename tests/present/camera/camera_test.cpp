#include "support/worlds.hpp"

#include <glm/gtc/type_ptr.hpp>

namespace support {
namespace {

using transom::Camera;
using transom::Convention;
using transom::Points;

class Cameras : public WorldTest {
protected:
    Points dot_at(vec3 place) {
        return {.positions = list<vec3>({place}), .color = {1, 0, 0}, .pixels = 1};
    }
};

TEST_F(Cameras, BothConventionsProjectAPointOntoItsPixel) {
    Viewer viewer(bridge, headless(64, 48));
    const vec3 place(0.4F, 0.9F, 0.3F);
    viewer.add(dot_at(place));
    viewer.set_camera({.position = {{3, 1, 2}},
                       .target = {{0, 0.5F, 0}},
                       .up = {{0, 0, 1}},
                       .field_of_view = 40});
    const Pixels pixels = pixels_of(viewer.capture());
    const auto found = static_cast<int>(std::ranges::find(pixels, red) - pixels.begin());
    const vec2 centre = vec2(found % 64, found / 64) + 0.5F;
    for (const Convention convention : {Convention::opengl, Convention::opencv}) {
        const Camera camera = viewer.camera(convention);
        const bool is_opencv = convention == Convention::opencv;
        const glm::vec4 seen = glm::make_mat4(camera.view) * glm::vec4(place, 1);
        const glm::vec4 clip = glm::make_mat4(camera.projection) * seen;
        const vec2 by_matrix =
            (vec2(clip.x, is_opencv ? clip.y : -clip.y) / clip.w + 1.0F) * vec2(32, 24);
        const vec2 slope = is_opencv ? vec2(seen) / seen.z : vec2(seen.x, -seen.y) / -seen.z;
        const vec2 by_intrinsics = slope * vec2(camera.fx, camera.fy) + vec2(camera.cx, camera.cy) +
                                   (is_opencv ? 0.5F : 0);
        EXPECT_EQ(floor(by_matrix) + 0.5F, centre);
        EXPECT_LT(distance(by_matrix, by_intrinsics), 1e-3);
        EXPECT_EQ(seen.z > 0, is_opencv);
        EXPECT_NEAR(camera.fy, 24 / std::tan(glm::radians(20.0)), 1e-3);
        EXPECT_LT(distance(glm::make_vec3(camera.position), vec3(3, 1, 2)), 1e-5);
        // The world's z points up the picture.
        EXPECT_GT(camera.view[9] * (is_opencv ? -1 : 1), 0.8);

        Viewer other(bridge, headless(64, 48));
        other.add(dot_at(place));
        other.set_camera(camera);
        EXPECT_EQ(pixels_of(other.capture()), pixels);
    }
}

TEST_F(Cameras, TheVersionRisesOnlyWithAChange) {
    Viewer viewer = space();
    const std::uint64_t first = viewer.camera().version;
    viewer.add(dot_at({9, 9, 9}));
    std::ignore = viewer.capture();
    viewer.set_camera({.field_of_view = 90});
    EXPECT_EQ(viewer.camera(Convention::opencv).version, first);
    viewer.set_camera({.field_of_view = 60});
    EXPECT_GT(viewer.camera().version, first);

    const std::uint64_t second = viewer.camera().version;
    EXPECT_REFUSED(viewer.set_camera({.position = {{1, 1, NAN}}}), "position is (1, 1, nan)");
    EXPECT_REFUSED(viewer.set_camera({.position = {{5, 5, 5}}, .field_of_view = 180}),
                   "field_of_view is 180");
    EXPECT_REFUSED(viewer.set_camera({.up = {{0, 0, 0}}}), "up is zero");
    EXPECT_REFUSED(viewer.set_camera(Camera{}), "view is no pose");
    EXPECT_REFUSED(bridge.begin_frame().set_camera({}), "view is no pose");
    EXPECT_REFUSED(std::ignore = viewer.camera(Convention::opengl, 16), "no panel 16");
    EXPECT_EQ(viewer.camera().version, second);
}

TEST_F(Cameras, DataOfAnyScaleIsFramedAndFollowedAsItGrows) {
    for (const bool is_flat : {false, true}) {
        const auto places = bridge.array<vec3>("places", {9});
        Viewer viewer(bridge, headless(side, side));
        viewer.add(Points{
            .positions = transom::View(places, 0, {12, transom::Scalar::f32, is_flat ? 2U : 3U}),
            .color = {1, 0, 0},
            .pixels = 1});
        for (const float scale : {1e-6F, 1.0F, 1e9F, 3.0F}) {
            std::vector<vec3> corners(9, vec3(NAN));
            for (int corner = 0; corner < 8; ++corner) {
                corners[corner] = scale * (vec3(corner & 1, corner >> 1 & 1, corner >> 2) + 20.0F);
            }
            auto frame = bridge.begin_frame();
            frame.copy(places, corners.data(), corners.size());
            frame.publish();
            const Pixels pixels = pixels_of(viewer.capture());
            EXPECT_EQ(covered(pixels), is_flat ? 4 : 8) << scale;
            const auto top = std::ranges::find(pixels, red) - pixels.begin();
            EXPECT_LT(top / side, side / 5);
        }
    }
}

TEST_F(Cameras, ARenderedImageComposesByItsDepthWithTheCameraOfItsFrame) {
    Viewer viewer = space();
    const auto picture = bridge.array<Rgba>("picture", {side, side});
    const auto depth = bridge.array<float>("depth", {side, side});
    viewer.add(transom::Image{.pixels = picture, .depth = depth});
    viewer.add(
        Points{.positions = list<vec3>({{-2.1F, 1.9F, 0}, {2.1F, 1.9F, 0}, {2.1F, -1.9F, 0}}),
               .color = {1, 0, 0},
               .pixels = 1});
    const Pixels colours(std::size_t{side} * side, blue);
    std::vector<float> distances(colours.size());
    for (std::size_t index = 0; index < distances.size(); ++index) {
        distances[index] = index >= distances.size() / 2 ? INFINITY
                           : index % side < side / 2     ? 3.9F
                                                         : 4.1F;
    }
    const Camera rendered_with = viewer.camera(Convention::opencv);
    // The user has moved on by the time that the frame arrives.
    viewer.set_camera({.position = {{3, 3, 3}}});
    auto frame = bridge.begin_frame();
    frame.copy(picture, colours.data(), colours.size());
    frame.copy(depth, distances.data(), distances.size());
    frame.set_camera(rendered_with);
    frame.publish();
    bridge.begin_frame().publish();
    Pixels composed = colours;
    composed[8 * side + 24] = composed[23 * side + 24] = red;
    EXPECT_EQ(pixels_of(viewer.capture()), composed);
}

TEST_F(Cameras, AnOrthographicRenderingFillsItsPanelAndKeepsDistantGeometry) {
    Viewer viewer = space();
    const auto picture = bridge.array<Rgba>("picture", {side, side});
    viewer.add(transom::Image{picture});
    viewer.add(dot_at({0.1F, 0.1F, 0}));
    Camera camera = viewer.camera();
    camera.orthographic = true;
    camera.fx = camera.fy = 4;
    camera.view[14] = -100;
    const Pixels colours(std::size_t{side} * side, blue);
    auto frame = bridge.begin_frame();
    frame.copy(picture, colours.data(), colours.size());
    frame.set_camera(camera);
    frame.publish();
    Pixels composed = colours;
    composed[15 * side + 16] = red;
    EXPECT_EQ(pixels_of(viewer.capture()), composed);
}

TEST_F(Cameras, ASavedCameraKeepsItsNearPlaneAndLeavesTheWorldLevel) {
    Viewer first = space();
    first.set_camera({.position = {{1e-3F, 2e-3F, 3e-3F}}});
    for (const Convention convention : {Convention::opengl, Convention::opencv}) {
        Viewer second(bridge, headless(side, side));
        second.set_camera(first.camera(convention));
        second.add(dot_at({1e-5F, 1e-5F, 0}));
        EXPECT_EQ(covered(pixels_of(second.capture())), 1);
        second.set_camera({.position = {{5, 0, 0}}, .target = {{0, 0, 0}}});
        EXPECT_NEAR(second.camera().view[5], 1, 1e-5);
    }
}

TEST_F(Cameras, PanAndZoomTakesAPositionAndSeesDataAtAnyDepth) {
    Viewer viewer(bridge, headless(side, side));
    viewer.add(dot_at({500.1F, 500.1F, 100}));
    viewer.set_camera({.target = {{500, 500, 0}}, .mode = transom::CameraMode::pan_zoom});
    EXPECT_EQ(covered(pixels_of(viewer.capture())), 1);
    viewer.set_camera({.position = {{7, 8, 1}}, .span = 10});
    EXPECT_EQ(glm::make_vec2(viewer.camera().position), vec2(7, 8));
}

TEST_F(Cameras, BoxesAndLengthsAreDoubles) {
    const auto pixels = array_of<float>({1, 1}, {0});
    const auto vectors = array_of<vec2>({1, 1}, {{1, 0}});
    for (const double scale : {1e-100, 1.0, 1e100}) {
        Viewer viewer(bridge, headless(side, side));
        const double low = 1e12 * scale;
        const double high = low + scale;
        viewer.add(transom::Image{.pixels = pixels, .box = {{{low, low}, {high, high}}}});
        viewer.add(transom::Arrows{.vectors = vectors, .scale = scale});
        std::ignore = viewer.capture();
        EXPECT_EQ(viewer.camera().position64[0], (low + high) / 2);
        EXPECT_DOUBLE_EQ(viewer.camera().fy64, side / (high - low));
    }
    EXPECT_REFUSED(plane().add(transom::Image{.pixels = pixels, .box = {{{-1e308}, {1e308, 1}}}}),
                   "give it a finite size");
    EXPECT_REFUSED(plane().add(transom::Arrows{.vectors = vectors, .scale = INFINITY}),
                   "scale is inf");
}

TEST_F(Cameras, AShotLeavesTheShownPicturesScaleAlone) {
    Viewer viewer(bridge, {.width = 320, .height = 240, .headless = true});
    std::vector<vec2> places(5000);
    for (std::size_t index = 0; index < places.size(); ++index) {
        places[index] = vec2(static_cast<float>(index));
    }
    viewer.add(Points{.positions = list(places), .style = transom::PointStyle::density});
    const Pixels before = pixels_of(viewer.capture());
    std::ignore = viewer.capture(1280, 960);
    EXPECT_TRUE(pixels_of(viewer.capture()) == before);
}

TEST_F(Cameras, AnImageAloneCanHaveAnOrbitCameraOrBeZoomed) {
    Viewer viewer(bridge, headless(2, 2));
    viewer.add(transom::Image{array_of<std::uint8_t>({2, 2}, {1, 2, 3, 4})});
    EXPECT_TRUE(viewer.camera().orthographic);
    viewer.set_camera({.up = {{0, 1, 0}}});
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{grey(3), grey(4), grey(1), grey(2)}));
    viewer.set_camera({.target = {{1.5F, 0.5F, 0}}, .span = 1});
    EXPECT_EQ(pixels_of(viewer.capture()), Pixels(4, grey(2)));
    viewer.set_camera({.position = {{0, 0, 5}}, .mode = transom::CameraMode::orbit});
    EXPECT_FALSE(viewer.camera().orthographic);
    EXPECT_EQ(pixels_of(viewer.capture()), (Pixels{grey(1), grey(2), grey(3), grey(4)}));
}

TEST_F(Cameras, AShotOfAnySizeIsTheSameViewWithItsLinesAsThick) {
    Viewer viewer = plane();
    viewer.add(transom::Lines{
        .positions = list<vec2>({{-9, 8}, {99, 8}}), .color = {1, 0, 0}, .width = 2});
    const transom::Picture shot = viewer.capture(0, 5 * side);
    ASSERT_EQ(shot.width, 5 * side);
    const Pixels pixels = pixels_of(shot);
    EXPECT_EQ(std::ranges::find(pixels, red) - pixels.begin(), 35 * shot.width);
    EXPECT_EQ(covered(pixels), 10 * shot.width);
    EXPECT_EQ(covered(pixels_of(viewer.capture())), 2 * side);
    EXPECT_REFUSED(std::ignore = viewer.capture(-1, 5), "size is -1 x 5");
}

} // namespace
} // namespace support
