#include "present/viewer/renderer.hpp"

#include "present/viewer/panel_bounds.hpp"
#include "present/viewer/translucent_order.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds between_measurements{250};
constexpr std::chrono::seconds after_failed_pick{5};
/// The work of one pixel, in `Commands`' unit. At this value a 4K picture is one submission.
constexpr double work_per_pixel = 32;

} // namespace

Renderer::Renderer(VulkanDevice& gpu, Viewports& viewports, bool is_timed)
    : gpu_(gpu), viewports_(viewports), pipelines_(gpu),
      targets_{RenderTarget(gpu), RenderTarget(gpu)}, picker_(gpu), commands_(gpu, is_timed) {
    begin();
    targets_[shown].begin(commands_, viewports.extent());
    targets_[shown].end(commands_);
    submit(nullptr);
}

void Renderer::set_layers(const Layers& layers) {
    std::vector<std::unique_ptr<LayerRenderer>> renderers(layers.size());
    std::vector<LayerFault> faults(layers.size());
    std::vector<PassLabels> labels;
    std::array<std::vector<Report>, 2> reports;
    reports.fill(std::vector<Report>(layers.size()));
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        const LayerSpec& spec = layers[layer]->spec();
        const std::string layer_label = fmt::format("{} \"{}\"", spec.kind, spec.name);
        labels.push_back({"prepare " + layer_label, "draw " + layer_label});
        if (const auto was = std::ranges::find(layers_, layers[layer]); was != layers_.end()) {
            renderers[layer] = std::move(layer_renderers_.begin()[was - layers_.begin()]);
            faults[layer] = std::move(faults_.begin()[was - layers_.begin()]);
            reports[shown][layer] = reports_[shown].begin()[was - layers_.begin()];
        }
    }
    layer_renderers_ = std::move(renderers);
    faults_ = std::move(faults);
    pass_labels_ = std::move(labels);
    reports_ = std::move(reports);
    layers_ = layers;
    visible_.assign(layers_.size(), false);
    has_strays_outside_.assign(layers_.size(), false);
    forget_pictures();
}

void Renderer::forget_pictures() noexcept {
    drawn_frame_ = measured_frame_ = std::nullopt;
    measured_at_ = {};
    picker_.forget();
}

template <class Step>
void Renderer::attempt(std::size_t layer, const Step& step) {
    LayerFault& fault = faults_[layer];
    if (fault.has_failed()) {
        return;
    }
    const LayerSpec& spec = layers_[layer]->spec();
    pipelines_.set_label(spec.kind);
    try {
        step();
    } catch (const PipelineMissing& missing) {
        if (!fault.fails_unbuilt()) {
            throw PipelineMissing{[&fault, &spec, missing] { fault.build(spec, missing); }};
        }
    } catch (...) {
        if (!commands_.is_recording()) {
            throw;
        }
        // The commands that the layer has recorded are harmless, as long as its renderer stays
        // alive until they have run.
        fault.take_exception(spec);
    }
}

bool Renderer::take_retry() noexcept {
    return std::ranges::count_if(faults_, &LayerFault::take_retry) > 0;
}

bool Renderer::update_layer_renderers() {
    bool has_changed = false;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        const LayerInstance& instance = *layers_[layer];
        const bool is_visible = instance.is_visible;
        has_changed = has_changed || visible_[layer] != is_visible ||
                      (!layer_renderers_[layer] && !faults_[layer].had_failed());
        visible_[layer] = is_visible;
        if (!layer_renderers_[layer]) {
            attempt(layer, [&] {
                layer_renderers_[layer] =
                    instance.spec().make_renderer(gpu_, instance.program().get());
            });
        }
    }
    return has_changed;
}

bool Renderer::is_drawn(std::size_t layer) const {
    return visible_[layer] && !faults_[layer].has_failed();
}

bool Renderer::is_drawn_in(std::size_t layer, std::size_t panel) const {
    return is_drawn(layer) && static_cast<std::size_t>(layers_[layer]->spec().panel) == panel;
}

