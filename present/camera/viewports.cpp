#include "present/camera/viewports.hpp"

#include "base/camera_check.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

std::size_t checked_panel(int panel) {
    if (panel < 0 || panel >= most_panels) {
        throw Error(
            fmt::format("there is no panel {}; give one from 0 to {}", panel, most_panels - 1));
    }
    return static_cast<std::size_t>(panel);
}

unsigned checked_key(const std::string& name) {
    const unsigned key = key_named(name);
    if (key == key_names.size()) {
        throw Error(fmt::format("\"{}\" is no key; name one in lower case, such as \"w\", \"3\", "
                                "\"f1\", \"space\", \"left\" or \"shift\"",
                                name));
    }
    return key;
}

} // namespace

void Viewports::arrange(std::span<const CameraController::Contents> panels) {
    const std::scoped_lock lock(mutex_);
    count_ = panels.size();
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        panels_[panel].controller.contents =
            panel < count_ ? panels[panel] : CameraController::Contents{};
    }
    in_use_ = std::min(in_use_, count_ - 1);
    update_layout();
}

void Viewports::copy_cameras(const Viewports& other) {
    const std::scoped_lock lock(other.mutex_);
    panels_ = other.panels_;
    for (Panel& panel : panels_) {
        // A program can claim the left drag in its own viewer. It gets no events from this one, so
        // here the drag moves the camera.
        panel.controller.takes_left_drag = true;
    }
}

void Viewports::resize(VkExtent2D extent, float scale) {
    const std::scoped_lock lock(mutex_);
    extent_ = extent;
    scale_ = scale;
    update_layout();
}

void Viewports::update_layout() {
    layout_ = lay_out(furnishing_, count_, extent_, scale_);
}

void Viewports::furnish(const std::function<void(Furnishing&)>& change) {
    const std::scoped_lock lock(mutex_);
    const Furnishing before = furnishing_;
    change(furnishing_);
    if (furnishing_ != before) {
        update_layout();
    }
}

PictureLayout Viewports::layout() const {
    const std::scoped_lock lock(mutex_);
    return layout_;
}

PictureLayout Viewports::layout_for(VkExtent2D extent, float scale, bool has_controls,
                                    std::size_t panels) const {
    const std::scoped_lock lock(mutex_);
    Furnishing wanted = furnishing_;
    wanted.controls = has_controls ? wanted.controls : Furnishing::Controls::none;
    return lay_out(wanted, std::max(count_, panels), extent, scale);
}

VkExtent2D Viewports::extent() const {
    const std::scoped_lock lock(mutex_);
    return extent_;
}

std::size_t Viewports::panels() const {
    const std::scoped_lock lock(mutex_);
    return count_;
}

VkRect2D Viewports::area(std::size_t panel) const {
    return rectangle_of(panel < count_
                            ? layout_.panels[panel].data
                            : lay_out(furnishing_, panel + 1, extent_, scale_).panels[panel].data);
}

glm::dvec2 Viewports::cursor_in_panel() const {
    return {pointer_.x - area(in_use_).offset.x, pointer_.y - area(in_use_).offset.y};
}

bool Viewports::frame(std::size_t panel, const Bounds& all, const std::optional<Bounds>& rest,
                      std::optional<glm::dvec3> up) {
    const std::scoped_lock lock(mutex_);
    CameraController& controller = panels_[panel].controller;
    const glm::dvec2 size = size_of(area(panel).extent);
    const ViewMatrices before = controller.matrices(size);
    const bool left_out = controller.leaves_out_strays();
    if (up) {
        controller.suggest_up(*up);
    }
    controller.frame(all, rest);
    return controller.matrices(size) != before || controller.leaves_out_strays() != left_out;
}

bool Viewports::leaves_out_strays(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return panels_[panel].controller.leaves_out_strays();
}

bool Viewports::follows_data(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return panels_[panel].controller.follows_data();
}

ViewMatrices Viewports::matrices(std::size_t panel, VkExtent2D size) const {
    const std::scoped_lock lock(mutex_);
    return panels_[panel].controller.matrices(size_of(size));
}

Pointer Viewports::pointer() const {
    const std::scoped_lock lock(mutex_);
    return pointer_;
}

glm::dvec2 Viewports::cursor_in(std::size_t panel, VkExtent2D size) const {
    const std::scoped_lock lock(mutex_);
    const auto [corner, own] = area(panel);
    return glm::dvec2(pointer_.x - corner.x, pointer_.y - corner.y) * size_of(size) / size_of(own);
}

std::size_t Viewports::panel_in_use() const {
    const std::scoped_lock lock(mutex_);
    return in_use_;
}

bool Viewports::set_hovered(Hovered hovered) {
    const std::scoped_lock lock(mutex_);
    hovered_ = std::move(hovered);
    return settle_click(true);
}

bool Viewports::settle_click(bool is_final) {
    const std::optional<Clicks::Jump> jump = clicks_.settle(hovered_, click_slack(), is_final);
    if (!jump) {
        return false;
    }
    const auto panel = static_cast<std::size_t>(jump->panel);
    panels_[panel].controller.look_through(jump->camera, size_of(area(panel).extent));
    hovered_.reset();
    return true;
}

void Viewports::end_click() {
    const std::scoped_lock lock(mutex_);
    clicks_.settle(std::nullopt, 0, true);
}

std::optional<Mouse> Viewports::take_click() {
    const std::scoped_lock lock(mutex_);
    return clicks_.take();
}

