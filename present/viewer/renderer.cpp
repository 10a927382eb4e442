#include "present/viewer/renderer.hpp"

#include "base/log.hpp"
#include "present/render/out_of_memory.hpp"
#include "present/ui/axes_box.hpp"
#include "present/ui/legends.hpp"
#include "present/viewer/layer_placer.hpp"
#include "present/viewer/options.hpp"
#include "present/viewer/report_room.hpp"

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds between_measurements{250};
constexpr std::chrono::seconds after_failed_pick{5};

} // namespace

Renderer::Renderer(VulkanDevice& gpu, Viewports& viewports, const ViewerOptions& options,
                   bool is_timed)
    : gpu_(gpu), viewports_(viewports), options_(options), pipelines_(gpu),
      targets_{RenderTarget(gpu), RenderTarget(gpu)}, picker_(gpu), inquiry_(gpu, is_timed),
      commands_(gpu, is_timed) {
    begin();
    targets_[shown].begin(commands_, viewports.extent(), options.background);
    targets_[shown].end(commands_);
    submit(nullptr);
}

void Renderer::set_layers(const Layers& layers) {
    std::vector<DrawnLayer> drawn(layers.begin(), layers.end());
    std::vector<Report> reports(layers.size());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        DrawnLayer& layer = drawn[index];
        if (const auto same = std::ranges::find(listed_, layers[index].id, &ListedLayer::id);
            same != listed_.end()) {
            DrawnLayer& earlier = layers_.begin()[same - listed_.begin()];
            layer.cache = layer.spec->inquires ? std::move(earlier.cache) : nullptr;
        }
        const auto was = std::ranges::find(layers_, layer.instance, &DrawnLayer::instance);
        if (was == layers_.end()) {
            continue;
        }
        layer.take_over(*was);
        reports[index] = facts_[shown].reports.begin()[was - layers_.begin()];
    }
    layers_ = std::move(drawn);
    listed_ = layers;
    facts_[shown].reports = std::move(reports);
    facts_[offscreen].reports.assign(layers.size(), {});
    if (joint_reports_) {
        take_joint_reports(shown, *joint_reports_);
    }
    is_rearranged_ = true;
    make_room_for_reports(shown);
    forget_pictures();
}

void Renderer::forget_pictures() noexcept {
    drawn_frame_ = measured_frame_ = std::nullopt;
    measured_at_ = {};
    picker_.forget();
}

bool Renderer::take_retry() noexcept {
    return std::ranges::count_if(layers_,
                                 [](DrawnLayer& layer) { return layer.fault.take_retry(); }) > 0;
}

void Renderer::update_layer_renderers() {
    for (DrawnLayer& layer : layers_) {
        if (!layer.renderer) {
            is_rearranged_ = is_rearranged_ || !layer.fault.had_failed();
            layer.attempt(commands_, pipelines_, [&] {
                layer.renderer = layer.spec->make_renderer(gpu_, layer.instance->program().get());
            });
        }
    }
}

bool Renderer::can_draw(const vulkan::Lease& lease) const {
    return std::ranges::none_of(layers_, [&](const DrawnLayer& layer) {
        return std::ranges::any_of(layer.spec->arrays,
                                   [&](const AnyArray& array) { return lease.get(array).busy; });
    });
}

