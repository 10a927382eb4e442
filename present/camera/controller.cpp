#include "present/camera/controller.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace transom::present {
namespace {

constexpr double pi = std::numbers::pi;
/// The margin round measured bounds, as a share of their size.
constexpr double margin = 0.05;
/// Bounds are cut off here, so that sizes and distances stay finite.
constexpr double furthest = 1e300;

std::optional<glm::dvec3> vector_of(const char* option, const std::optional<Coordinates>& given) {
    if (!given) {
        return std::nullopt;
    }
    const auto [x, y, z] = given->doubles();
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) {
        throw Error(
            fmt::format("the camera's {} is ({}, {}, {}); give finite numbers", option, x, y, z));
    }
    return glm::dvec3(x, y, z);
}

void check_settings(const CameraOptions& options) {
    if (const float degrees = options.field_of_view.value_or(1);
        !(degrees >= 0.01F && degrees <= 179)) {
        throw Error(fmt::format("the camera's field_of_view is {}; give degrees from 0.01 to 179",
                                degrees));
    }
    if (const double span = options.span.value_or(1); !(span > 0 && std::isfinite(span))) {
        throw Error(fmt::format("the camera's span is {}; give a finite length above zero", span));
    }
    if (options.mode &&
        (options.mode < CameraMode::automatic || options.mode > CameraMode::pan_zoom)) {
        throw Error("the camera's mode is none of the enumerators");
    }
}

Bounds cut_off(const Bounds& bounds) {
    return {glm::clamp(bounds.low, -furthest, furthest),
            glm::clamp(bounds.high, -furthest, furthest)};
}

glm::dvec3 centre_of(const Bounds& bounds) {
    return (bounds.low + bounds.high) / 2.0;
}

double radius_of(const Bounds& bounds) {
    return length_of(bounds.high - bounds.low) / 2;
}

/// Whether the data has neither outgrown the framed bounds nor shrunk to half of them.
bool still_fits(const Bounds& bounds, const Bounds& framed) {
    const glm::dvec3 size = framed.high - framed.low;
    const double slack = margin * std::max({size.x, size.y, size.z}) / 2;
    return glm::all(glm::greaterThanEqual(bounds.low, framed.low - slack)) &&
           glm::all(glm::lessThanEqual(bounds.high, framed.high + slack)) &&
           radius_of(bounds) >= 0.5 * radius_of(framed);
}

/// The shortest distance or span worth having at a place: some tens of steps of a double.
double resolution_at(glm::dvec3 place) {
    return 0x1p-46 * length_of(place);
}

glm::dmat3 turned_by(double yaw, double pitch) {
    const glm::dvec3 right(std::cos(yaw), 0, -std::sin(yaw));
    const glm::dvec3 back(std::cos(pitch) * std::sin(yaw), std::sin(pitch),
                          std::cos(pitch) * std::cos(yaw));
    return {right, glm::cross(back, right), back};
}

} // namespace

CameraController::Calibration CameraController::Calibration::fitted_to(glm::dvec2 panel) const {
    const double scale = std::min(panel.x / size.x, panel.y / size.y);
    return {focal * (scale * zoom), centre * scale + (panel - size * scale) / 2.0, panel};
}

CameraMode CameraController::mode() const noexcept {
    return mode_ != CameraMode::automatic             ? mode_
           : contents.has_flat && !contents.has_solid ? CameraMode::pan_zoom
                                                      : CameraMode::orbit;
}

bool CameraController::is_orthographic() const noexcept {
    return orbits_orthographically_ || mode() == CameraMode::pan_zoom;
}

