#include "present/viewer/panel_views.hpp"

#include "present/viewer/panel_bounds.hpp"

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>

namespace transom::present {
namespace {

/// Measured bounds are known only after a picture, and a box that moves needs a second. So it
/// follows them only once they are a fiftieth of its diagonal away.
bool is_near(const Bounds& box, const Bounds& bounds) {
    const glm::dvec3 apart =
        glm::max(glm::abs(box.low - bounds.low), glm::abs(box.high - bounds.high));
    return glm::all(glm::lessThanEqual(apart, glm::dvec3(length_of(box.high - box.low) / 50)));
}

/// For one rank's part, along the axes whose units are the world's.
void widen_to_whole(Bounds& corners, Bounds& box, const Bounds& whole) {
    for (int axis = 0; axis < 3; ++axis) {
        if (corners.low[axis] == box.low[axis] && corners.high[axis] == box.high[axis]) {
            corners.low[axis] = box.low[axis] = whole.low[axis];
            corners.high[axis] = box.high[axis] = whole.high[axis];
        }
    }
}

} // namespace

bool PanelViews::frame(std::size_t panel, std::span<DrawnLayer> layers,
                       const vulkan::Lease* lease) {
    const bool is_flat = viewports_.mode(panel) == CameraMode::pan_zoom;
    PanelBounds bounds(is_flat);
    std::vector<const DrawnLayer*> with_strays;
    std::optional<glm::dvec3> up;
    bool has_backdrop = false;
    bool is_measured = false;
    for (DrawnLayer& layer : layers) {
        std::optional<Bounds> box;
        if (layer.is_drawn_in(panel)) {
            layer.attempt(commands_, pipelines_, [&] { box = layer.bounds(lease); });
        }
        // A layer that keeps failing would move the camera to and fro, and each move is a picture.
        if (!layer.is_drawn_in(panel) || layer.fault.had_failed()) {
            continue;
        }
        if (!layer.whole && layer.renderer->is_searching()) {
            return false;
        }
        const std::optional<Bounds> rest = layer.bounds_without_strays();
        if (rest) {
            with_strays.push_back(&layer);
        }
        up = up ? up : layer.whole ? layer.whole->up : layer.renderer->up();
        is_measured = is_measured || layer.spec->is_measured;
        if (box && (layer.spec->space == LayerSpec::Space::backdrop ||
                    (is_flat && layer.spec->fills_panel))) {
            bounds.add_backdrop(*box, layer.spec->is_in_pixels);
            has_backdrop = true;
        } else if (box) {
            bounds.add(*box, rest);
        }
    }
    const std::optional<Bounds> all = bounds.all();
    bool has_changed = all ? viewports_.frame(panel, *all, bounds.rest(), up, bounds.images())
                           : viewports_.frame_nothing(panel);
    const bool leaves_out = viewports_.leaves_out_strays(panel) && !has_frames_camera_[panel];
    for (DrawnLayer& layer : layers) {
        if (layer.is_drawn_in(panel)) {
            const bool is_outside = leaves_out && std::ranges::count(with_strays, &layer) > 0;
            has_changed =
                std::exchange(layer.has_strays_outside, is_outside) != is_outside || has_changed;
        }
    }

    const std::optional<Bounds> framed = leaves_out && bounds.rest() ? bounds.rest() : all;
    std::optional<Bounds>& box = boxes_[panel];
    if (is_flat) {
        box = has_backdrop && viewports_.follows_data(panel) && bounds.lies_on_backdrops()
                  ? framed
                  : std::nullopt;
    } else if (!box || !framed || !is_measured || !is_near(*box, *framed)) {
        // A little room lets data that all but reaches a round number have that tick.
        const glm::dvec3 room =
            framed && is_measured ? (framed->high - framed->low) / 200.0 : glm::dvec3();
        box =
            framed ? std::optional(Bounds{framed->low - room, framed->high + room}) : std::nullopt;
    }
    return has_changed;
}

DrawContext PanelViews::context_of(std::size_t panel, std::span<DrawnLayer> layers,
                                   const DrawContext& common, const PictureLayout& layout) {
    const Area& data = layout.panels[panel].data;
    DrawContext context = common;
    context.area = rectangle_of(data);
    context.matrices = viewports_.matrices(panel, context.area.extent);
    const bool is_flat = viewports_.mode(panel) == CameraMode::pan_zoom;
    std::optional<LayerRenderer::Rendering> newest;
    for (DrawnLayer& layer : layers) {
        if (!layer.is_drawn_in(panel)) {
            continue;
        }
        context.has_strokes = context.has_strokes || layer.spec->has_strokes;
        std::optional<LayerRenderer::Rendering> own;
        if (!is_flat) {
            layer.attempt(commands_, pipelines_,
                          [&] { own = layer.renderer->rendering(context.lease); });
        }
        layer.lies_behind = own && layer.spec->space == LayerSpec::Space::backdrop;
        newest = own && (!newest || own->frame > newest->frame) ? own : newest;
    }
    if (newest) {
        const Camera& camera = newest->camera;
        // Orthographic depth ends at twice the distance, which must reach the data.
        const double detour = camera.orthographic
                                  ? glm::distance(to_matrices(camera, 1).eye, context.matrices.eye)
                                  : 0;
        context.matrices = to_matrices(camera, context.matrices.distance + detour);
        context.has_frames_camera = true;
        context.area = fit_into(context.area, {camera.width, camera.height});
    }
    context.scissor = context.area;
    context.cursor = viewports_.cursor_in(panel, rectangle_of(data).extent) +
                     glm::dvec2(data.left, data.top) -
                     glm::dvec2(context.area.offset.x, context.area.offset.y);
    context.buttons = viewports_.pointer().buttons;
    has_frames_camera_[panel] = context.has_frames_camera;
    return context;
}

std::optional<Units> units_of(std::size_t panel, std::span<const DrawnLayer> layers,
                              const std::vector<Report>& reports) {
    std::optional<Units> agreed;
    Bounds all = {};
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const DrawnLayer& layer = layers[index];
        if (!layer.is_drawn_in(panel) || !layer.renderer) {
            continue;
        }
        std::optional<Units> units = layer.renderer->units(reports[index].ends);
        std::optional<Bounds> box = layer.renderer->bounds(nullptr);
        if (units && box && layer.whole && layer.whole->box) {
            widen_to_whole(units->corners, *box, *layer.whole->box);
        }
        if (!units || !box || layer.renderer->placement().transform ||
            (agreed && agreed->has_logarithmic_y != units->has_logarithmic_y)) {
            return std::nullopt;
        }
        if (!agreed) {
            agreed = units;
            all = *box;
        }
        // Blocks of a surface share their heights, and lie side by side in the world's own units.
        for (int axis = 0; axis < 3; ++axis) {
            const auto along = [&](const Bounds& one) {
                return std::pair(one.low[axis], one.high[axis]);
            };
            if (along(all) == along(agreed->corners) && along(*box) == along(units->corners)) {
                agreed->corners.low[axis] = all.low[axis] = std::min(all.low[axis], box->low[axis]);
                agreed->corners.high[axis] = all.high[axis] =
                    std::max(all.high[axis], box->high[axis]);
            } else if (along(all) != along(*box) ||
                       along(agreed->corners) != along(units->corners)) {
                return std::nullopt;
            }
        }
    }
    return agreed;
}

} // namespace transom::present
