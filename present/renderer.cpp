#include "present/renderer.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds between_measurements{250};
constexpr VkClearColorValue no_index = {{1, 1, 1, 1}};

} // namespace

Renderer::Renderer(Gpu& gpu, Stage& stage)
    : gpu_(gpu), stage_(stage), pipelines_(gpu), canvases_{Canvas(gpu), Canvas(gpu)}, picked_(gpu),
      commands_(gpu) {
    VkCommandBuffer commands = commands_.begin();
    canvases_[shown].begin(commands, stage.extent(), background);
    canvases_[shown].end(commands);
    commands_.submit();
}

void Renderer::set_layers(const Layers& layers) {
    commands_.wait();
    std::vector<std::unique_ptr<Painter>> next;
    for (const std::shared_ptr<const Placed>& layer : layers) {
        const auto known = std::ranges::find(layers_, layer);
        next.push_back(known != layers_.end()
                           ? std::move(painters_.begin()[known - layers_.begin()])
                           : layer->recipe().make_painter(gpu_, layer->program().get()));
    }
    painters_ = std::move(next);
    layers_ = layers;
    visible_.assign(layers_.size(), false);
    reports_.fill(std::vector<Report>(layers_.size()));
    painted_frame_ = measured_frame_ = std::nullopt;
    measured_at_ = {};
}

bool Renderer::is_drawn_in(std::size_t layer, std::size_t panel) const {
    return visible_[layer] && static_cast<std::size_t>(layers_[layer]->recipe().panel) == panel;
}

bool Renderer::frame_panel(std::size_t panel, const vulkan::Lease* lease) {
    const bool is_flat = stage_.mode(panel) == CameraMode::pan_zoom;
    // In 2D a picture is the frame, and what is drawn over it does not widen that.
    std::array<std::optional<Bounds>, 2> boxes;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        const bool is_backdrop = layers_[layer]->recipe().space == Recipe::Space::backdrop;
        if (const auto box =
                is_drawn_in(layer, panel) ? painters_[layer]->bounds(lease) : std::nullopt) {
            std::optional<Bounds>& all = boxes[is_backdrop ? 0 : 1];
            all = {glm::min(all.value_or(*box).low, box->low),
                   glm::max(all.value_or(*box).high, box->high)};
        }
    }
    const std::optional<Bounds>& box = boxes[is_flat && boxes[0] ? 0 : 1];
    return box && stage_.frame(panel, *box);
}

Scene Renderer::scene_of(std::size_t panel, const Scene& common, VkExtent2D extent) const {
    Scene scene = common;
    scene.area = panel_area(panel, std::max(stage_.panels(), panel + 1), extent);
    scene.sight = stage_.sight(panel, scene.area.extent);
    for (std::size_t layer = 0; layer < layers_.size() && !scene.sight.is_flat; ++layer) {
        if (const auto camera =
                is_drawn_in(layer, panel) ? painters_[layer]->camera(scene.lease) : std::nullopt) {
            // Orthographic depth ends at twice the distance, which must reach the data.
            const double detour =
                camera->orthographic ? glm::distance(to_sight(*camera, 1).eye, scene.sight.eye) : 0;
            scene.sight = to_sight(*camera, scene.sight.distance + detour);
            scene.has_frames_camera = true;
            scene.area = fit_into(scene.area, {camera->width, camera->height});
            break;
        }
    }
    scene.window = scene.area;
    const Pointer pointer = stage_.pointer();
    scene.cursor = glm::dvec2(pointer.x, pointer.y) * size_of(extent) / size_of(stage_.extent()) -
                   glm::dvec2(scene.area.offset.x, scene.area.offset.y);
    scene.buttons = pointer.buttons;
    scene.wants_bounds = scene.wants_bounds && stage_.follows_data(panel);
    return scene;
}

