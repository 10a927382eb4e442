#include "present/camera/viewports.hpp"

#include "base/camera_check.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace transom::present {

unsigned checked_key(const std::string& name) {
    const unsigned key = key_named(name);
    if (key == key_names.size()) {
        throw Error(fmt::format("\"{}\" is no key; name one in lower case, such as \"w\", \"3\", "
                                "\"f1\", \"space\", \"left\" or \"shift\"",
                                name));
    }
    return key;
}

void check_convention(Convention convention) {
    if (convention != Convention::opengl && convention != Convention::opencv) {
        throw Error("the convention is none of the enumerators");
    }
}

void Viewports::arrange(std::span<const CameraController::Contents> panels) {
    const std::scoped_lock lock(mutex_);
    count_ = panels.size();
    cameras_.set_contents(panels);
    in_use_ = std::min(in_use_, count_ - 1);
    update_layout();
}

void Viewports::copy_cameras(const Viewports& other) {
    const std::scoped_lock lock(other.mutex_);
    cameras_ = other.cameras_;
    // A program can claim the left drag in its own viewer. It gets no events from this one, so here
    // the drag moves the camera.
    cameras_.take_left_drags();
}

bool Viewports::mirror(const Viewports& original) {
    std::unique_lock theirs(original.mutex_);
    PanelCameras::Groups links = original.cameras_.links();
    Arrangement arrangement = original.furnishing_.arrangement;
    theirs.unlock();
    const std::scoped_lock lock(mutex_);
    if (links == cameras_.links() && arrangement == furnishing_.arrangement) {
        return false;
    }
    cameras_.link(std::move(links));
    furnishing_.arrangement = std::move(arrangement);
    update_layout();
    return true;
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

float Viewports::scale_for(VkExtent2D extent) const {
    const std::scoped_lock lock(mutex_);
    const glm::dvec2 larger = size_of(extent) / size_of(extent_);
    return scale_ * static_cast<float>(std::min(larger.x, larger.y));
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

bool Viewports::fit_camera(std::size_t panel, const Framing& framing) {
    const CameraController& controller = cameras_[panel];
    const glm::dvec2 size = size_of(area(panel).extent);
    const ViewMatrices before = controller.matrices(size);
    const bool left_out = controller.leaves_out_strays();
    cameras_.frame(panel, framing);
    return controller.matrices(size) != before || controller.leaves_out_strays() != left_out;
}

bool Viewports::frame(std::size_t panel, const Bounds& all, const std::optional<Bounds>& rest,
                      std::optional<glm::dvec3> up, const std::optional<ImageOutline>& images) {
    const std::scoped_lock lock(mutex_);
    return fit_camera(panel, {all, rest, up, images});
}

bool Viewports::frame_nothing(std::size_t panel) {
    const std::scoped_lock lock(mutex_);
    return fit_camera(panel, {});
}

bool Viewports::leaves_out_strays(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return cameras_[panel].leaves_out_strays();
}

bool Viewports::follows_data(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return cameras_[panel].follows_data();
}

ViewMatrices Viewports::matrices(std::size_t panel, VkExtent2D size) const {
    const std::scoped_lock lock(mutex_);
    return cameras_[panel].matrices(size_of(size));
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
    cameras_.move(panel, [&](CameraController& camera) {
        camera.look_through(jump->camera, size_of(area(panel).extent));
    });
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
    const CameraController& controller = cameras_[in_use_];
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const bool left = (pointer_.buttons & 1U) != 0 && controller.takes_left_drag;
    // A drag with the control key held is left to the program.
    if (is_down("control") || move == glm::dvec2(0) || (!left && pointer_.buttons <= 1)) {
        return;
    }
    const bool turns = controller.takes_left_drag ? left : (pointer_.buttons & 2U) != 0;
    if (turns && !is_down("shift") && controller.mode() != CameraMode::pan_zoom) {
        cameras_.move(in_use_, [&](CameraController& camera) { camera.turn(move, size); });
    } else {
        cameras_.move(in_use_, [&](CameraController& camera) { camera.pan(move, size); });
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
    const CameraController& controller = cameras_[in_use_];
    const glm::dvec2 size = size_of(area(in_use_).extent);
    const ViewMatrices before = controller.matrices(size);
    const glm::dvec2 cursor = cursor_in_panel();
    const bool is_over_data =
        std::min(cursor.x, cursor.y) >= 0 && cursor.x < size.x && cursor.y < size.y;
    if (event.kind == Event::Kind::move) {
        drag(move);
        clicks_.move({pointer_.x, pointer_.y}, click_slack());
    } else if (event.kind == Event::Kind::press && pointer_.buttons == 1 && is_over_data) {
        clicks_.press({pointer_.x, pointer_.y});
    } else if (event.kind == Event::Kind::release && event.code == 0) {
        clicks_.release(bare_mouse());
        return settle_click(false);
    } else if (event.kind == Event::Kind::scroll && !is_down("control") &&
               pointer_.y < layout_.panels[in_use_].cell.bottom) {
        cameras_.move(in_use_, [&](CameraController& camera) {
            camera.zoom(event.y, cursor_in_panel(), size);
        });
    } else if (event.kind == Event::Kind::key_press) {
        ++keys_.down[event.code];
        ++keys_.presses[event.code];
    } else if (event.kind == Event::Kind::key_release) {
        keys_.down[event.code] = std::max(keys_.down[event.code] - 1, 0);
    }
    return controller.matrices(size) != before;
}

bool Viewports::fly(double seconds) {
    const std::scoped_lock lock(mutex_);
    const auto axis = [&](std::string_view forwards, std::string_view backwards) {
        return (is_down(forwards) ? 1.0 : 0.0) - (is_down(backwards) ? 1.0 : 0.0);
    };
    const glm::dvec3 way = {axis("d", "a"), axis("e", "q"), axis("s", "w")};
    if (cameras_[in_use_].mode() != CameraMode::fly || way == glm::dvec3(0)) {
        return false;
    }
    cameras_.move(in_use_, [&](CameraController& camera) {
        camera.fly(way * seconds * (is_down("shift") ? 1.2 : 0.3), size_of(area(in_use_).extent));
    });
    return true;
}

void Viewports::reset_cameras() {
    const std::scoped_lock lock(mutex_);
    cameras_.reset();
}

void Viewports::toggle_flying() {
    const std::scoped_lock lock(mutex_);
    // Setting one camera sets those that are linked to it, which must not be toggled back.
    const PanelCameras before = cameras_;
    for (std::size_t panel = 0; panel < count_; ++panel) {
        const CameraMode mode = before[panel].mode();
        if (mode != CameraMode::pan_zoom && mode == cameras_[panel].mode()) {
            cameras_.move(panel, [&](CameraController& camera) {
                camera.set({.mode = mode == CameraMode::fly ? CameraMode::orbit : CameraMode::fly},
                           size_of(area(panel).extent));
            });
        }
    }
}

void Viewports::look_at(std::size_t panel, const Bounds& place) {
    const std::scoped_lock lock(mutex_);
    cameras_.move(panel, [&](CameraController& camera) {
        camera.look_at(place, size_of(area(panel).extent));
    });
}

CameraMode Viewports::mode(std::size_t panel) const {
    const std::scoped_lock lock(mutex_);
    return cameras_[panel].mode();
}

Camera Viewports::camera(Convention convention, int panel) {
    check_convention(convention);
    const std::scoped_lock lock(mutex_);
    const std::size_t index = checked_panel(panel);
    Reported& own = reported_[index];
    const glm::dvec2 size = size_of(area(index).extent);
    const ViewMatrices matrices = cameras_[index].matrices(size);
    if (own.matrices != matrices || own.size != size) {
        own = {matrices, size, own.version + 1};
    }
    Camera camera = to_camera(matrices, size, convention);
    camera.version = own.version;
    return camera;
}

void Viewports::set_camera(const CameraOptions& options) {
    const std::scoped_lock lock(mutex_);
    const std::size_t panel = checked_panel(options.panel);
    cameras_.set(
        panel, [&](CameraController& camera) { camera.set(options, size_of(area(panel).extent)); });
}

void Viewports::set_camera(const Camera& camera, int panel) {
    base::check_camera(camera);
    const std::scoped_lock lock(mutex_);
    const std::size_t index = checked_panel(panel);
    cameras_.set(index,
                 [&](CameraController& own) { own.adopt(camera, size_of(area(index).extent)); });
}

void Viewports::link(const std::vector<std::vector<int>>& groups) {
    PanelCameras::Groups checked = checked_links(groups);
    const std::scoped_lock lock(mutex_);
    cameras_.link(std::move(checked));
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
    const ViewMatrices matrices = cameras_[in_use_].matrices(size);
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
    return keys_.down[checked_key(name)] > 0;
}

bool Viewports::take_key_press(const std::string& name) {
    const std::scoped_lock lock(mutex_);
    unsigned& presses = keys_.presses[checked_key(name)];
    return presses > 0 && presses-- > 0;
}

std::vector<Viewports::View> Viewports::views() const {
    const std::scoped_lock lock(mutex_);
    std::vector<View> all(count_);
    for (std::size_t panel = 0; panel < count_; ++panel) {
        const glm::dvec2 size = size_of(area(panel).extent);
        all[panel] = {cameras_[panel].matrices(size), size};
    }
    return all;
}

Viewports::Keys Viewports::take_keys() {
    const std::scoped_lock lock(mutex_);
    return {keys_.down, std::exchange(keys_.presses, {})};
}

} // namespace transom::present