bool Renderer::draw(const vulkan::Lease& lease, const Job& job) {
    has_drawn_ = true;
    RenderTarget& target = targets_[job.output];
    const bool picks = job.picks && Clock::now() >= picks_again_at_;
    const bool needs_ids = picks && std::ranges::any_of(layers_, [](const DrawnLayer& layer) {
                               return layer.spec->writes_ids;
                           });
    std::size_t panels = 1;
    for (const DrawnLayer& layer : layers_) {
        panels = std::max(panels, static_cast<std::size_t>(layer.spec->panel) + 1);
    }
    PictureFacts facts = {
        .frame = lease.frame(),
        .layout = viewports_.layout_for(job.extent, job.pixel_scale, job.output == shown, panels)};
    const bool draws_layers = !job.only_picks || drawn_frame_ != lease.frame() ||
                              (needs_ids && !has_ids_) || facts.layout != facts_[shown].layout;
    if (draws_layers) {
        for (DrawnLayer& layer : layers_) {
            layer.fault.begin(job.output == offscreen);
        }
    }
    update_layer_renderers();
    place_layers(gpu_, layers_, lease, inquiry_, commands_, pipelines_);
    const Clock::time_point now = Clock::now();
    const bool measures = job.is_thorough || measured_frame_ == lease.frame() ||
                          now - measured_at_ >= between_measurements;
    const PanelContext common = {.lease = lease,
                                 .pipelines = pipelines_,
                                 .pixel_scale = job.pixel_scale,
                                 .seconds = job.seconds,
                                 .has_ids = needs_ids,
                                 .measures_all = measures,
                                 .is_transparent = job.is_transparent,
                                 .is_on_dark = !job.is_transparent && is_dark(options_.background)};
    // All are framed first, since a later panel's data can move a linked camera.
    for (std::size_t panel = 0; panel < panels; ++panel) {
        panels_.frame(panel, layers_, &lease);
    }
    std::vector<DrawContext> contexts;
    for (std::size_t panel = 0; panel < panels; ++panel) {
        const DrawContext& context = contexts.emplace_back(
            panels_.context_of(panel, layers_, {common, commands_}, facts.layout));
        facts.panels.push_back({area_of(context.area), context.matrices, panels_.box(panel)});
    }
    if (draws_layers) {
        answer_inquiries(items_for(contexts), lease, inquiry_, commands_, pipelines_);
    }
    commands_.label("acquire arrays");
    lease.record_acquire(commands_);
    bool is_final = true;
    if (draws_layers) {
        target.begin(commands_, job.extent,
                     job.is_transparent ? std::nullopt : std::optional(options_.background));
        if (needs_ids) {
            try {
                target.add_ids();
            } catch (const Error&) {
                throw PipelineMissing{[this] { give_up_picking(); }};
            }
        }
        const bool is_rough =
            record_layers(contexts, job, edges_behind(facts, theme_for(options_.background)));
        target.end(commands_);
        if (std::ranges::any_of(layers_, &DrawnLayer::may_meet_alpha)) {
            barrier(commands_, accesses::shading, accesses::host);
        }
        unfinished_ = {job, std::move(facts), is_rough};
        has_ids_ = job.output == shown ? needs_ids : has_ids_;
        drawn_frame_ = job.output == shown ? lease.frame() : drawn_frame_;
        if (measures && std::exchange(measured_frame_, lease.frame()) != lease.frame()) {
            measured_at_ = now;
        }
        is_final = is_foreseen(*unfinished_, measures);
    }
    if (job.output == shown) {
        is_final = !record_pick(contexts, picks, draws_layers) && is_final;
    }
    commands_.label("release arrays");
    lease.record_release(commands_);
    return is_final;
}

void Renderer::take_joint_reports(Output output, const std::map<std::uint64_t, Report>& reports) {
    facts_[output].reports.clear();
    for (const ListedLayer& layer : listed_) {
        const auto found = reports.find(layer.id);
        facts_[output].reports.push_back(found != reports.end() ? found->second : Report());
    }
}

void Renderer::show_joint(const Job& job) {
    const JointPicture& picture = *job.joint;
    RenderTarget& target = targets_[job.output];
    commands_.label("joint picture");
    pipelines_.set_label("joint picture");
    target.begin(commands_, picture.extent,
                 job.is_transparent ? std::nullopt : std::optional(options_.background));
    target.draw_underlay(commands_, pipelines_,
                         edges_behind(picture.facts, theme_for(options_.background)));
    target.ensure_pass(commands_, {});
    upload_.draw(commands_, pipelines_, picture.pixels.span(), picture.extent, job.is_transparent);
    target.end(commands_);
    has_shown_joint_ = true;
    facts_[job.output] = picture.facts;
    take_joint_reports(job.output, picture.reports);
    if (job.output == shown) {
        joint_reports_ = picture.reports;
        picker_.set_pick(picture.pick);
    }
}

