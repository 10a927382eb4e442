// Boxes and cameras hold doubles, and a program that passes or reads floats still compiles.
#include <transom/transom.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <type_traits>

using transom::Box;
using transom::Camera;
using transom::CameraOptions;
using transom::Coordinates;
using Floats = std::array<float, 3>;

static_assert(std::is_trivially_copyable_v<Camera> && std::is_standard_layout_v<Camera>);
static_assert(std::is_same_v<decltype(Camera::view), float[16]> &&
              std::is_same_v<decltype(Camera::position), float[3]> &&
              std::is_same_v<decltype(Camera::fx), float>);

constexpr Box far_away = {{500000.001, 5400000.001, 1e-100}, {1e100, 2, 3}};
static_assert(far_away.min.doubles()[1] == 5400000.001 && far_away.min[1] == 5400000);
static_assert(far_away.min.doubles()[2] == 1e-100 && far_away.max.doubles()[0] == 1e100);

constexpr Coordinates with_float_x(Coordinates place, float x) {
    place[0] = x;
    return place;
}
static_assert(with_float_x(far_away.min, 7).doubles()[0] == 7);
static_assert(with_float_x(far_away.min, 7).doubles()[1] == 5400000.001);

void pass_floats(transom::Viewer& viewer, float x, const Floats& corner,
                 const std::optional<Floats>& maybe, std::optional<float> length) {
    transom::Volume volume;
    volume.box = {{{0, 0, 0}, {x, 1, 2.5F}}};
    volume.box = Box{{{0, 0, 0}}, {{x, x, x}}};
    volume.box = Box{{0}, {x, x}};
    volume.box = Box{{}, corner};
    volume.box = {corner, corner};
    volume.box->min = {x, x, x};
    volume.box->min = {};
    volume.box->max = corner;
    volume.box->max.fill(x);
    volume.box->min[0] = x;
    volume.box->max.at(1) += x;
    transom::Arrows arrows;
    arrows.scale = x;
    arrows.scale = length;

    CameraOptions options = {{{x, 1, 2}}, corner, maybe, x, {}, length};
    options.position = {{x, x, x}};
    options.position = Floats{x, x, x};
    options.target = maybe;
    options.up = {corner};
    options.span = {x};
    viewer.set_camera(options);
    viewer.set_camera({{{{x, x, x}}}});
}

struct OwnVector {
    constexpr operator Floats() const { return {{1, 2, 3}}; }
};
struct OwnDoubles : OwnVector {
    constexpr operator std::array<double, 3>() const { return {{0.1, 2, 3}}; }
};
struct OwnArray : Floats {};
static_assert(Box{OwnVector{}, OwnDoubles{}}.min[2] == 3);
static_assert(Box{OwnVector{}, OwnDoubles{}}.max.doubles()[0] == 0.1);

void pass_own_types(Box& box, CameraOptions& options, OwnVector vector, const OwnArray& array) {
    options.position = vector;
    options.target = array;
    options = {vector, array};
    box.min = vector;
    box.max = array;
    box = {vector, array};
}

void pass_doubles(double x, const std::array<double, 3>& corner) {
    transom::Image image;
    image.box = {{{x, x}, corner}};
    const CameraOptions options = {{{x, x, x}}, corner, corner, {}, {}, x};
    static_cast<void>(options);
}

float read_floats(Box& box, const CameraOptions& options, const transom::Arrows& arrows) {
    const Floats low = box.min;
    const Floats& high = box.max;
    const Floats size{box.max[0] - box.min[0], box.max[1], (*options.position)[2]};
    const std::optional<Floats> target = options.target;
    const std::optional<float> span = options.span;
    const float scale = arrows.scale.value_or(1.0F); // NOLINT(bugprone-narrowing-conversions)
    const float* first = box.min.data();
    const auto [x, y, z] = box.max;
    float& edge = box.min[2];
    edge = std::min(box.min[2], x);
    for (float& each : box.max) {
        each = std::abs(each);
    }
    std::printf("%f\n", box.min[0]);
    return low == box.min && box.max != high
               ? size[0] + target.value_or(low)[0] + options.up.value_or(low)[1]
               : span.value_or(scale) + *first + y + z + std::get<1>(box.min);
}