bool Renderer::frame_panel(std::size_t panel, const vulkan::Lease* lease) {
    PanelBounds bounds(viewports_.mode(panel) == CameraMode::pan_zoom);
    std::vector<std::size_t> with_strays;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        std::optional<Bounds> box;
        if (is_drawn_in(layer, panel)) {
            attempt(layer, [&] { box = layer_renderers_[layer]->bounds(lease); });
        }
        // A layer that keeps failing would move the camera to and fro, and each move is a picture.
        if (!is_drawn_in(layer, panel) || faults_[layer].had_failed()) {
            continue;
        }
        if (layer_renderers_[layer]->is_searching()) {
            return false;
        }
        const std::optional<Bounds> rest = layer_renderers_[layer]->bounds_without_strays();
        if (rest) {
            with_strays.push_back(layer);
        }
        if (box && layers_[layer]->spec().space == LayerSpec::Space::backdrop) {
            bounds.add_backdrop(*box);
        } else if (box) {
            bounds.add(*box, rest);
        }
    }
    const std::optional<Bounds> all = bounds.all();
    bool has_changed = all && viewports_.frame(panel, *all, bounds.rest());
    const bool leaves_out = viewports_.leaves_out_strays(panel) && !has_frames_camera_[panel];
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        if (is_drawn_in(layer, panel)) {
            const bool is_outside = leaves_out && std::ranges::count(with_strays, layer) > 0;
            has_changed = has_changed || has_strays_outside_[layer] != is_outside;
            has_strays_outside_[layer] = is_outside;
        }
    }
    return has_changed;
}

DrawContext Renderer::context_of(std::size_t panel, const DrawContext& common, VkExtent2D extent) {
    DrawContext context = common;
    context.area = panel_area(panel, std::max(viewports_.panels(), panel + 1), extent);
    context.matrices = viewports_.matrices(panel, context.area.extent);
    const bool is_flat = viewports_.mode(panel) == CameraMode::pan_zoom;
    for (std::size_t layer = 0; layer < layers_.size() && !is_flat; ++layer) {
        std::optional<Camera> camera;
        if (is_drawn_in(layer, panel)) {
            attempt(layer, [&] { camera = layer_renderers_[layer]->camera(context.lease); });
        }
        if (camera) {
            // Orthographic depth ends at twice the distance, which must reach the data.
            const double detour = camera->orthographic ? glm::distance(to_matrices(*camera, 1).eye,
                                                                       context.matrices.eye)
                                                       : 0;
            context.matrices = to_matrices(*camera, context.matrices.distance + detour);
            context.has_frames_camera = true;
            context.area = fit_into(context.area, {camera->width, camera->height});
            break;
        }
    }
    context.scissor = context.area;
    const Pointer pointer = viewports_.pointer();
    context.cursor =
        glm::dvec2(pointer.x, pointer.y) * size_of(extent) / size_of(viewports_.extent()) -
        glm::dvec2(context.area.offset.x, context.area.offset.y);
    context.buttons = pointer.buttons;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        context.has_strokes = context.has_strokes ||
                              (is_drawn_in(layer, panel) && layers_[layer]->spec().has_strokes);
    }
    has_frames_camera_[panel] = context.has_frames_camera;
    return context;
}

bool Renderer::can_draw(const vulkan::Lease& lease) const {
    return std::ranges::none_of(layers_, [&](const std::shared_ptr<const LayerInstance>& layer) {
        return std::ranges::any_of(layer->spec().arrays,
                                   [&](const AnyArray& array) { return lease.get(array).busy; });
    });
}

bool Renderer::draw(const vulkan::Lease& lease, const Job& job) {
    has_drawn_ = true;
    RenderTarget& target = targets_[job.output];
    const bool picks = job.picks && Clock::now() >= picks_again_at_;
    const bool needs_ids = picks && std::ranges::any_of(layers_, [](const auto& layer) {
                               return layer->spec().writes_ids;
                           });
    const bool draws_layers =
        !job.only_picks || drawn_frame_ != lease.frame() || (needs_ids && !has_ids_);
    if (draws_layers) {
        for (LayerFault& fault : faults_) {
            fault.begin(job.output == offscreen);
        }
    }
    const bool is_rearranged =
        update_layer_renderers() || size_of(job.extent) != size_of(target.extent());
    std::size_t panels = 1;
    bool follows_data = false;
    for (const std::shared_ptr<const LayerInstance>& layer : layers_) {
        const auto panel = static_cast<std::size_t>(layer->spec().panel);
        panels = std::max(panels, panel + 1);
        follows_data =
            follows_data || (layer->spec().is_measured && viewports_.follows_data(panel));
    }
    const Clock::time_point now = Clock::now();
    const bool measures = job.is_thorough || measured_frame_ == lease.frame() ||
                          now - measured_at_ >= between_measurements;
    const DrawContext common = {.commands = commands_,
                                .lease = lease,
                                .pipelines = pipelines_,
                                .pixel_scale = job.pixel_scale,
                                .seconds = job.seconds,
                                .has_ids = needs_ids,
                                .measures_all = measures};
    std::vector<DrawContext> contexts;
    for (std::size_t panel = 0; panel < panels; ++panel) {
        frame_panel(panel, &lease);
        contexts.push_back(context_of(panel, common, job.extent));
    }
    commands_.label("acquire arrays");
    lease.record_acquire(commands_);
    bool is_final = !(is_rearranged && (job.has_legends || follows_data));
    if (draws_layers) {
        target.begin(commands_, job.extent);
        if (needs_ids) {
            try {
                target.add_ids();
            } catch (const Error&) {
                throw PipelineMissing{[this] { give_up_picking(); }};
            }
        }
        record_opaque_layers(contexts, target);
        record_translucent_layers(contexts, target);
        target.end(commands_);
        has_ids_ = job.output == shown ? needs_ids : has_ids_;
        unreported_ = job.output;
        drawn_frame_ = job.output == shown ? lease.frame() : drawn_frame_;
        has_legends_ = job.has_legends;
        if (measures && std::exchange(measured_frame_, lease.frame()) != lease.frame()) {
            measured_at_ = now;
        }
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            const LayerFault& fault = faults_[layer];
            is_final = is_final && fault.error() == reports_[job.output][layer].error &&
                       !(is_drawn(layer) && layer_renderers_[layer]->is_measuring() &&
                         (job.has_legends || (follows_data && measures)));
        }
    }
    if (job.output == shown) {
        is_final = !record_pick(contexts, picks, draws_layers) && is_final;
    }
    commands_.label("release arrays");
    lease.record_release(commands_);
    return is_final;
}