std::vector<PassRecorder::Item> Renderer::items_for(const std::vector<DrawContext>& contexts) {
    std::vector<PassRecorder::Item> items;
    for (const std::size_t layer : drawing_order(layers_)) {
        if (layers_[layer].is_drawn()) {
            items.push_back({&layers_[layer], layer_context(layer, contexts)});
        }
    }
    return items;
}

bool Renderer::record_layers(const std::vector<DrawContext>& contexts, const Job& job,
                             const UiMesh& underlay) {
    PassRecorder passes(commands_, pipelines_, targets_[job.output], items_for(contexts));
    const bool has_edges = options_.antialias && passes.has_edges();
    // A picture that is drawn again only for its ids must look as it did.
    const bool antialiases = job.antialiases || (job.only_picks && !is_rough_ &&
                                                 drawn_frame_ == contexts[0].lease.frame());
    try {
        if (has_edges && antialiases) {
            passes.add_samples();
        }
    } catch (const std::exception& error) {
        if (!is_out_of_memory(error)) {
            throw;
        }
        targets_[job.output].trim();
        has_lacked_samples_ = true;
    }
    passes.record(underlay);
    return has_edges && !antialiases;
}

bool Renderer::is_foreseen(const Unfinished& picture, bool measures) const {
    const PictureFacts& last = facts_[picture.job.output];
    const auto is_same_view = [](const PanelView& one, const PanelView& other) {
        return one.area == other.area && one.matrices == other.matrices && one.box == other.box;
    };
    bool is_foreseen = picture.facts.layout == last.layout &&
                       (!last.layout.has_axes ||
                        std::ranges::equal(picture.facts.panels, last.panels, is_same_view));
    for (std::size_t index = 0; index < layers_.size(); ++index) {
        const DrawnLayer& layer = layers_[index];
        const bool moves_camera =
            layer.spec->is_measured &&
            viewports_.follows_data(static_cast<std::size_t>(layer.spec->panel));
        const bool is_measuring = layer.is_drawn() && layer.renderer->is_measuring();
        is_foreseen = is_foreseen && layer.fault.error() == last.reports[index].error &&
                      !layer.may_meet_alpha() && !(is_rearranged_ && moves_camera) &&
                      !(is_measuring && (options_.ui || (moves_camera && measures)));
    }
    return is_foreseen && !(is_rearranged_ && options_.ui);
}

void Renderer::give_up_picking() noexcept {
    picks_again_at_ = Clock::now() + after_failed_pick;
}