glm::dmat3 CameraController::level_axes() const {
    const glm::dvec3 up = this->up();
    const glm::dvec3 aside = std::abs(up.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const glm::dvec3 right = glm::normalize(aside - glm::dot(aside, up) * up);
    return {right, up, glm::cross(right, up)};
}

glm::dmat3 CameraController::axes() const {
    if (mode() == CameraMode::pan_zoom) {
        const double up = (up_ ? up_->y < 0 : contents.rows_run_down) ? -1 : 1;
        return {1, 0, 0, 0, up, 0, 0, 0, up};
    }
    return level_axes() * turned_by(yaw_, pitch_);
}

glm::dmat3 CameraController::orientation() const {
    return axes() * inverse_of(warp_);
}

double CameraController::radius() const {
    if (framed_ && radius_of(*framed_) > 0) {
        return radius_of(*framed_);
    }
    // A single point, or a shader, has no size. It is taken to be about as large as the unit cube,
    // unless that is out of all proportion to the length that was given, or else to where it is.
    const double scale = given_length_.value_or(framed_ ? length_of(framed_->low) : 0);
    const double usual = scale > 0 ? std::clamp(1.35, 1e-3 * scale, 1e3 * scale) : 1.35;
    return given_length_ ? usual : std::max(usual, 1e-3 * length_of(target_));
}

double CameraController::distance(glm::dvec2 size) const {
    if (distance_) {
        return *distance_;
    }
    // The distance is fitted for the initial angles, so that turning the camera does not change it.
    const glm::dvec2 slope =
        std::tan(field_of_view_ / 2) * glm::dvec2(size.x / size.y, 1) / (1 + margin);
    const bool has_size = framed_ && framed_->high != framed_->low;
    const glm::dvec3 half =
        has_size ? (framed_->high - framed_->low) / 2.0 : radius() * glm::dvec3(0.7, 0.2, 0.7);
    const glm::dmat3 to_camera = glm::transpose(level_axes() * turned_by(first_yaw, first_pitch));
    double needed = 1.5 * radius();
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 seen =
            to_camera * (half * (2.0 * glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2) - 1.0));
        needed = std::max(
            {needed, seen.z + std::abs(seen.x) / slope.x, seen.z + std::abs(seen.y) / slope.y});
    }
    return needed;
}

double CameraController::eye_distance(glm::dvec2 size) const {
    if (mode() != CameraMode::pan_zoom) {
        return distance(size);
    }
    const double aside = framed_ ? std::abs(centre_of(*framed_).z - target_.z) : 0;
    const double thickness = framed_ ? framed_->high.z - framed_->low.z : 0;
    return calibration_ && distance_ && *distance_ > aside + thickness / 2
               ? *distance_
               : std::max(8 * radius() + aside, 16 * resolution_at({0, 0, target_.z}));
}

CameraController::Calibration CameraController::intrinsics(glm::dvec2 size) const {
    if (calibration_) {
        return calibration_->fitted_to(size);
    }
    if (!is_orthographic()) {
        return {glm::dvec2(size.y / 2 / std::tan(field_of_view_ / 2)), size / 2.0, size};
    }
    const glm::dvec2 extent = orbits_orthographically_ ? glm::dvec2(2 * radius())
                              : framed_                ? glm::dvec2(framed_->high - framed_->low)
                                                       : glm::dvec2(0);
    const double span = std::max(extent.y, extent.x * size.y / size.x) *
                        (contents.is_measured && !contents.rows_run_down ? 1 + 2 * margin : 1);
    return {glm::dvec2(size.y / span_.value_or(span > 0 ? span : 2 * radius())), size / 2.0, size};
}

glm::dvec2 CameraController::pixels_per_unit(glm::dvec2 size) const {
    return intrinsics(size).focal / (is_orthographic() ? 1 : distance(size));
}

ViewMatrices CameraController::matrices(glm::dvec2 size) const {
    const double away = eye_distance(size);
    const glm::dvec3 back = orientation()[2];
    const bool is_exact =
        exact_eye_ && (mode() != CameraMode::pan_zoom || (calibration_ && distance_ == away));
    const glm::dvec3 eye = is_exact ? *exact_eye_ : target_ + away * back;
    // Orthographic depth ends at twice this distance, which must reach past the data.
    const double depth =
        orbits_orthographically_ && framed_
            ? std::max(away, glm::dot(eye - centre_of(*framed_), back) / 2 + radius())
            : away;
    const Calibration seen = intrinsics(size);
    return {glm::translate(glm::dmat4(warp_ * glm::transpose(axes())), -eye),
            lens(seen.focal, seen.centre, size, depth, is_orthographic()),
            eye,
            away,
            is_orthographic(),
            seen.focal,
            seen.centre};
}

