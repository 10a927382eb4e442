#include "support/worlds.hpp"

#include <cmath>

namespace support {
namespace {

using transom::Volume;
using transom::VolumeMode;

class Volumes : public WorldTest {
protected:
    /// In `plane()` a voxel is then a pixel, and slab 0 is the nearest.
    template <class Value>
    Volume volume(VolumeMode mode, Value value) {
        std::vector<float> values;
        values.reserve(std::size_t{side} * side * slabs);
        for (int index = 0; index < side * side * slabs; ++index) {
            values.push_back(
                value(vec3(index % side, index / side % side, index / side / side) + 0.5F));
        }
        return {.values = array_of({slabs, side, side}, values),
                .mode = mode,
                .colormap = transom::Colormap::grey,
                .range = {0, 255},
                .box = {{{0, 0, 0}, {side, side, slabs}}}};
    }

    static constexpr int slabs = 16;
};

TEST_F(Volumes, ASliceShowsItsVoxels) {
    Volume cut = volume(VolumeMode::slices, [](vec3 at) {
        return at == vec3(3.5F, 4.5F, 4.5F)
                   ? NAN
                   : std::floor(at.x) + 2 * std::floor(at.y) + 10 * std::floor(at.z);
    });
    cut.slices = {std::nullopt, std::nullopt, 0.25F};
    EXPECT_EQ(shown_in(plane(), cut), expected([](vec2 at) {
                  return at == vec2(3.5F, 4.5F)
                             ? magenta
                             : grey(static_cast<int>(at.x) + 2 * static_cast<int>(at.y) + 40);
              }));
}

TEST_F(Volumes, TheMaximumIsThatAlongEachRay) {
    const Volume ridge = volume(VolumeMode::maximum, [](vec3 at) {
        return std::abs(at.z - at.y / 4 - 3) < 2 ? 7 * std::floor(at.x) : 0;
    });
    EXPECT_EQ(shown_in(plane(), ridge),
              expected([](vec2 at) { return grey(7 * static_cast<int>(at.x)); }));
}

TEST_F(Volumes, LightFadesByTheTransferFunctionAndStopsAtGeometry) {
    Volume fog = volume(VolumeMode::ray_march, [](vec3 at) { return at.x < 16 ? 255.0F : 51.0F; });
    fog.density = 4;
    fog.opacity = {0, 1};
    const transom::Mesh wall = {list<vec3>({{0, 16, 4}, {99, 16, 4}, {0, 99, 4}}), {}, {0, 0, 0}};
    const Pixels pixels = shown_in(plane(), fog, wall);
    const auto through = [](double opacity, double depth, double behind) {
        const double left = std::exp(-opacity * 4 * depth / side);
        return (1 - left) * 255 * opacity + left * behind;
    };
    EXPECT_NEAR(at(pixels, 5, 5)[0], through(1, slabs, background[0]), 1.5);
    EXPECT_NEAR(at(pixels, 25, 5)[0], through(0.2, slabs, background[0]), 1.5);
    EXPECT_NEAR(at(pixels, 5, 25)[0], through(1, 4, at(shown_in(plane(), wall), 5, 25)[0]), 1.5);
}

TEST_F(Volumes, TheNearerOfTwoIsInFrontWhicheverCameFirst) {
    const Volume near = volume(VolumeMode::maximum, [](vec3) { return 200.0F; });
    Volume far = volume(VolumeMode::maximum, [](vec3) { return 100.0F; });
    far.box = {{{0, 0, 20}, {side, side, 30}}};
    EXPECT_EQ(at(shown_in(plane(), near, far), 5, 5), grey(200));
    EXPECT_EQ(at(shown_in(plane(), far, near), 5, 5), grey(200));
}

TEST_F(Volumes, GeometryShowsThroughALowMaximum) {
    const Volume halves =
        volume(VolumeMode::maximum, [](vec3 at) { return at.x < 16 ? 255.0F : 0.0F; });
    const transom::Mesh wall = {list<vec3>({{0, 0, 8}, {99, 0, 8}, {0, 99, 8}}), {}, {1, 0, 0}};
    const Pixels pixels = shown_in(plane(), halves, wall);
    EXPECT_EQ(at(pixels, 5, 5), grey(255));
    EXPECT_EQ(at(pixels, 25, 5), at(shown_in(plane(), wall), 25, 5));
}

TEST_F(Volumes, AFieldOfZerosIsEmpty) {
    Volume nothing = volume(VolumeMode::ray_march, [](vec3) { return 0.0F; });
    nothing.range = {};
    EXPECT_EQ(covered(shown_in(plane(), nothing)), 0);
}

TEST_F(Volumes, ABoxOfAnySizeLooksTheSame) {
    Volume fog = volume(VolumeMode::ray_march, [](vec3) { return 255.0F; });
    const auto centre_at = [&](float size) {
        fog.box = {{{0, 0, 0}, {size, size, size}}};
        return at(shown_in(Viewer(bridge, headless(side, side)), fog), 16, 16)[0];
    };
    EXPECT_GT(centre_at(1), 100);
    EXPECT_NEAR(centre_at(3e21F), centre_at(1), 1);
}

TEST_F(Volumes, AnIsosurfaceOfDistanceIsABallWithItsDepth) {
    Volume ball = volume(VolumeMode::isosurface,
                         [](vec3 at) { return 255 - 10 * distance(at, vec3(16, 16, 8)); });
    ball.level = 185;
    const Pixels pixels = shown_in(plane(), ball);
    // A wall at z = 4 hides all but the cap, whose radius is the root of 7^2 - 4^2.
    const transom::Mesh wall = {list<vec3>({{0, 0, 4}, {99, 0, 4}, {0, 99, 4}}), {}, {1, 0, 0}};
    const Pixels capped = shown_in(plane(), ball, wall);
    for (int index = 0; index < side * side; ++index) {
        const float radius = distance(vec2(index % side, index / side) + 0.5F, vec2(16));
        EXPECT_TRUE(std::abs(radius - 7) < 0.3F || (pixels[index] != background) == (radius < 7))
            << index;
        EXPECT_TRUE(std::abs(radius - 5.74F) < 0.3F ||
                    (capped[index][0] == capped[index][1]) == (radius < 5.74F))
            << index;
    }
    EXPECT_GT(at(pixels, 14, 12)[0], at(pixels, 19, 20)[0] + 60);
}

} // namespace
} // namespace support