bool Renderer::draw(vulkan::Lease lease, const Job& job) {
    std::size_t panels = 1;
    bool has_to_measure = job.counts_nans;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        const Recipe& recipe = layers_[layer]->recipe();
        if (std::ranges::any_of(recipe.arrays,
                                [&](const AnyArray& array) { return lease.get(array).busy; })) {
            return false;
        }
        visible_[layer] = layers_[layer]->is_visible;
        panels = std::max(panels, static_cast<std::size_t>(recipe.panel) + 1);
        has_to_measure =
            has_to_measure ||
            (recipe.is_measured && stage_.follows_data(static_cast<std::size_t>(recipe.panel)));
    }
    const Clock::time_point now = Clock::now();
    const bool measures = job.is_thorough || measured_frame_ == lease.frame() ||
                          now - measured_at_ >= between_measurements;
    const Scene common = {.commands = commands_.begin(),
                          .lease = lease,
                          .pipelines = pipelines_,
                          .pixel_scale = job.pixel_scale,
                          .seconds = job.seconds,
                          .wants_bounds = measures,
                          .wants_nans = measures && job.counts_nans};
    std::vector<Scene> scenes;
    for (std::size_t panel = 0; panel < panels; ++panel) {
        frame_panel(panel, &lease);
        scenes.push_back(scene_of(panel, common, job.extent));
    }
    lease.record_acquire(common.commands);
    if (!job.only_picks || painted_frame_ != lease.frame()) {
        canvases_[job.target].begin(common.commands, job.extent, background);
        paint(scenes, canvases_[job.target]);
        unreported_ = job.target;
        painted_frame_ = job.target == shown ? lease.frame() : painted_frame_;
        owes_measuring_ = has_to_measure && !measures;
        if (measures && std::exchange(measured_frame_, lease.frame()) != lease.frame()) {
            measured_at_ = now;
        }
    }
    if (job.target == shown) {
        picking_.reset();
        has_new_pick_ = true;
        if (const std::size_t panel = stage_.panel_in_use(); job.picks && panel < panels) {
            record_pick(scenes[panel], panel);
        }
    }
    lease.record_release(common.commands);
    commands_.submit(lease.waits(), lease.signals());
    lease.submitted();
    return true;
}

std::vector<std::size_t> Renderer::painting_order(const std::vector<Scene>& scenes) {
    std::vector<double> nearness(layers_.size());
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        const Recipe& recipe = layers_[layer]->recipe();
        if (const auto box = recipe.is_late ? painters_[layer]->bounds(nullptr) : std::nullopt) {
            const Sight& sight = scenes[static_cast<std::size_t>(recipe.panel)].sight;
            nearness[layer] = (sight.view * glm::dvec4((box->low + box->high) / 2.0, 1)).z;
        }
    }
    std::vector<std::size_t> order(layers_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t layer) { return nearness[layer]; });
    return order;
}

void Renderer::paint(const std::vector<Scene>& scenes, Canvas& canvas) {
    VkCommandBuffer commands = scenes[0].commands;
    const std::vector<std::size_t> order = painting_order(scenes);
    const auto for_each_layer = [&](bool late, const auto& visit) {
        for (const std::size_t layer : order) {
            const Recipe& recipe = layers_[layer]->recipe();
            Scene scene = scenes[static_cast<std::size_t>(recipe.panel)];
            scene.has_depth = recipe.has_depth(scene.sight);
            if (visible_[layer] && recipe.is_late == late) {
                visit(*painters_[layer], scene);
            }
        }
    };
    for_each_layer(false, [&](Painter& painter, const Scene& scene) {
        if (painter.prepare(scene) && size_of(scene.window.extent) == size_of(canvas.extent())) {
            canvas.set_covered();
        }
    });
    for_each_layer(false, [&](Painter& painter, const Scene& scene) {
        canvas.need_pass(commands, scene.has_depth);
        painter.draw(scene);
    });
    for_each_layer(true, [&](Painter& painter, Scene& scene) {
        canvas.end_pass(commands);
        scene.depths = canvas.copy_depths(commands);
        scene.depths_in_row = scene.depths != 0 ? canvas.extent().width : 0;
        painter.prepare(scene);
        canvas.need_pass(commands, scene.has_depth);
        painter.draw(scene);
    });
    canvas.end(commands);
}