void CameraController::frame(const Bounds& all, const std::optional<Bounds>& rest) {
    whole_radius_ = radius_of(cut_off(all));
    has_strays_ = rest.has_value();
    shows_strays_ = shows_strays_ && has_strays_;
    const bool takes_rest = has_strays_ && !shows_strays_;
    const Bounds bounds = cut_off(takes_rest ? *rest : all);
    latest_ = bounds;
    if (!follows_) {
        // Under an adopted camera the bounds decide only the clipping planes. Under another they
        // may decide the picture's scale, which must stay as it is.
        if (!framed_ || calibration_ || follows_depth_) {
            framed_ = bounds;
        }
        if (follows_depth_) {
            find_depth();
        }
        return;
    }
    if (std::exchange(framed_rest_, takes_rest) == takes_rest && framed_ && contents.is_measured &&
        still_fits(bounds, *framed_)) {
        return;
    }
    framed_ = bounds;
    if (!target_is_fixed_) {
        target_ = centre_of(bounds);
        if (fixed_eye_) {
            look_from(*fixed_eye_);
        }
    }
}

void CameraController::find_depth() {
    // The result depends on the eye and the bounds alone, so still data leaves the camera still.
    const glm::dvec3 back = orientation()[2];
    const glm::dvec3 eye = *fixed_eye_;
    exact_eye_ = target_ = eye;
    const double depth = glm::dot(eye - centre_of(*framed_), back);
    if (is_orthographic()) {
        distance_ = depth > 0 ? depth : radius();
    } else {
        // The clipping planes follow from the distance. The near one must stay short of the data,
        // and the far one must lie beyond it.
        const double gap = length_of(eye - glm::clamp(eye, framed_->low, framed_->high));
        const double least = (gap > 0 ? radius_of(*framed_) : radius()) / 100;
        distance_ = std::max(least, std::clamp(depth, gap, 50 * gap));
    }
    target_ = eye - *distance_ * back;
    if (mode() == CameraMode::pan_zoom && depth <= 0) {
        // A 2D panel shows its data wherever that lies along z, so the eye steps back.
        target_.z = centre_of(*framed_).z;
        exact_eye_.reset();
    }
    home_ = {eye, target_};
}

void CameraController::reset() {
    CameraController fresh;
    fresh.contents = contents;
    fresh.takes_left_drag = takes_left_drag;
    fresh.mode_ = mode_;
    fresh.up_ = up_;
    fresh.field_of_view_ = field_of_view_;
    fresh.orbits_orthographically_ = orbits_orthographically_;
    fresh.home_ = home_;
    fresh.has_strays_ = has_strays_;
    fresh.shows_strays_ = has_strays_ && (!shows_strays_ || is_touched_);
    if (home_ && !framed_ && !contents.is_measured) {
        fresh.target_ = home_->second;
        fresh.look_from(home_->first);
        fresh.given_length_ = given_length_;
        fresh.warp_ = warp_;
        fresh.calibration_ = calibration_;
        if (fresh.calibration_) {
            fresh.calibration_->zoom = 1;
        }
    }
    *this = fresh;
}

void CameraController::face(glm::dvec3 back) {
    const glm::dvec3 level = glm::transpose(level_axes()) * back;
    pitch_ = std::atan2(level.y, std::hypot(level.x, level.z));
    yaw_ = std::atan2(level.x, level.z);
}

void CameraController::look_from(glm::dvec3 eye) {
    exact_eye_.reset();
    if (const double length = length_of(eye - target_); length > 0) {
        distance_ = length;
        exact_eye_ = eye;
        face(eye - target_);
    }
}

void CameraController::set(const CameraOptions& options, glm::dvec2 size) {
    const auto position = vector_of("position", options.position);
    const auto target = vector_of("target", options.target);
    const auto up = vector_of("up", options.up);
    if (up == glm::dvec3(0) || (position && position == target)) {
        throw Error(up == glm::dvec3(0) ? "the camera's up is zero; give a direction"
                                        : "the camera's position is its target; move one of them");
    }
    check_settings(options);
    const glm::dvec3 eye = position.value_or(matrices(size).eye);
    const bool keeps_eye =
        position || ((fixed_eye_ || !follows_) && mode() != CameraMode::pan_zoom);
    const bool places = position || target || options.span;
    const bool poses = position || target || up;
    const bool was_orthographic = is_orthographic();
    const bool was_flat = mode() == CameraMode::pan_zoom;
    mode_ = options.mode.value_or(mode_);
    orbits_orthographically_ = orbits_orthographically_ && !options.mode && !options.field_of_view;
    const bool is_flat = mode() == CameraMode::pan_zoom;
    const bool changes_kind = is_orthographic() != was_orthographic || is_flat != was_flat;
    if (changes_kind ||
        (is_orthographic() ? options.span.has_value() : options.field_of_view.has_value())) {
        calibration_.reset();
    }
    if (poses || changes_kind) {
        warp_ = glm::dmat3(1);
        exact_eye_.reset();
        follows_depth_ = false;
    }
    takes_left_drag = options.left_drag.value_or(takes_left_drag);
    field_of_view_ = options.field_of_view ? *options.field_of_view * pi / 180 : field_of_view_;
    span_ = options.span ? options.span : span_;
    up_ = up ? *up / length_of(*up) : up_;
    target_ = target.value_or(target_);
    target_is_fixed_ = target_is_fixed_ || target;
    if (position && !target && is_flat) {
        target_ = {position->x, position->y, target_.z};
        target_is_fixed_ = true;
    }
    if (keeps_eye) {
        home_ = {eye, target_};
        fixed_eye_ = eye;
        if (!exact_eye_) {
            look_from(eye);
        }
        exact_eye_ = is_flat ? std::nullopt : exact_eye_;
    }
    if (target_is_fixed_ && (is_flat ? span_.has_value() : fixed_eye_.has_value())) {
        follows_ = false;
        framed_rest_ = framed_rest_ && !places;
    }
    if (options.span || (position && target_is_fixed_ && !is_flat)) {
        given_length_ = options.span ? options.span : distance_;
    }
    is_touched_ = is_touched_ || places || poses;
}

