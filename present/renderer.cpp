#include "present/renderer.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds between_measurements{250};
/// What a pixel is taken to cost in `Commands`' samples, which lets a 4K picture be one submission.
constexpr double work_per_pixel = 32;

} // namespace

Renderer::Renderer(Gpu& gpu, Stage& stage, bool is_timed)
    : gpu_(gpu), stage_(stage), pipelines_(gpu), canvases_{Canvas(gpu), Canvas(gpu)}, picker_(gpu),
      commands_(gpu, is_timed) {
    begin();
    canvases_[shown].begin(commands_, stage.extent(), background);
    canvases_[shown].end(commands_);
    submit(nullptr);
}

void Renderer::set_layers(const Layers& layers) {
    std::vector<std::unique_ptr<Painter>> painters(layers.size());
    std::array<std::vector<Report>, 2> reports;
    reports.fill(std::vector<Report>(layers.size()));
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        if (const auto was = std::ranges::find(layers_, layers[layer]); was != layers_.end()) {
            painters[layer] = std::move(painters_.begin()[was - layers_.begin()]);
            reports[shown][layer] = reports_[shown].begin()[was - layers_.begin()];
        }
    }
    painters_ = std::move(painters);
    reports_ = std::move(reports);
    layers_ = layers;
    visible_.assign(layers_.size(), false);
    forget_pictures();
}

void Renderer::forget_pictures() noexcept {
    painted_frame_ = measured_frame_ = std::nullopt;
    measured_at_ = {};
    picker_.forget();
}

bool Renderer::update_painters() {
    bool has_changed = false;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        const Placed& placed = *layers_[layer];
        const bool is_visible = placed.is_visible;
        has_changed = has_changed || !painters_[layer] || visible_[layer] != is_visible;
        visible_[layer] = is_visible;
        if (!painters_[layer]) {
            painters_[layer] = placed.recipe().make_painter(gpu_, placed.program().get());
        }
    }
    return has_changed;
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

bool Renderer::can_draw(const vulkan::Lease& lease) const {
    return std::ranges::none_of(layers_, [&](const std::shared_ptr<const Placed>& layer) {
        return std::ranges::any_of(layer->recipe().arrays,
                                   [&](const AnyArray& array) { return lease.get(array).busy; });
    });
}

bool Renderer::draw(const vulkan::Lease& lease, const Job& job) {
    has_drawn_ = true;
    Canvas& canvas = canvases_[job.slot];
    const bool is_rearranged = update_painters() || size_of(job.extent) != size_of(canvas.extent());
    std::size_t panels = 1;
    bool follows_data = false;
    for (const std::shared_ptr<const Placed>& layer : layers_) {
        const auto panel = static_cast<std::size_t>(layer->recipe().panel);
        panels = std::max(panels, panel + 1);
        follows_data = follows_data || (layer->recipe().is_measured && stage_.follows_data(panel));
    }
    const Clock::time_point now = Clock::now();
    const bool measures = job.is_thorough || measured_frame_ == lease.frame() ||
                          now - measured_at_ >= between_measurements;
    const Scene common = {.commands = commands_,
                          .lease = lease,
                          .pipelines = pipelines_,
                          .pixel_scale = job.pixel_scale,
                          .seconds = job.seconds,
                          .wants_bounds = measures,
                          .wants_nans = measures && job.has_legends};
    std::vector<Scene> scenes;
    for (std::size_t panel = 0; panel < panels; ++panel) {
        frame_panel(panel, &lease);
        scenes.push_back(scene_of(panel, common, job.extent));
    }
    lease.record_acquire(commands_);
    bool is_final = !(is_rearranged && (job.has_legends || follows_data));
    const bool paints = !job.only_picks || painted_frame_ != lease.frame();
    if (paints) {
        canvas.begin(commands_, job.extent, background);
        paint(scenes, canvas);
        unreported_ = job.slot;
        painted_frame_ = job.slot == shown ? lease.frame() : painted_frame_;
        owes_measuring_ = (job.has_legends || follows_data) && !measures;
        if (measures && std::exchange(measured_frame_, lease.frame()) != lease.frame()) {
            measured_at_ = now;
        }
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            is_final = is_final && !(visible_[layer] && painters_[layer]->is_measuring() &&
                                     (job.has_legends || (follows_data && measures)));
        }
    }
    if (job.slot == shown) {
        const std::size_t panel = std::min(stage_.panel_in_use(), panels - 1);
        std::vector<Picker::Candidate> candidates;
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            if (job.picking != Picking::none && is_drawn_in(layer, panel)) {
                candidates.push_back({&layers_[layer]->recipe(), painters_[layer].get()});
            }
        }
        const bool follows = job.picking == Picking::follow && paints && !is_rearranged;
        is_final = !picker_.record(scenes[panel], std::move(candidates), follows) && is_final;
    }
    lease.record_release(commands_);
    return is_final;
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
    // A very large picture is drawn in bands, each in a submission of its own.
    const auto [columns, rows] = canvas.extent();
    const std::uint32_t band = commands_.rows_at_once(rows, work_per_pixel * columns);
    for (std::uint32_t top = 0; top < rows; top += band) {
        const VkRect2D strip = {{0, static_cast<std::int32_t>(top)},
                                {canvas.extent().width, std::min(band, rows - top)}};
        canvas.end_pass(commands_);
        commands_.make_room(work_per_pixel * columns * strip.extent.height);
        for_each_layer(false, [&](Painter& painter, Scene& scene) {
            scene.window = overlap(scene.window, strip);
            canvas.need_pass(commands_, scene.has_depth);
            painter.draw(scene);
        });
    }
    for_each_layer(true, [&](Painter& painter, Scene& scene) {
        canvas.end_pass(commands_);
        scene.depths = canvas.copy_depths(commands_);
        scene.depths_in_row = scene.depths != 0 ? canvas.extent().width : 0;
        painter.prepare(scene);
        canvas.need_pass(commands_, scene.has_depth);
        painter.draw(scene);
    });
    canvas.end(commands_);
}

void Renderer::compose(Slot slot, const PictureCopy& copy) {
    Canvas& canvas = canvases_[slot];
    copy(commands_, canvas.compose(commands_, pipelines_), canvas.extent());
}

void Renderer::submit(vulkan::Lease* lease) {
    if (lease != nullptr) {
        commands_.submit(lease->waits(), lease->signals());
        lease->submitted();
    } else {
        commands_.submit();
    }
}

void Renderer::abandon() noexcept {
    std::ranges::for_each(canvases_, &Canvas::roll_back);
    unreported_.reset();
    // The painters count on commands that were recorded, and will never run.
    if (std::exchange(has_drawn_, false)) {
        drop_painters();
    }
}

void Renderer::release(Slot slot) noexcept {
    canvases_[slot].release();
    drop_painters();
}

void Renderer::drop_painters() noexcept {
    std::ranges::fill(painters_, nullptr);
    forget_pictures();
}

Renderer::Finished Renderer::finish() {
    Finished finished = {commands_.wait(), unreported_.has_value(), true};
    std::ranges::for_each(canvases_, &Canvas::commit);
    picker_.commit();
    if (!std::exchange(has_drawn_, false)) {
        return finished;
    }
    if (const std::optional<Slot> slot = std::exchange(unreported_, std::nullopt)) {
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            reports_[*slot][layer] = visible_[layer] ? painters_[layer]->report() : Report{};
        }
    }
    picker_.read(stage_);
    for (std::size_t panel = 0; panel < stage_.panels(); ++panel) {
        finished.is_settled = !frame_panel(panel, nullptr) && finished.is_settled;
    }
    return finished;
}

} // namespace transom::present