void Viewports::drag(glm::dvec2 move) {
    CameraController& controller = panels_[in_use_].controller;
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const bool left = (pointer_.buttons & 1U) != 0 && controller.takes_left_drag;
    // A drag with the control key held is left to the program.
    if (is_down("control") || move == glm::dvec2(0) || (!left && pointer_.buttons <= 1)) {
        return;
    }
    const bool turns = controller.takes_left_drag ? left : (pointer_.buttons & 2U) != 0;
    if (turns && !is_down("shift") && controller.mode() != CameraMode::pan_zoom) {
        controller.turn(move, size);
    } else {
        controller.pan(move, size);
    }
}

bool Viewports::handle_event(const Event& event) {
    const std::scoped_lock lock(mutex_);
    const glm::dvec2 move = glm::dvec2(event.x, event.y) - glm::dvec2(pointer_.x, pointer_.y);
    pointer_.follow(event);
    for (std::size_t panel = 0; panel < count_ && pointer_.buttons == 0; ++panel) {
        const Area& cell = layout_.panels[panel].cell;
        in_use_ = pointer_.x >= cell.left && pointer_.y >= cell.top ? panel : in_use_;
    }
    CameraController& controller = panels_[in_use_].controller;
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const ViewMatrices before = controller.matrices(size);
    if (event.kind == Event::Kind::move) {
        drag(move);
        clicks_.move({pointer_.x, pointer_.y}, click_slack());
    } else if (event.kind == Event::Kind::press && pointer_.buttons == 1) {
        clicks_.press({pointer_.x, pointer_.y});
    } else if (event.kind == Event::Kind::release && event.code == 0) {
        clicks_.release(bare_mouse());
        return settle_click(false);
    } else if (event.kind == Event::Kind::scroll && !is_down("control")) {
        controller.zoom(event.y, cursor_in_panel(), size);
    } else if (event.kind == Event::Kind::key_press) {
        ++down_[event.code];
        ++presses_[event.code];
    } else if (event.kind == Event::Kind::key_release) {
        down_[event.code] = std::max(down_[event.code] - 1, 0);
    }
    return controller.matrices(size) != before;
}

bool Viewports::fly(double seconds) {
    const std::scoped_lock lock(mutex_);
    const auto axis = [&](std::string_view forwards, std::string_view backwards) {
        return (is_down(forwards) ? 1.0 : 0.0) - (is_down(backwards) ? 1.0 : 0.0);
    };
    const glm::dvec3 way = {axis("d", "a"), axis("e", "q"), axis("s", "w")};
    CameraController& controller = panels_[in_use_].controller;
    if (controller.mode() != CameraMode::fly || way == glm::dvec3(0)) {
        return false;
    }
    controller.fly(way * seconds * (is_down("shift") ? 1.2 : 0.3), size_of(area(in_use_).extent));
    return true;
}

void Viewports::reset_cameras() {
    const std::scoped_lock lock(mutex_);
    for (Panel& panel : panels_) {
        panel.controller.reset();
    }
}

void Viewports::look_at(std::size_t panel, const Bounds& place) {
    const std::scoped_lock lock(mutex_);
    panels_[panel].controller.look_at(place, size_of(area(panel).extent));
}

CameraMode Viewports::mode(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return panels_[panel].controller.mode();
}

Camera Viewports::camera(Convention convention, int panel) {
    if (convention != Convention::opengl && convention != Convention::opencv) {
        throw Error("the convention is none of the enumerators");
    }
    const std::scoped_lock lock(mutex_);
    Panel& own = panels_[checked_panel(panel)];
    const glm::dvec2 size = size_of(area(checked_panel(panel)).extent);
    const ViewMatrices matrices = own.controller.matrices(size);
    if (own.last_reported != matrices || own.last_reported_size != size) {
        own = {own.controller, matrices, size, own.version + 1};
    }
    Camera camera = to_camera(matrices, size, convention);
    camera.version = own.version;
    return camera;
}

void Viewports::set_camera(const CameraOptions& options) {
    const std::scoped_lock lock(mutex_);
    const std::size_t panel = checked_panel(options.panel);
    panels_[panel].controller.set(options, size_of(area(panel).extent));
}

void Viewports::set_camera(const Camera& camera, int panel) {
    base::check_camera(camera);
    const std::scoped_lock lock(mutex_);
    const std::size_t index = checked_panel(panel);
    panels_[index].controller.adopt(camera, size_of(area(index).extent));
}

Mouse Viewports::mouse() const {
    const std::scoped_lock lock(mutex_);
    Mouse now = bare_mouse();
    if (hovered_) {
        now.hovered = hovered_->picked;
        if (const std::optional<glm::dvec3>& place = hovered_->place) {
            now.position = {place->x, place->y, place->z};
        }
    }
    return now;
}

Mouse Viewports::bare_mouse() const {
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const ViewMatrices matrices = panels_[in_use_].controller.matrices(size);
    // The cursor points at the middle of its pixel.
    const glm::dvec3 place =
        matrices.to_world(glm::floor(cursor_in_panel()) + 0.5, std::nullopt, size);
    const auto is_pressed = [&](unsigned button) { return (pointer_.buttons >> button & 1U) != 0; };
    glm::vec2 cursor = cursor_in_panel();
    const Area& own = layout_.panels[in_use_].cell;
    for (std::size_t panel = 0; panel < in_use_; ++panel) {
        const PictureLayout::Panel& other = layout_.panels[panel];
        cursor += glm::vec2(other.cell.top == own.top ? other.data.width() : 0,
                            other.cell.left == own.left ? other.data.height() : 0);
    }
    return {cursor.x,
            cursor.y,
            static_cast<int>(in_use_),
            {place.x, place.y, place.z},
            is_pressed(0),
            is_pressed(1),
            is_pressed(2)};
}

bool Viewports::key_down(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return down_[checked_key(name)] > 0;
}

bool Viewports::take_key_press(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    unsigned& presses = presses_[checked_key(name)];
    return presses > 0 && presses-- > 0;
}

} // namespace transom::present