void CameraController::adopt(const Camera& camera, glm::dvec2 size) {
    const std::optional<double> given_distance = distance_of(camera);
    const ViewMatrices given = to_matrices(camera, given_distance.value_or(distance(size)));
    // A view may also scale the world. That is taken out, so that lengths are the world's.
    const glm::dmat3 view = given.view;
    double scale = length_of(glm::transpose(view)[2]);
    scale = std::abs(scale - 1) < 1e-5 ? 1 : scale;
    const glm::dmat3 pose = inverse_of(view / scale);
    const bool is_flat = given.is_face_on() && pose[0].x > 0 && pose[1].y * pose[2].z > 0;

    mode_ = is_flat                                       ? CameraMode::pan_zoom
            : mode() == CameraMode::fly && !given.is_flat ? CameraMode::fly
                                                          : CameraMode::orbit;
    orbits_orthographically_ = given.is_flat && !is_flat;
    up_ = is_flat ? glm::dvec3(0, std::copysign(1, pose[1].y), 0) : up_of(pose, up());
    face(pose[2]);
    warp_ = view / scale * axes();
    calibration_ = {given.focal * (given.is_flat ? scale : 1), given.centre,
                    glm::dvec2(camera.width, camera.height)};
    // What is left of the intrinsics once the calibration is dropped.
    const double height = camera.height / calibration_->focal.y;
    span_ = given.is_flat ? std::optional(height) : span_;
    field_of_view_ = given.is_flat ? field_of_view_ : 2 * std::atan(height / 2);

    distance_ = std::max(given.distance / (given_distance ? scale : 1), resolution_at(given.eye));
    target_ = given.eye - *distance_ * pose[2];
    exact_eye_ = fixed_eye_ = given.eye;
    home_ = {given.eye, target_};
    given_length_ = given.is_flat ? span_ : given_distance ? distance_ : std::nullopt;
    target_is_fixed_ = is_touched_ = true;
    follows_ = framed_rest_ = false;
    follows_depth_ = !given_distance;
    framed_ = latest_;
    if (follows_depth_ && framed_) {
        find_depth();
    }
}

void CameraController::look_through(const Camera& camera, glm::dvec2 size) {
    const glm::dvec3 pivot = target_;
    adopt(camera, size);
    const glm::dvec3 eye = matrices(size).eye;
    const glm::dvec3 back = orientation()[2];
    given_length_ = distance_ =
        std::max({distance(size), glm::dot(eye - pivot, back), length_of(eye - pivot) / 2});
    target_ = eye - distance(size) * back;
    home_ = {eye, target_};
    follows_depth_ = false;
}

void CameraController::suggest_up(glm::dvec3 up) {
    // Within about ten degrees, so that poses which are being refined do not rock the picture.
    constexpr double alike = 0.985;
    if (is_touched_ || glm::dot(up, this->up()) > alike) {
        return;
    }
    const glm::dvec3 axis = glm::sign(up) * glm::step(alike, glm::abs(up));
    up_ = axis == glm::dvec3(0) ? up : axis;
}

void CameraController::take_over() noexcept {
    exact_eye_.reset();
    follows_ = follows_depth_ = false;
    is_touched_ = true;
}