void Renderer::give_up_picking() noexcept {
    picks_again_at_ = Clock::now() + after_failed_pick;
}

bool Renderer::record_pick(const std::vector<DrawContext>& contexts, bool picks, bool has_drawn) {
    const std::size_t panel = std::min(viewports_.panel_in_use(), contexts.size() - 1);
    std::vector<Picker::Candidate> candidates;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        if (picks && is_drawn_in(layer, panel)) {
            candidates.push_back({&layers_[layer]->spec(), layer_renderers_[layer].get(),
                                  layer_context(layer, contexts)});
        }
    }
    if (!candidates.empty()) {
        commands_.label("pick");
        pipelines_.set_label("pick");
    }
    // If picking fails, the picture is recorded again without it, which throwing PipelineMissing
    // brings about. A lost device then fails that second try too.
    try {
        return picker_.record(targets_[shown], std::move(candidates), has_drawn);
    } catch (const PipelineMissing& missing) {
        throw PipelineMissing{[this, missing] {
            try {
                missing.build();
            } catch (const Error&) {
                give_up_picking();
            }
        }};
    } catch (const Error&) {
        throw PipelineMissing{[this] { give_up_picking(); }};
    }
}

DrawContext Renderer::layer_context(std::size_t layer,
                                    const std::vector<DrawContext>& contexts) const {
    const LayerSpec& spec = layers_[layer]->spec();
    DrawContext context = contexts[static_cast<std::size_t>(spec.panel)];
    context.has_depth = spec.has_depth(context.matrices);
    context.has_ids = context.has_ids && spec.writes_ids;
    context.layer_number = static_cast<std::uint32_t>(layer);
    context.measures_all = context.measures_all || layers_[layer]->findings().is_asked_for();
    context.marks_strays = has_strays_outside_[layer];
    return context;
}

bool Renderer::prepare_layer(std::size_t layer, const DrawContext& context) {
    bool covers = false;
    commands_.label(pass_labels_[layer].prepare.c_str());
    attempt(layer, [&] { covers = layer_renderers_[layer]->prepare(context); });
    return covers;
}

// Calls of the render target stay outside `attempt`, since their failures are no layer's.
void Renderer::draw_layer(std::size_t layer, const DrawContext& context, RenderTarget& target) {
    if (is_drawn(layer)) {
        commands_.label(pass_labels_[layer].draw.c_str());
        target.ensure_pass(commands_, {context.has_depth, context.has_ids});
        attempt(layer, [&] { layer_renderers_[layer]->draw(context); });
    }
}

void Renderer::record_opaque_layers(const std::vector<DrawContext>& contexts,
                                    RenderTarget& target) {
    std::vector<std::pair<std::size_t, DrawContext>> opaque;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        if (is_drawn(layer) &&
            layers_[layer]->spec().translucency == LayerSpec::Translucency::none) {
            opaque.emplace_back(layer, layer_context(layer, contexts));
        }
    }
    for (const auto& [layer, context] : opaque) {
        if (prepare_layer(layer, context) &&
            size_of(context.scissor.extent) == size_of(target.extent()) &&
            !faults_[layer].may_fail_unbuilt()) {
            target.set_covered();
        }
    }
    if (layers_.size() == 1 && is_drawn(0) && layer_renderers_[0]->is_sorted()) {
        opaque.at(0).second.has_depth = false;
    }
    // A very large picture is drawn in bands, each in a submission of its own.
    const auto [columns, rows] = target.extent();
    const std::uint32_t band = commands_.rows_at_once(rows, work_per_pixel * columns);
    for (std::uint32_t top = 0; top < rows; top += band) {
        const VkRect2D strip = {{0, static_cast<std::int32_t>(top)},
                                {target.extent().width, std::min(band, rows - top)}};
        target.end_pass(commands_);
        commands_.make_room(work_per_pixel * columns * strip.extent.height);
        for (auto [layer, context] : opaque) {
            context.scissor = overlap(context.scissor, strip);
            draw_layer(layer, context, target);
        }
    }
}