bool Renderer::record_pick(const std::vector<DrawContext>& contexts, bool picks, bool has_drawn) {
    const std::size_t panel = std::min(viewports_.panel_in_use(), contexts.size() - 1);
    std::vector<Picker::Candidate> candidates;
    for (const std::size_t layer : drawing_order(layers_)) {
        if (picks && layers_[layer].is_drawn_in(panel)) {
            candidates.push_back({layers_[layer].spec.get(), layers_[layer].renderer.get(),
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
    const LayerSpec& spec = *layers_[layer].spec;
    DrawContext context = contexts[static_cast<std::size_t>(spec.panel)];
    context.has_depth = spec.has_depth(context.matrices);
    context.has_ids = context.has_ids && spec.writes_ids;
    context.layer_number = static_cast<std::uint32_t>(layer);
    context.wants_histogram = histograms_.contains(listed_[layer].id);
    context.measures_all =
        context.measures_all || layers_[layer].instance->findings().is_asked_for();
    context.marks_strays = layers_[layer].has_strays_outside;
    return context;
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
    unfinished_.reset();
    inquiry_.abandon();
    // The layer renderers assume that the commands which they recorded will run.
    if (std::exchange(has_drawn_, false)) {
        drop_layer_renderers();
    }
}

void Renderer::release(Output output) noexcept {
    targets_[output].release();
    upload_.release();
    drop_layer_renderers();
}

void Renderer::drop_layer_renderers() noexcept {
    for (DrawnLayer& layer : layers_) {
        layer.renderer.reset();
    }
    forget_pictures();
}

Renderer::Finished Renderer::finish() {
    Finished finished = {commands_.wait() + inquiry_.take_time(),
                         std::exchange(has_shown_joint_, false) || unfinished_, true};
    std::ranges::for_each(targets_, &RenderTarget::commit);
    if (!std::exchange(has_drawn_, false)) {
        return finished;
    }
    if (has_lacked_samples_ && !std::exchange(has_logged_lack_, true)) {
        base::log(LogLevel::warning, "a picture is not antialiased, as there is no memory for "
                                     "that; free some, or make it smaller");
    }
    std::optional<Unfinished> picture = std::exchange(unfinished_, std::nullopt);
    for (std::size_t index = 0; picture && index < layers_.size(); ++index) {
        DrawnLayer& layer = layers_[index];
        if (layer.is_drawn()) {
            finished.is_settled = !layer.renderer->finish() && finished.is_settled;
            finished.is_searching = finished.is_searching || layer.renderer->is_searching();
        }
        if (layer.may_meet_alpha() && layer.renderer->has_met_alpha()) {
            layer.has_met_alpha = finished.was_surprised = true;
        }
        layer.fault.finish(*layer.instance, picture->job.output);
    }
    finished.is_settled = !picker_.read(viewports_) && finished.is_settled;
    for (std::size_t panel = 0; panel < viewports_.panels(); ++panel) {
        finished.is_settled = !panels_.frame(panel, layers_, nullptr) && finished.is_settled;
    }
    if (!picture) {
        return finished;
    }
    const Job& job = picture->job;
    PictureFacts& facts = facts_[job.output] = std::move(picture->facts);
    take_reports(job.output);
    make_room_for_reports(job.output);
    for (std::size_t panel = 0; panel < facts.panels.size(); ++panel) {
        facts.panels[panel].units = units_of(panel, layers_, facts.reports);
        finished.is_settled =
            finished.is_settled &&
            (!facts.layout.has_axes || facts.panels[panel].box == panels_.box(panel));
    }
    finished.was_surprised =
        finished.was_surprised ||
        facts.layout != viewports_.layout_for(job.extent, job.pixel_scale, job.output == shown,
                                              facts.panels.size());
    finished.is_settled = finished.is_settled && !finished.was_surprised;
    is_rough_ = job.output == shown ? picture->is_rough : is_rough_;
    is_rearranged_ = is_rearranged_ && job.output != shown;
    return finished;
}

void Renderer::take_reports(Output output) {
    skipped_measuring_ = false;
    std::vector<Report>& reports = facts_[output].reports;
    reports.clear();
    for (DrawnLayer& layer : layers_) {
        Report& report = reports.emplace_back(
            layer.is_drawn() ? layer.renderer->report() : Report{.error = layer.fault.error()});
        if (layer.fault.has_failed()) {
            // A renderer that threw may be half updated, so the next try makes a new one.
            layer.renderer.reset();
            layer.cache.reset();
        } else if (layer.is_drawn()) {
            report.bounds = layer.bounds(nullptr);
            skipped_measuring_ =
                skipped_measuring_ || layer.renderer->has_skipped_measuring(options_.ui);
            if (!layer.has_strays_outside || layer.renderer->is_searching()) {
                report.findings.outside = {};
            }
            layer.instance->set_findings(report.findings);
            layer.has_had_tags = layer.has_had_tags || !tags_of("", report.findings, false).empty();
        }
    }
    merge_groups(listed_, reports);
}

void Renderer::make_room_for_reports(Output output) {
    if (options_.ui && !options_.comm) {
        present::make_room_for_reports(viewports_, listed_, layers_, facts_[output].reports);
    }
}

} // namespace transom::present