// Each layer draws the pixel under the cursor once more, into a pixel of its own, as an index.
void Renderer::record_pick(Scene scene, std::size_t panel) {
    const glm::ivec2 pixel = glm::floor(scene.cursor);
    const glm::dvec2 size = size_of(scene.area.extent);
    Picking picking = {{}, scene.sight, glm::dvec2(pixel) + 0.5, size};
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        if (is_drawn_in(layer, panel) && painters_[layer]->probe_buffer().first != VK_NULL_HANDLE) {
            picking.layers.push_back(layer);
        }
    }
    if (picking.layers.empty() || pixel.x < 0 || pixel.y < 0 || pixel.x >= size.x ||
        pixel.y >= size.y) {
        return;
    }
    scene.picking = scene.has_depth = true;
    const auto for_each_layer = [&](const auto& visit) {
        for (std::int32_t x = 0; x < std::ssize(picking.layers); ++x) {
            scene.area.offset = {x - pixel.x, -pixel.y};
            scene.window = {{x, 0}, {1, 1}};
            visit(*painters_[picking.layers[static_cast<std::size_t>(x)]], x);
        }
    };
    picked_.begin(scene.commands, {static_cast<std::uint32_t>(layers_.size()), 1}, no_index);
    for_each_layer([&](Painter& painter, std::int32_t) { painter.prepare(scene); });
    picked_.need_pass(scene.commands, true);
    for_each_layer([&](Painter& painter, std::int32_t) { painter.draw(scene); });
    picked_.end(scene.commands);
    for_each_layer([&](Painter& painter, std::int32_t x) {
        const auto [buffer, offset] = painter.probe_buffer();
        picked_.copy_pixel(scene.commands, x, buffer, offset);
        barrier(scene.commands);
        painter.probe(scene);
    });
    picking_ = std::move(picking);
}

void Renderer::read_pick() {
    pick_.reset();
    std::optional<double> depth;
    for (const std::size_t layer : picking_ ? picking_->layers : std::vector<std::size_t>()) {
        std::optional<Pick> pick = painters_[layer]->pick();
        const bool has_depth = layers_[layer]->recipe().has_depth(picking_->sight);
        if (pick && (!has_depth || pick->depth <= depth.value_or(1))) {
            depth =
                has_depth && pick->depth < 1 ? std::optional<double>(pick->depth) : std::nullopt;
            pick_ = std::move(pick);
        }
    }
    stage_.set_hovered(
        pick_ ? std::optional(pick_->picked) : std::nullopt,
        depth ? std::optional(picking_->sight.to_world(picking_->pixel, depth, picking_->size))
              : std::nullopt);
}

bool Renderer::finish() {
    commands_.wait();
    if (const std::optional<Target> target = std::exchange(unreported_, std::nullopt)) {
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            reports_[*target][layer] = visible_[layer] ? painters_[layer]->report() : Report{};
        }
    }
    if (std::exchange(has_new_pick_, false)) {
        read_pick();
    }
    bool has_moved = false;
    for (std::size_t panel = 0; panel < stage_.panels(); ++panel) {
        has_moved = frame_panel(panel, nullptr) || has_moved;
    }
    return !has_moved;
}

VkImage Renderer::picture(Target target) {
    Canvas& canvas = canvases_[target];
    if (canvas.needs_composing()) {
        canvas.compose(commands_.begin(), pipelines_);
        commands_.submit();
    }
    return canvas.picture();
}

void Renderer::release(Target target) {
    commands_.wait();
    canvases_[target].release();
}

void Renderer::download(Target target, Download& into) {
    into.start(picture(target), canvases_[target].extent());
    // An empty submission after the copy, so that the canvas outlasts it.
    commands_.begin();
    commands_.submit();
}

} // namespace transom::present
