#include "present/view/stage.hpp"

#include "interop/camera.hpp"

#include <fmt/format.h>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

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

std::array<float, 3> as_floats(glm::vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

} // namespace

void Stage::arrange(const Layers& layers) {
    const std::scoped_lock lock(mutex_);
    count_ = 1;
    for (Panel& panel : panels_) {
        panel.rig.contents = {};
    }
    for (const std::shared_ptr<const Placed>& layer : layers) {
        const Recipe& recipe = layer->recipe();
        const auto panel = static_cast<std::size_t>(recipe.panel);
        Rig::Contents& has = panels_[panel].rig.contents;
        has.has_solid = has.has_solid || recipe.space == Recipe::Space::solid;
        has.has_flat = has.has_flat || recipe.space == Recipe::Space::flat ||
                       recipe.space == Recipe::Space::backdrop;
        has.rows_run_down = has.rows_run_down || recipe.rows_run_down;
        has.is_measured = has.is_measured || recipe.is_measured;
        count_ = std::max(count_, panel + 1);
    }
    in_use_ = std::min(in_use_, count_ - 1);
}

void Stage::resize(VkExtent2D extent) {
    const std::scoped_lock lock(mutex_);
    extent_ = extent;
}

VkExtent2D Stage::extent() const {
    const std::scoped_lock lock(mutex_);
    return extent_;
}

std::size_t Stage::panels() const {
    const std::scoped_lock lock(mutex_);
    return count_;
}

VkRect2D Stage::area(std::size_t panel) const {
    return panel_area(panel, std::max(count_, panel + 1), extent_);
}

glm::dvec2 Stage::cursor_in_panel() const {
    return {pointer_.x - area(in_use_).offset.x, pointer_.y - area(in_use_).offset.y};
}

bool Stage::frame(std::size_t panel, const Bounds& bounds) {
    const std::scoped_lock lock(mutex_);
    Rig& rig = panels_[panel].rig;
    const glm::dvec2 size = size_of(area(panel).extent);
    const Sight before = rig.sight(size);
    rig.frame(bounds);
    return rig.sight(size) != before;
}

bool Stage::follows_data(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return panels_[panel].rig.follows_data();
}

Sight Stage::sight(std::size_t panel, VkExtent2D size) const {
    const std::scoped_lock lock(mutex_);
    return panels_[panel].rig.sight(size_of(size));
}

Pointer Stage::pointer() const {
    const std::scoped_lock lock(mutex_);
    return pointer_;
}

std::size_t Stage::panel_in_use() const {
    const std::scoped_lock lock(mutex_);
    return in_use_;
}

void Stage::set_hovered(std::optional<Picked> picked, std::optional<glm::dvec3> place) {
    const std::scoped_lock lock(mutex_);
    hovered_ = std::move(picked);
    hovered_place_ = place;
}

void Stage::drag(glm::dvec2 move) {
    Rig& rig = panels_[in_use_].rig;
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const bool left = (pointer_.buttons & 1U) != 0 && rig.takes_left_drag;
    // With control the drag is the program's.
    if (is_down("control") || move == glm::dvec2(0) || (!left && pointer_.buttons <= 1)) {
        return;
    }
    const bool turns = rig.takes_left_drag ? left : (pointer_.buttons & 2U) != 0;
    if (turns && !is_down("shift") && rig.mode() != CameraMode::pan_zoom) {
        rig.turn(move, size);
    } else {
        rig.pan(move, size);
    }
}

bool Stage::follow(const Event& event) {
    const std::scoped_lock lock(mutex_);
    const glm::dvec2 move = glm::dvec2(event.x, event.y) - glm::dvec2(pointer_.x, pointer_.y);
    pointer_.follow(event);
    for (std::size_t panel = 0; panel < count_ && pointer_.buttons == 0; ++panel) {
        const auto [corner, size] = area(panel);
        in_use_ = pointer_.x >= corner.x && pointer_.y >= corner.y ? panel : in_use_;
    }
    Rig& rig = panels_[in_use_].rig;
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const Sight before = rig.sight(size);
    if (event.kind == Event::Kind::move) {
        drag(move);
    } else if (event.kind == Event::Kind::scroll && !is_down("control")) {
        rig.zoom(event.y, cursor_in_panel(), size);
    } else if (event.kind == Event::Kind::key_press) {
        ++down_[event.code];
        ++presses_[event.code];
    } else if (event.kind == Event::Kind::key_release) {
        down_[event.code] = std::max(down_[event.code] - 1, 0);
    }
    return rig.sight(size) != before;
}

