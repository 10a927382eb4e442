#include "present/view/rig.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace transom::present {
namespace {

constexpr double pi = std::numbers::pi;
/// Round data whose bounds are measured, as a share of its size.
constexpr double margin = 0.05;

std::optional<glm::dvec3> vector_of(const char* option,
                                    const std::optional<std::array<float, 3>>& given) {
    if (!given) {
        return std::nullopt;
    }
    const auto [x, y, z] = *given;
    if (!std::isfinite(double{x} + y + z)) {
        throw Error(
            fmt::format("the camera's {} is ({}, {}, {}); give finite numbers", option, x, y, z));
    }
    return glm::dvec3(x, y, z);
}

glm::dmat3 turned_by(double yaw, double pitch) {
    const glm::dvec3 right(std::cos(yaw), 0, -std::sin(yaw));
    const glm::dvec3 back(std::cos(pitch) * std::sin(yaw), std::sin(pitch),
                          std::cos(pitch) * std::cos(yaw));
    return {right, glm::cross(back, right), back};
}

} // namespace

CameraMode Rig::mode() const noexcept {
    return mode_ != CameraMode::automatic             ? mode_
           : contents.has_flat && !contents.has_solid ? CameraMode::pan_zoom
                                                      : CameraMode::orbit;
}

glm::dmat3 Rig::level_axes() const {
    const glm::dvec3 up = this->up();
    const glm::dvec3 aside = std::abs(up.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const glm::dvec3 right = glm::normalize(aside - glm::dot(aside, up) * up);
    return {right, up, glm::cross(right, up)};
}

glm::dmat3 Rig::axes() const {
    if (mode() == CameraMode::pan_zoom) {
        const double up = (up_ ? up_->y < 0 : contents.rows_run_down) ? -1 : 1;
        return {1, 0, 0, 0, up, 0, 0, 0, up};
    }
    return level_axes() * turned_by(yaw_, pitch_);
}

double Rig::radius() const {
    const double half = framed_ ? glm::length(framed_->high - framed_->low) / 2 : 0;
    return half > 0 ? half : std::max(1.35, 1e-3 * glm::length(target_));
}

double Rig::distance(glm::dvec2 size) const {
    if (distance_) {
        return *distance_;
    }
    // The box's corners just fit from the first angle, so that turning does not change it.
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

double Rig::pixels_per_unit(glm::dvec2 size) const {
    if (mode() != CameraMode::pan_zoom) {
        return size.y / 2 / std::tan(field_of_view_ / 2) / distance(size);
    }
    const glm::dvec2 extent = framed_ ? glm::dvec2(framed_->high - framed_->low) : glm::dvec2(0);
    const double span = std::max(extent.y, extent.x * size.y / size.x) *
                        (contents.is_measured && !contents.rows_run_down ? 1 + 2 * margin : 1);
    return size.y / span_.value_or(span > 0 ? span : 2 * radius());
}

Sight Rig::sight(glm::dvec2 size) const {
    const bool is_flat = mode() == CameraMode::pan_zoom;
    const double aside = framed_ ? std::abs((framed_->low.z + framed_->high.z) / 2 - target_.z) : 0;
    const double away = is_flat ? 8 * radius() + aside : distance(size);
    const glm::dmat3 turned = axes();
    const glm::dvec3 eye = target_ + away * turned[2];
    const glm::dvec2 focal(pixels_per_unit(size) * (is_flat ? 1 : away));
    return {glm::translate(glm::dmat4(glm::transpose(turned)), -eye),
            lens(focal, size / 2.0, size, away, is_flat), eye, away, is_flat};
}

void Rig::frame(const Bounds& bounds) {
    if (!follows_ && framed_) {
        return;
    }
    if (framed_ && contents.is_measured) {
        const glm::dvec3 size = framed_->high - framed_->low;
        const double slack = margin * std::max({size.x, size.y, size.z}) / 2;
        if (glm::all(glm::greaterThanEqual(bounds.low, framed_->low - slack)) &&
            glm::all(glm::lessThanEqual(bounds.high, framed_->high + slack)) &&
            glm::length(bounds.high - bounds.low) >= 0.5 * glm::length(size)) {
            return;
        }
    }
    framed_ = bounds;
    if (follows_ && !target_is_fixed_) {
        target_ = (bounds.low + bounds.high) / 2.0;
        if (fixed_eye_) {
            look_from(*fixed_eye_);
        }
    }
}

void Rig::reset() {
    Rig fresh;
    fresh.contents = contents;
    fresh.takes_left_drag = takes_left_drag;
    fresh.mode_ = mode_;
    fresh.up_ = up_;
    fresh.field_of_view_ = field_of_view_;
    fresh.home_ = home_;
    if (home_ && !framed_ && !contents.is_measured) {
        fresh.target_ = home_->second;
        fresh.look_from(home_->first);
    }
    *this = fresh;
}

void Rig::look_from(glm::dvec3 eye) {
    const glm::dvec3 back = glm::transpose(level_axes()) * (eye - target_);
    if (const double length = glm::length(back); length > 0) {
        distance_ = length;
        pitch_ = std::asin(std::clamp(back.y / length, -1.0, 1.0));
        yaw_ = std::atan2(back.x, back.z);
    }
}

void Rig::set(const CameraOptions& options, glm::dvec2 size) {
    const auto position = vector_of("position", options.position);
    const auto target = vector_of("target", options.target);
    const auto up = vector_of("up", options.up);
    if (up == glm::dvec3(0) || (position && position == target)) {
        throw Error(up == glm::dvec3(0) ? "the camera's up is zero; give a direction"
                                        : "the camera's position is its target; move one of them");
    }
    if (const float degrees = options.field_of_view.value_or(1);
        !(degrees >= 0.01 && degrees <= 179)) {
        throw Error(fmt::format("the field of view is {}; give degrees from 0.01 to 179", degrees));
    }
    if (const float span = options.span.value_or(1); !(span > 0 && std::isfinite(span))) {
        throw Error(fmt::format("the camera's span is {}; give a finite length above zero", span));
    }
    if (options.mode &&
        (options.mode < CameraMode::automatic || options.mode > CameraMode::pan_zoom)) {
        throw Error("the camera's mode is none of the enumerators");
    }
    const glm::dvec3 eye = position.value_or(sight(size).eye);
    const bool keeps_eye =
        position || ((fixed_eye_ || !follows_) && mode() != CameraMode::pan_zoom);
    mode_ = options.mode.value_or(mode_);
    takes_left_drag = options.left_drag.value_or(takes_left_drag);
    field_of_view_ = options.field_of_view ? *options.field_of_view * pi / 180 : field_of_view_;
    span_ = options.span ? std::optional<double>(options.span) : span_;
    up_ = up ? glm::normalize(*up) : up_;
    target_ = target.value_or(target_);
    target_is_fixed_ = target_is_fixed_ || target;
    if (position && !target && mode() == CameraMode::pan_zoom) {
        target_ = {position->x, position->y, target_.z};
        target_is_fixed_ = true;
    }
    if (keeps_eye) {
        home_ = {eye, target_};
        look_from(eye);
        fixed_eye_ = eye;
    }
    follows_ = follows_ &&
               !(target_is_fixed_ &&
                 (mode() == CameraMode::pan_zoom ? span_.has_value() : fixed_eye_.has_value()));
}

void Rig::turn(glm::dvec2 move, glm::dvec2 size) {
    const glm::dvec3 eye = sight(size).eye;
    const bool flies = mode() == CameraMode::fly;
    const double rate = (flies ? 1.5 * field_of_view_ : pi) / size.y;
    yaw_ = std::remainder(yaw_ - move.x * rate, 2 * pi);
    pitch_ = std::clamp(pitch_ + move.y * rate, -pi / 2, pi / 2);
    fixed_eye_.reset();
    if (flies) {
        distance_ = distance(size);
        target_ = eye - *distance_ * axes()[2];
        follows_ = false;
    }
}

void Rig::pan(glm::dvec2 move, glm::dvec2 size) {
    target_ += axes() * glm::dvec3(-move.x, move.y, 0) / pixels_per_unit(size);
    follows_ = false;
}

void Rig::zoom(double notches, glm::dvec2 cursor, glm::dvec2 size) {
    const double factor = std::pow(0.9, std::clamp(notches, -100.0, 100.0));
    const auto within_reach = [&](double length) {
        return std::clamp(length, 1e-7 * radius(), 1e4 * radius());
    };
    if (mode() == CameraMode::fly) {
        fly({0, 0, -0.1 * notches}, size);
    } else if (mode() == CameraMode::orbit) {
        distance_ = within_reach(distance(size) * factor);
    } else {
        // What is under the cursor stays there.
        pan(size / 2.0 - cursor, size);
        span_ = within_reach(size.y / pixels_per_unit(size) * factor);
        pan(cursor - size / 2.0, size);
    }
    follows_ = false;
}

void Rig::fly(glm::dvec3 move, glm::dvec2 size) {
    distance_ = distance(size);
    target_ += axes() * move * *distance_;
    follows_ = false;
}

} // namespace transom::present