void Renderer::record_translucent_layers(std::vector<DrawContext> contexts, RenderTarget& target) {
    std::optional<VkDeviceAddress> depths;
    for (std::size_t panel = 0; panel < contexts.size(); ++panel) {
        std::vector<TranslucentLayer> translucent;
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            const LayerSpec::Translucency kind = layers_[layer]->spec().translucency;
            if (kind != LayerSpec::Translucency::none && is_drawn_in(layer, panel)) {
                translucent.push_back(
                    {layer, kind, layer_renderers_[layer]->bounds(nullptr).value_or(Bounds{})});
            }
        }
        for (std::vector<std::size_t>& group :
             mixing_groups(translucent, contexts[panel].matrices)) {
            target.end_pass(commands_);
            depths = depths ? *depths : target.copy_depths(commands_);
            contexts[panel].depths = *depths;
            contexts[panel].depths_in_row = *depths != 0 ? target.extent().width : 0;
            std::vector<LayerRenderer*> prepared;
            for (const std::size_t layer : group) {
                prepare_layer(layer, layer_context(layer, contexts));
                if (is_drawn(layer)) {
                    prepared.push_back(layer_renderers_[layer].get());
                }
            }
            std::erase_if(group, [&](std::size_t layer) { return !is_drawn(layer); });
            if (!group.empty()) {
                attempt(group[0],
                        [&] { prepared[0]->mix(layer_context(group[0], contexts), prepared); });
            }
            for (const std::size_t layer : group) {
                draw_layer(layer, layer_context(layer, contexts), target);
            }
        }
    }
}

void Renderer::compose(Output output, const PictureCopy& copy) {
    RenderTarget& target = targets_[output];
    commands_.label("widgets");
    pipelines_.set_label("widgets");
    VkImage picture = target.compose(commands_, pipelines_);
    commands_.label("copy out");
    copy(commands_, picture, target.extent());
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
    std::ranges::for_each(targets_, &RenderTarget::roll_back);
    unreported_.reset();
    // The layer renderers assume that the commands which they recorded will run.
    if (std::exchange(has_drawn_, false)) {
        drop_layer_renderers();
    }
}

void Renderer::release(Output output) noexcept {
    targets_[output].release();
    drop_layer_renderers();
}

void Renderer::drop_layer_renderers() noexcept {
    std::ranges::fill(layer_renderers_, nullptr);
    forget_pictures();
}

Renderer::Finished Renderer::finish() {
    Finished finished = {commands_.wait(), unreported_.has_value(), true};
    std::ranges::for_each(targets_, &RenderTarget::commit);
    if (!std::exchange(has_drawn_, false)) {
        return finished;
    }
    const std::optional<Output> output = std::exchange(unreported_, std::nullopt);
    for (std::size_t layer = 0; output && layer < layers_.size(); ++layer) {
        if (is_drawn(layer)) {
            finished.is_settled = !layer_renderers_[layer]->finish() && finished.is_settled;
            finished.is_searching =
                finished.is_searching || layer_renderers_[layer]->is_searching();
        }
        faults_[layer].finish(*layers_[layer], *output);
    }
    picker_.read(viewports_);
    for (std::size_t panel = 0; panel < viewports_.panels(); ++panel) {
        finished.is_settled = !frame_panel(panel, nullptr) && finished.is_settled;
    }
    if (output) {
        take_reports(*output);
    }
    return finished;
}

void Renderer::take_reports(Output output) {
    skipped_measuring_ = false;
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
        Report& report = reports_[output][layer];
        std::unique_ptr<LayerRenderer>& renderer = layer_renderers_[layer];
        report = is_drawn(layer) ? renderer->report() : Report{.error = faults_[layer].error()};
        if (faults_[layer].has_failed()) {
            // A renderer that threw may be half updated, so the next try makes a new one.
            renderer.reset();
        } else if (is_drawn(layer)) {
            skipped_measuring_ =
                skipped_measuring_ || renderer->has_skipped_measuring(has_legends_);
            if (!has_strays_outside_[layer] || renderer->is_searching()) {
                report.findings.outside = {};
            }
            layers_[layer]->set_findings(report.findings);
        }
    }
}

} // namespace transom::present