double CameraController::within_reach(double length, double now) const {
    const double given = given_length_.value_or(radius());
    const double least = std::max(1e-7 * std::min(radius(), given), resolution_at(target_));
    const double most = 1e4 * std::max({radius(), whole_radius_, given});
    return std::clamp(length, std::min(least, now), std::max(most, now));
}

void CameraController::widen(double factor, glm::dvec2 size) {
    if (!is_orthographic()) {
        distance_ = distance(size) * factor;
    } else if (calibration_) {
        calibration_->zoom /= factor;
    } else {
        span_ = size.y / pixels_per_unit(size).y * factor;
    }
}

void CameraController::look_at(const Bounds& place, glm::dvec2 size) {
    const Bounds cell = cut_off(place);
    const glm::dvec3 sides = cell.high - cell.low;
    double longest = 0;
    double shortest = furthest;
    for (int axis = 0; axis < (mode() == CameraMode::pan_zoom ? 2 : 3); ++axis) {
        longest = std::max(longest, sides[axis]);
        shortest = sides[axis] > 0 ? std::min(shortest, sides[axis]) : shortest;
    }
    // How much of the world the panel's shorter side shows. A cell fills a sixteenth to a half of
    // that, and more than a sixteenth if it is thin. A point is seen among its neighbours.
    const glm::dvec2 in_view = size / pixels_per_unit(size);
    const double now = std::min(in_view.x, in_view.y);
    const double wanted =
        longest > 0
            ? std::clamp(now, 2 * longest, std::clamp(64 * shortest, 2 * longest, 16 * longest))
            : std::min(now, radius() / 2);
    widen(std::max(wanted, 16 * resolution_at(centre_of(cell))) / now, size);
    target_ = centre_of(cell);
    if (calibration_) {
        calibration_->centre = calibration_->size / 2.0;
    }
    take_over();
}

void CameraController::rescale(const Rescaling& change) {
    const auto carry = [&](auto&... places) {
        ((places = places ? std::optional(change.of(*places)) : std::nullopt), ...);
    };
    carry(framed_, latest_, fixed_eye_, exact_eye_);
    target_ = change.of(target_);
    if (home_) {
        home_ = {change.of(home_->first), change.of(home_->second)};
    }
    for (std::optional<double>* length : {&given_length_, &distance_, &span_}) {
        *length = *length ? std::optional(**length * change.scale) : std::nullopt;
    }
    whole_radius_ *= change.scale;
    if (calibration_ && is_orthographic()) {
        calibration_->focal /= change.scale;
    }
}

void CameraController::turn(glm::dvec2 move, glm::dvec2 size) {
    const glm::dvec3 eye = matrices(size).eye;
    const bool flies = mode() == CameraMode::fly;
    const double rate = (flies ? 1.5 * field_of_view_ : pi) / size.y;
    yaw_ = std::remainder(yaw_ - move.x * rate, 2 * pi);
    pitch_ = std::clamp(pitch_ + move.y * rate, -pi / 2, pi / 2);
    fixed_eye_.reset();
    exact_eye_.reset();
    follows_depth_ = false;
    is_touched_ = true;
    if (flies) {
        distance_ = distance(size);
        target_ = eye - *distance_ * orientation()[2];
        take_over();
        exact_eye_ = eye;
    }
}

void CameraController::pan(glm::dvec2 move, glm::dvec2 size) {
    target_ += orientation() * glm::dvec3(glm::dvec2(-move.x, move.y) / pixels_per_unit(size), 0);
    take_over();
}

void CameraController::zoom(double notches, glm::dvec2 cursor, glm::dvec2 size) {
    if (mode() == CameraMode::fly) {
        fly({0, 0, -0.1 * notches}, size);
        return;
    }
    const double now = is_orthographic() ? size.y / pixels_per_unit(size).y : distance(size);
    const double factor =
        within_reach(now * std::pow(0.9, std::clamp(notches, -100.0, 100.0)), now) / now;
    if (mode() == CameraMode::pan_zoom) {
        // What is under the cursor stays there.
        pan((intrinsics(size).centre - cursor) * (1 - factor), size);
    }
    widen(factor, size);
    take_over();
}

void CameraController::fly(glm::dvec3 move, glm::dvec2 size) {
    distance_ = distance(size);
    target_ += orientation() * move * *distance_;
    take_over();
}

} // namespace transom::present
