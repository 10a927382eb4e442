#include "base/camera_check.hpp"

#include "base/wording.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::base {
namespace {

/// Calls `visit` with each float that describes the camera, its double, and its `reported` value.
template <class Visit>
void for_each_number(Camera& camera, const Visit& visit) {
    for (std::size_t index = 0; index < 16; ++index) {
        visit(camera.view[index], camera.view64[index], camera.reported[index]);
        visit(camera.projection[index], camera.projection64[index], camera.reported[16 + index]);
    }
    visit(camera.fx, camera.fx64, camera.reported[32]);
    visit(camera.fy, camera.fy64, camera.reported[33]);
    visit(camera.cx, camera.cx64, camera.reported[34]);
    visit(camera.cy, camera.cy64, camera.reported[35]);
}

/// Whether the view's rotation can be inverted. Its rows are normalised first, so that the
/// determinant neither overflows nor depends on the world's units.
bool is_invertible(const double* view) {
    std::array<std::array<double, 3>, 3> rows = {};
    for (std::size_t row = 0; row < 3; ++row) {
        const double length = std::hypot(view[row], view[4 + row], view[8 + row]);
        if (length == 0) {
            return false;
        }
        rows[row] = {view[row] / length, view[4 + row] / length, view[8 + row] / length};
    }
    const auto& [a, b, c] = rows;
    return std::abs(a[0] * (b[1] * c[2] - b[2] * c[1]) - a[1] * (b[0] * c[2] - b[2] * c[0]) +
                    a[2] * (b[0] * c[1] - b[1] * c[0])) > 1e-12;
}

} // namespace

void fill_floats(Camera& camera) noexcept {
    for_each_number(camera, [](float& single, double full, float& reported) {
        single = reported = detail::to_float(full);
    });
    std::ranges::transform(camera.position64, camera.position, detail::to_float);
}

Camera with_doubles(Camera camera) noexcept {
    // In a camera that the program has filled in, `reported` is zero, as is all that it left out.
    for_each_number(camera, [](float single, double& full, float reported) {
        if (single != reported && single != detail::to_float(full)) {
            full = single;
        }
    });
    return camera;
}

void check_pose(std::string_view name, std::span<const double, 16> pose) {
    const auto no_pose = [&](std::string_view why) {
        return Error(fmt::format("the camera's {} is no pose, as it {}", name, why));
    };
    if (!std::ranges::all_of(pose, [](double x) { return std::isfinite(x); })) {
        throw no_pose("has a NaN or an infinity; give finite numbers");
    }
    // Inverting a pose in floats can leave this much in its last row.
    constexpr double noise = 1e-5;
    const double last_row = std::hypot(pose[3], pose[7], pose[11]);
    const double last_column = std::hypot(pose[12], pose[13], pose[14]);
    const bool ends_in_one = std::abs(pose[15] - 1) <= noise;
    if (!is_invertible(pose.data())) {
        throw no_pose("cannot be inverted; give a rotation and a translation");
    }
    if (ends_in_one && last_column <= noise * last_row && last_row > 0 &&
        (last_column == 0 || last_row > noise)) {
        throw Error(fmt::format(
            "the camera's {} is transposed, with its translation ({}, {}, {}) in {}", name, pose[3],
            pose[7], pose[11],
            language() == Language::python
                ? fmt::format("the last row; pass {0}.T, so that it applies as `{0} @ point`", name)
                : "elements 3, 7 and 11; give it column by column, so that the translation is in "
                  "elements 12 to 14"));
    }
    if (!ends_in_one || last_row > noise) {
        throw no_pose(fmt::format("has the last row {}, {}, {}, {}; give one with no projection in "
                                  "it, whose last row is 0, 0, 0, 1",
                                  pose[3], pose[7], pose[11], pose[15]));
    }
}

void check_camera(const Camera& given) {
    const Camera camera = with_doubles(given);
    check_pose("view", camera.view64);
    if (!(camera.fx64 > 0 && camera.fy64 > 0) || !std::isfinite(camera.fx64) ||
        !std::isfinite(camera.fy64) || camera.width < 1 || camera.height < 1) {
        throw Error(fmt::format("the camera has fx {}, fy {}, width {} and height {}; all must be "
                                "finite and positive",
                                camera.fx64, camera.fy64, camera.width, camera.height));
    }
    if (!std::isfinite(camera.cx64) || !std::isfinite(camera.cy64)) {
        throw Error(fmt::format("the camera has cx {} and cy {}; give finite numbers of pixels",
                                camera.cx64, camera.cy64));
    }
}

} // namespace transom::base