bool Stage::fly(double seconds) {
    const std::scoped_lock lock(mutex_);
    const auto axis = [&](std::string_view forwards, std::string_view backwards) {
        return (is_down(forwards) ? 1.0 : 0.0) - (is_down(backwards) ? 1.0 : 0.0);
    };
    const glm::dvec3 way = {axis("d", "a"), axis("e", "q"), axis("s", "w")};
    Rig& rig = panels_[in_use_].rig;
    if (rig.mode() != CameraMode::fly || way == glm::dvec3(0)) {
        return false;
    }
    rig.fly(way * seconds * (is_down("shift") ? 1.2 : 0.3), size_of(area(in_use_).extent));
    return true;
}

void Stage::reset_cameras() {
    const std::scoped_lock lock(mutex_);
    for (Panel& panel : panels_) {
        panel.rig.reset();
    }
}

CameraMode Stage::mode(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return panels_[panel].rig.mode();
}

Camera Stage::camera(Convention convention, int panel) {
    if (convention != Convention::opengl && convention != Convention::opencv) {
        throw Error("the convention is none of the enumerators");
    }
    const std::scoped_lock lock(mutex_);
    Panel& own = panels_[checked_panel(panel)];
    const glm::dvec2 size = size_of(area(checked_panel(panel)).extent);
    const Sight sight = own.rig.sight(size);
    if (own.told != sight || own.told_size != size) {
        own = {own.rig, sight, size, own.version + 1};
    }
    Camera camera = to_camera(sight, size, convention);
    camera.version = own.version;
    return camera;
}

void Stage::set_camera(const CameraOptions& options) {
    const std::scoped_lock lock(mutex_);
    const std::size_t panel = checked_panel(options.panel);
    panels_[panel].rig.set(options, size_of(area(panel).extent));
}

void Stage::set_camera(const Camera& camera, int panel) {
    interop::check_camera(camera);
    const std::scoped_lock lock(mutex_);
    Rig& rig = panels_[checked_panel(panel)].rig;
    const glm::dvec2 size = size_of(area(checked_panel(panel)).extent);
    const Sight sight = to_sight(camera, distance_of(camera).value_or(rig.sight(size).distance));
    const glm::dmat4 pose = glm::inverse(sight.view);
    const float height = static_cast<float>(camera.height) / camera.fy;
    CameraOptions options = {
        .target = as_floats(sight.eye - sight.distance * glm::normalize(glm::dvec3(pose[2]))),
        .up = as_floats(up_of(pose, rig.up()))};
    if (camera.orthographic) {
        options.mode = CameraMode::pan_zoom;
        options.span = height;
    } else {
        options.position = as_floats(sight.eye);
        options.field_of_view = glm::degrees(2 * std::atan(height / 2));
        options.mode = rig.mode() == CameraMode::fly ? CameraMode::fly : CameraMode::orbit;
    }
    rig.set(options, size);
}

Mouse Stage::mouse() const {
    const std::scoped_lock lock(mutex_);
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const Sight sight = panels_[in_use_].rig.sight(size);
    // The cursor points at the middle of its pixel.
    const glm::dvec3 place = hovered_place_.value_or(
        sight.to_world(glm::floor(cursor_in_panel()) + 0.5, std::nullopt, size));
    const auto is_pressed = [&](unsigned button) { return (pointer_.buttons >> button & 1U) != 0; };
    return {static_cast<float>(pointer_.x),
            static_cast<float>(pointer_.y),
            static_cast<int>(in_use_),
            {place.x, place.y, place.z},
            is_pressed(0),
            is_pressed(1),
            is_pressed(2),
            hovered_};
}

bool Stage::key_down(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    return down_[checked_key(name)] > 0;
}

bool Stage::take_key_press(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    unsigned& presses = presses_[checked_key(name)];
    return presses > 0 && presses-- > 0;
}

} // namespace transom::present
