#include "present/camera/panel_cameras.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>

namespace transom::present {
namespace {

void take_in(std::optional<Bounds>& whole, const Bounds& part) {
    whole = {glm::min(whole.value_or(part).low, part.low),
             glm::max(whole.value_or(part).high, part.high)};
}

/// By how much one box is enlarged to just fit into another.
double scale_to_fit(const Bounds& box, const Bounds& room) {
    const glm::dvec2 ratios = glm::dvec2(room.high - room.low) / glm::dvec2(box.high - box.low);
    return std::min(ratios.x, ratios.y);
}

/// Puts one outline on another, as both lie when they are fitted into the room.
Rescaling matching(const Bounds& one, const Bounds& other, const Bounds& room) {
    const double scale = scale_to_fit(one, room) / scale_to_fit(other, room);
    // A transform can leave an image with no width.
    if (one == other || !std::isnormal(scale)) {
        return {};
    }
    return {scale, (other.low + other.high - scale * (one.low + one.high)) / 2.0};
}

} // namespace

std::size_t checked_panel(int panel) {
    if (panel < 0 || panel >= most_panels) {
        throw Error(
            fmt::format("there is no panel {}; give one from 0 to {}", panel, most_panels - 1));
    }
    return static_cast<std::size_t>(panel);
}

PanelCameras::Groups checked_links(const std::vector<std::vector<int>>& groups) {
    PanelCameras::Groups checked;
    std::bitset<most_panels> is_linked;
    for (const std::vector<int>& group : groups) {
        if (group.size() < 2) {
            throw Error(fmt::format("a group of linked panels has {}; give it two or more",
                                    group.empty() ? "none" : "only one"));
        }
        std::vector<std::size_t>& panels = checked.emplace_back();
        for (const int panel : group) {
            if (is_linked[checked_panel(panel)]) {
                throw Error(fmt::format(
                    "panel {} is linked twice; name it once, in a group with all that it follows",
                    panel));
            }
            is_linked.set(panels.emplace_back(checked_panel(panel)));
        }
    }
    return checked;
}

PanelCameras::PanelCameras() {
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        panels_[panel].leader = panel;
    }
}

std::vector<std::size_t> PanelCameras::group_of(std::size_t panel) const {
    const auto found = std::ranges::find_if(
        links_, [&](const auto& group) { return std::ranges::count(group, panel) > 0; });
    return found != links_.end() ? *found : std::vector{panel};
}

Rescaling PanelCameras::between(std::size_t from, std::size_t to) const {
    // Panels that do not count in pixels have the coordinates of these images.
    std::optional<ImageOutline> common;
    for (const std::size_t panel : group_of(from)) {
        const std::optional<ImageOutline>& own = panels_[panel].framing.images;
        if (own && (!common || (common->is_in_pixels && !own->is_in_pixels))) {
            common = own;
        }
    }
    if (!common || panels_[panels_[from].leader].camera.mode() != CameraMode::pan_zoom) {
        return {};
    }
    const Bounds room = common->box;
    const auto outline_of = [&](std::size_t panel) {
        const std::optional<ImageOutline>& own = panels_[panel].framing.images;
        return own && own->is_in_pixels ? own->box : room;
    };
    return matching(outline_of(from), outline_of(to), room);
}

void PanelCameras::lead(std::size_t leader) {
    panels_[leader].leader = leader;
    for (const std::size_t index : group_of(leader)) {
        if (index != leader) {
            Panel& panel = panels_[index];
            const bool takes_left_drag = panel.camera.takes_left_drag;
            panel.camera = panels_[leader].camera;
            panel.camera.rescale(between(leader, index));
            panel.camera.takes_left_drag = takes_left_drag;
            panel.leader = leader;
        }
    }
}

void PanelCameras::merge_contents() {
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        CameraController::Contents all;
        for (const std::size_t other : group_of(panel)) {
            const CameraController::Contents& own = panels_[other].contents;
            all = {all.has_flat || own.has_flat, all.has_solid || own.has_solid,
                   all.rows_run_down || own.rows_run_down, all.is_measured || own.is_measured};
        }
        panels_[panel].camera.contents = all;
    }
    // A group may have turned from 2D to 3D, where nothing is rescaled.
    for (const std::vector<std::size_t>& group : links_) {
        lead(panels_[group.front()].leader);
    }
}

void PanelCameras::set_contents(std::span<const CameraController::Contents> contents) {
    for (std::size_t index = 0; index < panels_.size(); ++index) {
        Panel& panel = panels_[index];
        panel.contents = index < contents.size() ? contents[index] : CameraController::Contents{};
        panel.framing = index < contents.size() ? panel.framing : Framing{};
    }
    merge_contents();
}

void PanelCameras::follow_resolution(std::size_t panel, const std::optional<ImageOutline>& now) {
    Panel& own = panels_[panel];
    const std::optional<ImageOutline>& before = own.framing.images;
    if (!std::exchange(own.is_newly_set, false) && group_of(panel).size() > 1 && before && now &&
        before->is_in_pixels && now->is_in_pixels) {
        own.camera.rescale(matching(before->box, now->box, before->box));
    }
}

void PanelCameras::frame(std::size_t panel, const Framing& framing) {
    follow_resolution(panel, framing.images);
    panels_[panel].framing = framing;
    const std::size_t leader = panels_[panel].leader;
    Framing whole;
    bool has_strays = false;
    for (const std::size_t other : group_of(panel)) {
        if (const Framing& own = panels_[other].framing; own.all) {
            const Rescaling to_leader = between(other, leader);
            take_in(whole.all, to_leader.of(*own.all));
            take_in(whole.rest, to_leader.of(own.rest.value_or(*own.all)));
            has_strays = has_strays || own.rest;
            whole.up = whole.up ? whole.up : own.up;
        }
    }
    move(leader, [&](CameraController& camera) {
        if (whole.up) {
            camera.suggest_up(*whole.up);
        }
        if (whole.all) {
            camera.frame(*whole.all, has_strays ? whole.rest : std::nullopt);
        }
    });
}

void PanelCameras::reset() {
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        if (panels_[panel].leader == panel) {
            move(panel, [](CameraController& camera) { camera.reset(); });
        }
    }
}

void PanelCameras::take_left_drags() noexcept {
    for (Panel& panel : panels_) {
        panel.camera.takes_left_drag = true;
    }
}

void PanelCameras::link(Groups groups) {
    const Groups before = std::exchange(links_, std::move(groups));
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
        if (const std::vector<std::size_t> group = group_of(panel);
            std::ranges::count(before, group) == 0) {
            panels_[panel].leader = group.front();
        }
    }
    merge_contents();
}

} // namespace transom::present
