// The cameras' arithmetic, driven by the events that a window would send. It needs no device.
#include "present/camera/viewports.hpp"

#include <transom/error.hpp>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <gtest/gtest.h>

namespace transom::present {
namespace {

using glm::dvec2;
using glm::dvec3;
using Kind = Event::Kind;

constexpr VkExtent2D extent = {400, 300};
const dvec2 size(400, 300);
const Bounds cube = {dvec3(-1), dvec3(1)};
const Bounds with_stray = {dvec3(-1), dvec3(1000, 1, 1)};

/// One panel of measured data.
class Scene : public Viewports {
public:
    explicit Scene(bool is_flat = false) : Viewports(present::extent) {
        const CameraController::Contents contents = {is_flat, !is_flat, false, true};
        arrange({&contents, 1});
    }

    void drag(unsigned button, dvec2 move) {
        handle_event({Kind::move, 100, 100});
        handle_event({Kind::press, 0, 0, button});
        handle_event({Kind::move, 100 + move.x, 100 + move.y});
        handle_event({Kind::release, 0, 0, button});
    }
    void scroll(double notches) { handle_event({Kind::scroll, 0, notches}); }

    [[nodiscard]] ViewMatrices now() const { return matrices(0, present::extent); }
    [[nodiscard]] dvec2 pixel_of(dvec3 place) const { return now().to_pixels(place, size); }
    [[nodiscard]] bool shows(dvec3 place) const {
        const glm::dvec4 clip =
            now().projection * glm::dvec4(glm::dmat3(now().view) * (place - now().eye), 1);
        return std::abs(clip.x) <= clip.w && std::abs(clip.y) <= clip.w && clip.z >= 0 &&
               clip.z <= clip.w;
    }
    [[nodiscard]] Camera seen() { return camera(Convention::opencv, 0); }
};

/// Rolled and off centre, with pixels that are not square. Only its floats are filled in.
Camera calibrated(bool is_orthographic) {
    Camera camera = {.fx = 260,
                     .fy = 200,
                     .cx = 145,
                     .cy = 130,
                     .width = 400,
                     .height = 300,
                     .convention = Convention::opencv,
                     .orthographic = is_orthographic};
    const glm::mat4 view =
        glm::rotate(glm::translate(glm::mat4(1), {0.1F, 0.2F, 5}), 1.0F, {1, 2, 3});
    std::copy_n(glm::value_ptr(view), 16, camera.view);
    return camera;
}

std::array<float, 4> intrinsics_of(const Camera& camera) {
    return {camera.fx, camera.fy, camera.cx, camera.cy};
}

std::string refusal_of(const Camera& camera) {
    try {
        Scene().set_camera(camera, 0);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

TEST(Viewports, ShiftedAndScaledDataIsFramedMovedAndPointedAtAsItIsAtTheOrigin) {
    for (const bool is_flat : {false, true}) {
        for (const double scale : {1e-100, 1e-7, 1.0, 1e100}) {
            for (const double shift : {0.0, 5.4e6, -2e12}) {
                SCOPED_TRACE(testing::Message() << is_flat << " " << scale << " " << shift);
                const auto moved = [&](dvec3 place) { return (place + shift) * scale; };
                Scene plain(is_flat);
                Scene other(is_flat);
                plain.frame(0, cube);
                other.frame(0, {moved(cube.low), moved(cube.high)});
                for (Scene* scene : {&plain, &other}) {
                    scene->drag(0, {30, -20});
                    scene->scroll(3);
                    scene->drag(1, {-10, 25});
                }
                const dvec3 place(0.5, -0.25, 0.125);
                const double pixels = shift == -2e12 ? 0.2 : 1e-5;
                EXPECT_TRUE(other.shows(moved(place)));
                EXPECT_LT(distance(other.pixel_of(moved(place)), plain.pixel_of(place)), pixels);
                const auto back = [&](dvec3 found) { return found / scale - shift; };
                EXPECT_LT(distance(back(glm::make_vec3(other.mouse().position.data())),
                                   glm::make_vec3(plain.mouse().position.data())),
                          pixels / 100);
                EXPECT_LT(distance(back(other.now().to_world({7, 9}, 0.9, size)),
                                   plain.now().to_world({7, 9}, 0.9, size)),
                          pixels / 100);

                Scene copy(is_flat);
                copy.set_camera(other.seen(), 0);
                EXPECT_EQ(copy.now().eye, other.now().eye);
                EXPECT_NEAR(copy.now().distance / other.now().distance, 1, 1e-12);
                EXPECT_LT(distance(copy.pixel_of(moved(place)), other.pixel_of(moved(place))),
                          1e-9);
                const ViewMatrices of_frame = to_matrices(other.seen(), other.now().distance);
                EXPECT_EQ(of_frame, other.now());
            }
        }
    }
}

TEST(Viewports, ToWorldUndoesTheProjection) {
    for (const bool is_orthographic : {false, true}) {
        const ViewMatrices matrices = to_matrices(calibrated(is_orthographic), 4);
        const dvec3 place(0.3, -0.2, 0.4);
        const glm::dvec4 clip = matrices.projection * matrices.view * glm::dvec4(place, 1);
        const dvec2 pixel = (dvec2(clip) / clip.w + 1.0) * size / 2.0;
        EXPECT_LT(distance(matrices.to_pixels(place, size), pixel), 1e-9);
        EXPECT_LT(distance(matrices.to_world(pixel, clip.z / clip.w, size), place), 1e-9);
        EXPECT_FALSE(matrices.is_face_on());
    }
    EXPECT_TRUE(Scene(true).now().is_face_on());
}

TEST(Viewports, ASinglePointIsSeenFromADistanceInProportionToWhereItIs) {
    for (const double scale : {1e-100, 1.0, 1e100}) {
        Scene scene;
        const dvec3 place = dvec3(1, 2, 3) * scale;
        scene.frame(0, {place, place});
        EXPECT_TRUE(scene.shows(place));
        EXPECT_LT(distance(scene.now().to_world(size / 2.0, std::nullopt, size), place),
                  1e-9 * scale);
    }
}

TEST(Viewports, ZoomingStopsWhereDoublesDoAndNeverJumps) {
    Scene far_out;
    far_out.frame(0, {dvec3(1e12), dvec3(1e12 + 1)});
    far_out.scroll(100);
    far_out.scroll(100);
    EXPECT_GT(distance(far_out.now().eye, dvec3(1e12 + 0.5)), 1e-3);
    for (const double length : {1e-100, 1e100}) {
        Scene scene;
        scene.set_camera({.position = {{0, 0, length}}, .target = {{0, 0, 0}}});
        scene.scroll(1);
        EXPECT_NEAR(scene.now().distance / length, 0.9, 1e-9);
        scene.scroll(-2);
        EXPECT_NEAR(scene.now().distance / length, 1 / 0.9, 1e-9);
    }
}

TEST(Viewports, WhicheverOfAFloatAndItsDoubleWasChangedCounts) {
    Scene scene(true);
    scene.set_camera({.target = {{500000.123, 5400000.456, 0}}, .span = 10});
    const Camera saved = scene.camera(Convention::opengl, 0);
    const auto place_after = [&](const auto& change) {
        Camera camera = saved;
        change(camera);
        scene.set_camera(camera, 0);
        return dvec2(scene.now().eye);
    };
    EXPECT_EQ(place_after([](Camera& c) { c.view[12] = -7; }), dvec2(7, 5400000.456));
    EXPECT_EQ(place_after([](Camera& c) { c.view[12] = 0; }), dvec2(0, 5400000.456));
    EXPECT_EQ(place_after([](Camera& c) { c.view64[12] = -7.1; }), dvec2(7.1, 5400000.456));
    place_after([](Camera& c) { c.fx = 5, c.fy64 = 6; });
    EXPECT_EQ(scene.now().focal, dvec2(5, 6));

    Camera doubles = {.width = 400, .height = 300, .orthographic = true, .fx64 = 1, .fy64 = 1};
    std::ranges::copy(saved.view64, doubles.view64);
    EXPECT_EQ(place_after([&](Camera& c) { c = doubles; }), dvec2(500000.123, 5400000.456));
}

TEST(Viewports, AViewIsCheckedAtAnyScaleAndATransposedOneIsNamed) {
    for (const double scale : {1e-120, 1.0, 1e120}) {
        Camera camera = calibrated(false);
        glm::dmat4 view = glm::scale(glm::dmat4(glm::make_mat4(camera.view)), dvec3(scale));
        std::ranges::fill(camera.view, 0);
        std::copy_n(glm::value_ptr(view), 16, camera.view64);
        EXPECT_EQ(refusal_of(camera), "");
        Scene scene;
        scene.set_camera(camera, 0);
        EXPECT_LT(distance(scene.pixel_of(dvec3(0.5) / scale),
                           to_matrices(calibrated(false), 1).to_pixels(dvec3(0.5), size)),
                  1e-6);

        view = glm::transpose(view);
        std::copy_n(glm::value_ptr(view), 16, camera.view64);
        EXPECT_NE(refusal_of(camera).find("is transposed"), std::string::npos);
        view = glm::dmat4(glm::dmat3(view[0], view[1], view[1]));
        std::copy_n(glm::value_ptr(view), 16, camera.view64);
        EXPECT_NE(refusal_of(camera).find("is no pose"), std::string::npos);
    }
}

TEST(Viewports, IntrinsicsLastThroughOrbitingAndResizingUntilTheDataIsFittedAgain) {
    for (const bool is_orthographic : {false, true}) {
        const Camera given = calibrated(is_orthographic);
        Scene scene;
        scene.set_camera(given, 0);
        scene.frame(0, cube);
        const dvec3 place(0.3, -0.2, 0.4);
        EXPECT_LT(distance(scene.pixel_of(place), to_matrices(given, 1).to_pixels(place, size)),
                  1e-9);
        EXPECT_TRUE(std::ranges::equal(scene.seen().view, given.view));
        const double depth = scene.now().distance;
        EXPECT_NEAR(depth, 5, 1e-5);

        scene.drag(0, {1e-3, 0});
        EXPECT_LT(distance(scene.pixel_of(place), to_matrices(given, 1).to_pixels(place, size)),
                  0.1);
        scene.drag(0, {90, 40});
        scene.set_camera({.left_drag = true});
        EXPECT_EQ(intrinsics_of(scene.seen()), intrinsics_of(given));
        EXPECT_TRUE(scene.shows(dvec3(0)));

        // Half the size, with a margin of 75 above and below.
        scene.resize({200, 300});
        EXPECT_EQ(intrinsics_of(scene.seen()), (std::array<float, 4>{130, 100, 72.25, 139.75}));
        scene.resize(extent);

        scene.reset_cameras();
        scene.frame(0, cube);
        const Camera fitted = scene.seen();
        EXPECT_EQ(intrinsics_of(fitted),
                  (std::array<float, 4>{fitted.fy, fitted.fy, 199.5, 149.5}));
        EXPECT_EQ(fitted.orthographic, is_orthographic);
        EXPECT_TRUE(scene.shows(cube.low) && scene.shows(cube.high));
    }
}

TEST(Viewports, WithNothingToFitFGoesBackToTheAdoptedCamera) {
    Viewports viewports(extent);
    viewports.set_camera(calibrated(true), 0);
    const ViewMatrices given = viewports.matrices(0, extent);
    viewports.handle_event({Kind::scroll, 0, 5});
    EXPECT_NE(viewports.matrices(0, extent).focal, given.focal);
    viewports.reset_cameras();
    EXPECT_LT(distance(viewports.matrices(0, extent).to_pixels(dvec3(1), size),
                       given.to_pixels(dvec3(1), size)),
              1e-9);
}

TEST(Viewports, AFieldOfViewOrASpanReplacesTheIntrinsics) {
    Scene scene;
    scene.set_camera(calibrated(false), 0);
    scene.set_camera({.field_of_view = 90});
    EXPECT_EQ(intrinsics_of(scene.seen()), (std::array<float, 4>{150, 150, 199.5, 149.5}));
    scene.set_camera(calibrated(true), 0);
    scene.set_camera({.span = 3});
    EXPECT_EQ(intrinsics_of(scene.seen()), (std::array<float, 4>{100, 100, 199.5, 149.5}));
}

TEST(Viewports, ACameraWithNoProjectionSeesDataOfAnyScale) {
    for (const double scale : {1e-100, 1.0, 1e100}) {
        for (const bool is_orthographic : {false, true}) {
            Camera camera = {.view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                             .cx = 200,
                             .cy = 150,
                             .width = 400,
                             .height = 300,
                             .orthographic = is_orthographic};
            camera.fx64 = camera.fy64 = is_orthographic ? 50 / scale : 50;
            Scene scene;
            scene.set_camera(camera, 0);
            const Bounds data = {dvec3(-1, -1, -9) * scale, dvec3(1, 1, -7) * scale};
            scene.frame(0, data);
            EXPECT_TRUE(scene.shows(data.low) && scene.shows(data.high)) << scale;
            EXPECT_EQ(scene.now().eye, dvec3(0));
        }
    }
}

/// It has no projection, and looks along -z.
Camera camera_at(double z, bool is_orthographic) {
    return {.fx = 50,
            .fy = 50,
            .cx = 200,
            .cy = 150,
            .width = 400,
            .height = 300,
            .orthographic = is_orthographic,
            .view64 = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -z, 1}};
}

TEST(Viewports, ACameraWithNoProjectionFollowsTheDatasDepthUntilTheUserMovesIt) {
    for (const bool is_orthographic : {false, true}) {
        Scene scene;
        for (const double z : {0.0, -1e3, 1e6, -1e9, 0.0}) {
            SCOPED_TRACE(testing::Message() << is_orthographic << " " << z);
            scene.set_camera(camera_at(z, is_orthographic), 0);
            for (const double ahead : {1e7, -5.0, 2.0}) {
                const Bounds data = {{-1, -1, z - ahead - 2}, {1, 1, z - ahead}};
                scene.frame(0, data);
                EXPECT_TRUE(ahead < 0 || (scene.shows(data.low) && scene.shows(data.high)));
                const std::uint64_t version = scene.seen().version;
                EXPECT_FALSE(scene.frame(0, data));
                scene.set_camera(camera_at(z, is_orthographic), 0);
                EXPECT_EQ(scene.seen().version, version);
            }
            EXPECT_EQ(scene.now().eye, dvec3(0, 0, z));
        }
        scene.drag(1, {10, 0});
        EXPECT_FALSE(scene.follows_data(0));
        EXPECT_FALSE(scene.frame(0, {{-1, -1, -5}, {1, 1, -3}}));
    }
}

TEST(Viewports, ACameraInsideTheLatestDataSeesWhatIsNearAndWhatIsFar) {
    Scene scene;
    scene.frame(0, {dvec3(1e6), dvec3(2e6)});
    scene.drag(1, {10, 0});
    EXPECT_FALSE(scene.frame(0, {dvec3(-200), dvec3(200)}));
    scene.set_camera(camera_at(0, false), 0);
    EXPECT_TRUE(scene.shows({0, 0, -0.1}) && scene.shows({0, 0, -200}));
}

TEST(Viewports, LookingAtACellCentresItAndMakesItLargeEnoughToSee) {
    for (const bool is_flat : {false, true}) {
        for (const double scale : {1e-100, 1.0, 1e100}) {
            Scene scene(is_flat);
            const Bounds grid = {dvec3(0), dvec3(4096, 4096, is_flat ? 0 : 4096) * scale};
            scene.frame(0, grid);
            const dvec3 low = dvec3(4000, 7, is_flat ? 0 : 9) * scale;
            const Bounds cell = {low, low + dvec3(1, 1, is_flat ? 0 : 1) * scale};
            for (int click = 0; click < 2; ++click) {
                scene.look_at(0, cell);
                scene.frame(0, grid);
                const dvec3 centre = (cell.low + cell.high) / 2.0;
                EXPECT_TRUE(scene.shows(cell.low) && scene.shows(cell.high));
                EXPECT_LT(distance(scene.pixel_of(centre), size / 2.0), 1e-6);
                const dvec3 aside = scene.now().to_world({216, 150}, std::nullopt, size);
                EXPECT_NEAR(distance(aside, centre) / scale, 16.0 * 16 / 300, 1e-6);
            }
        }
    }
}

TEST(Viewports, LookingAtAStrayShowsItHoweverFarOutItLies) {
    for (const bool is_flat : {false, true}) {
        for (const double far : {1e3, 1e30, 1e290}) {
            Scene scene(is_flat);
            const dvec3 stray(far, far, is_flat ? 0 : far);
            scene.frame(0, {cube.low, stray}, cube);
            scene.look_at(0, {stray, stray});
            EXPECT_TRUE(scene.shows(stray)) << far;
            EXPECT_LT(distance(scene.pixel_of(stray), size / 2.0), 2) << far;
        }
    }
}

TEST(Viewports, APlotTakesNeitherClicksNorTheWheelForTheData) {
    Scene scene(true);
    scene.frame(0, cube);
    scene.furnish([](Furnishing& furnishing) {
        furnishing.has_ui = true;
        furnishing.plots = 1;
    });
    for (const double y : {290.0, 50.0}) {
        const ViewMatrices before = scene.now();
        scene.handle_event({Kind::move, 200, y});
        scene.handle_event({Kind::press});
        scene.handle_event({Kind::release});
        scene.end_click();
        scene.scroll(1);
        EXPECT_EQ(scene.take_click().has_value(), y == 50);
        EXPECT_EQ(scene.now() != before, y == 50);
    }
}

TEST(Viewports, FShowsTheStraysAndASecondFLeavesThemOutAgain) {
    Scene scene;
    const auto shows_stray = [&] {
        scene.frame(0, with_stray, cube);
        EXPECT_NE(scene.leaves_out_strays(0), scene.shows(with_stray.high));
        return scene.shows(with_stray.high);
    };
    // An F before there are any does not count.
    scene.frame(0, cube);
    scene.reset_cameras();
    EXPECT_FALSE(shows_stray());
    scene.reset_cameras();
    EXPECT_TRUE(shows_stray());
    scene.reset_cameras();
    EXPECT_FALSE(shows_stray());

    scene.reset_cameras();
    EXPECT_TRUE(shows_stray());
    scene.drag(0, {5, 0});
    scene.reset_cameras();
    EXPECT_TRUE(shows_stray());

    // Nor does one for strays that have gone since.
    scene.frame(0, cube);
    EXPECT_FALSE(shows_stray());
}

TEST(Viewports, StraysStayLeftOutWhileTheUserMovesAndNotOnceTheProgramPlacesTheCamera) {
    Scene scene;
    scene.frame(0, with_stray, cube);
    scene.drag(1, {20, 0});
    scene.scroll(2);
    scene.set_camera({.mode = CameraMode::fly});
    EXPECT_FALSE(scene.frame(0, with_stray, cube));
    EXPECT_TRUE(scene.leaves_out_strays(0));
    const ViewMatrices before = scene.now();
    EXPECT_TRUE(scene.frame(0, cube));
    EXPECT_FALSE(scene.leaves_out_strays(0));
    scene.frame(0, with_stray, cube);
    EXPECT_TRUE(scene.leaves_out_strays(0));
    EXPECT_EQ(scene.now(), before);

    scene.set_camera({.position = {{0, 0, 5}}, .target = {{0, 0, 0}}});
    scene.frame(0, with_stray, cube);
    EXPECT_FALSE(scene.leaves_out_strays(0));
    scene.reset_cameras();
    scene.frame(0, with_stray, cube);
    EXPECT_TRUE(scene.shows(with_stray.high));

    Scene adopted;
    adopted.frame(0, with_stray, cube);
    adopted.set_camera(calibrated(false), 0);
    adopted.frame(0, with_stray, cube);
    EXPECT_FALSE(adopted.leaves_out_strays(0));
}

} // namespace
} // namespace transom::present
