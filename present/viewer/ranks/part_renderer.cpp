#include "present/viewer/ranks/part_renderer.hpp"

#include "present/layers/common/constants.h"
#include "present/viewer/layer_placer.hpp"

#include <algorithm>

namespace transom::present {
namespace {

constexpr std::chrono::milliseconds between_looks{50};
/// A search for strays measures a few times.
constexpr int most_rounds_of_a_stage = 6;
/// The images of a larger picture are freed at once.
constexpr double most_part_pixels_kept = 4096 * 2304;

} // namespace

PartRenderer::PartRenderer(interop::Subscription& subscription,
                           const std::atomic<bool>& is_cancelled)
    : subscription_(subscription), is_cancelled_(is_cancelled), pipelines_(subscription.gpu()),
      target_(subscription.gpu()), depths_(subscription.gpu(), "ranks: depths"),
      pixels_(subscription.gpu(), "ranks: pixels"), picker_(subscription.gpu()),
      inquiry_(subscription.gpu(), costs_.times_device()),
      commands_(subscription.gpu(), costs_.times_device()) {}

void PartRenderer::begin(std::uint64_t frame, const Layers& originals, const Order& order) {
    frame_ = frame;
    order_ = &order;
    panels_ = order.panels;
    reports_.assign(originals.size(), {});
    layers_.set(originals, order.layers);
    for (DrawnLayer& layer : layers_.drawn()) {
        layer.fault.begin(false);
        if (layer.renderer) {
            layer.renderer->set_whole(layer.whole.get());
            layer.renderer->measure_again();
        }
    }
    if (subscription_.pacing() == Pacing::lockstep && !is_cancelled_) {
        subscription_.set_active(true);
    }
    await_frame();
}

Seconds PartRenderer::end() noexcept {
    for (DrawnLayer& layer : layers_.drawn()) {
        layer.fault.finish(*layer.instance, 0);
        layer.whole->contributions = {};
        if (layer.fault.has_failed()) {
            layer.renderer.reset();
            layer.cache.reset();
        }
    }
    order_ = nullptr;
    if (const glm::dvec2 size = size_of(target_.extent());
        size.x * size.y > most_part_pixels_kept) {
        target_.release();
        depths_.release();
        pixels_.release();
    }
    cost_ += CostMeter::Work(costs_).finish_picture();
    const Seconds cost = std::exchange(cost_, {});
    return std::exchange(has_built_pipeline_, false) ? Seconds{} : cost;
}

bool PartRenderer::can_draw(const vulkan::Lease& lease) const {
    return lease.frame() == frame_ &&
           std::ranges::none_of(layers_.listed(), [&](const ListedLayer& layer) {
               return std::ranges::any_of(layer.spec->arrays, [&](const AnyArray& array) {
                   return lease.get(array).busy;
               });
           });
}

void PartRenderer::await_frame() {
    while (true) {
        {
            const vulkan::Lease lease = subscription_.acquire(true);
            if (can_draw(lease)) {
                return;
            }
            if (is_cancelled_ || lease.frame() > frame_ ||
                (lease.frame() == frame_ && subscription_.was_overwritten())) {
                throw Lost();
            }
        }
        if (!subscription_.poll()) {
            subscription_.wait(std::chrono::steady_clock::now() + between_looks);
        }
    }
}

std::unique_lock<VulkanDevice::QueueMutex> PartRenderer::hold_queue() {
    while (!is_cancelled_) {
        if (auto queue = subscription_.gpu().hold_queue(between_looks)) {
            return queue;
        }
        subscription_.check();
    }
    throw Lost();
}

vulkan::Lease PartRenderer::open_lease() {
    commands_.begin();
    vulkan::Lease lease = subscription_.acquire(true);
    if (!can_draw(lease)) {
        throw Lost();
    }
    for (DrawnLayer& layer : layers_.drawn()) {
        if (!layer.renderer && layer.is_visible) {
            layer.attempt(commands_, pipelines_, [&] {
                layer.renderer =
                    layer.spec->make_renderer(subscription_.gpu(), layer.instance->program().get());
                layer.renderer->set_whole(layer.whole.get());
            });
        }
    }
    place_layers(subscription_.gpu(), layers_.drawn(), lease, inquiry_, commands_, pipelines_);
    for (DrawnLayer& layer : layers_.drawn()) {
        if (layer.is_drawn()) {
            layer.attempt(commands_, pipelines_,
                          [&] { std::ignore = layer.renderer->bounds(&lease); });
        }
    }
    return lease;
}

PartRenderer::Indices PartRenderer::involved_in(const Stage& stage) {
    const std::span<const DrawnLayer> layers = layers_.drawn();
    Indices involved = drawing_order(layers);
    std::erase_if(involved, [&](std::size_t index) {
        const LayerSpec& spec = *layers[index].spec;
        const bool needs_scale = layers[index].whole->stage != WholeLayer::Stage::digits;
        return std::ranges::none_of(stage.layers, [&](std::size_t own) {
            return own == index ||
                   (needs_scale && spec.shares_scale() && layers[own].spec->group == spec.group);
        });
    });
    return involved;
}

DrawContext PartRenderer::context_for(std::size_t index, const Stage& stage,
                                      const vulkan::Lease& lease) {
    const DrawnLayer& layer = layers_.drawn()[index];
    const LayerSpec& spec = *layer.spec;
    const PanelSetting& panel = panels_[static_cast<std::size_t>(spec.panel)];
    const bool only_measures = stage.only_measures || std::ranges::count(stage.layers, index) == 0;
    const bool has_strokes = std::ranges::any_of(layers_.drawn(), [&](const DrawnLayer& other) {
        return other.is_visible && other.spec->panel == spec.panel && other.spec->has_strokes;
    });
    return {{.lease = lease,
             .pipelines = pipelines_,
             .matrices = panel.matrices,
             .area = panel.area,
             .scissor = panel.area,
             .pixel_scale = order_->pixel_scale,
             .cursor = panel.cursor,
             .buttons = panel.buttons,
             .seconds = order_->seconds,
             .has_frames_camera = panel.has_frames_camera,
             .has_depth = spec.has_depth(panel.matrices),
             .has_ids = stage.has_ids && spec.writes_ids && !only_measures,
             .layer_number = static_cast<std::uint32_t>(index),
             .has_strokes = has_strokes,
             .measures_all = true,
             .only_measures = only_measures,
             .marks_strays = layer.has_strays_outside,
             .wants_histogram = order_->layers[index].wants_histogram && !only_measures,
             .is_transparent = true,
             .is_on_dark = order_->is_on_dark},
            commands_};
}

void PartRenderer::submit(const Stage& stage, const Indices& involved) {
    const auto queue = hold_queue();
    vulkan::Lease lease = open_lease();
    Items items;
    for (const std::size_t index : involved) {
        if (DrawnLayer& layer = layers_.drawn()[index]; layer.is_drawn()) {
            items.push_back({&layer, context_for(index, stage, lease)});
        }
    }
    answer_inquiries(items, lease, inquiry_, commands_, pipelines_);
    lease.record_acquire(commands_);
    stage.record(std::move(items));
    barrier(commands_, accesses::shading | accesses::copying, accesses::host);
    lease.record_release(commands_);
    commands_.submit(lease.waits(), lease.signals());
    lease.submitted();
}

void PartRenderer::abandon() noexcept {
    target_.roll_back();
    inquiry_.abandon();
    picker_.forget();
    // They assume that the commands which they recorded will run.
    for (DrawnLayer& layer : layers_.drawn()) {
        layer.renderer.reset();
    }
}

void PartRenderer::with_pipelines(const std::function<void()>& step) {
    while (true) {
        try {
            step();
            return;
        } catch (const PipelineMissing& missing) {
            abandon();
            missing.build();
            has_built_pipeline_ = true;
        } catch (...) {
            abandon();
            throw;
        }
    }
}

void PartRenderer::run(const Stage& stage) {
    CostMeter::Work work(costs_);
    const Indices involved = involved_in(stage);
    bool is_searching = true;
    for (int round = 0; is_searching && round < most_rounds_of_a_stage; ++round) {
        with_pipelines([&] { submit(stage, involved); });
        costs_.add_device_time(commands_.wait() + inquiry_.take_time());
        target_.commit();
        subscription_.check();
        is_searching = false;
        for (const std::size_t index : involved) {
            if (DrawnLayer& layer = layers_.drawn()[index]; layer.is_drawn()) {
                layer.renderer->finish();
                is_searching = is_searching || layer.renderer->is_searching();
            }
        }
    }
    for (const std::size_t index : stage.layers) {
        if (DrawnLayer& layer = layers_.drawn()[index]; layer.is_drawn()) {
            reports_[index] = layer.renderer->report();
        }
    }
    cost_ += work.finish_picture();
}

void PartRenderer::measure(const Indices& layers, WholeLayer::Stage stage) {
    for (const std::size_t index : layers) {
        layers_.drawn()[index].whole->stage = stage;
    }
    run({layers, stage <= WholeLayer::Stage::digits, false, [&](Items items) {
             PassRecorder(commands_, pipelines_, target_, std::move(items)).prepare();
         }});
}

std::vector<PartRenderer::OwnBounds> PartRenderer::join() {
    join_blocks(layers_.drawn(), nullptr, commands_, pipelines_);
    std::vector<OwnBounds> found;
    for (const DrawnLayer& layer : layers_.drawn()) {
        OwnBounds& own = found.emplace_back();
        if (layer.is_drawn()) {
            const Placement& placement = layer.renderer->placement();
            own = {placement.in_world(layer.renderer->bounds(nullptr)),
                   placement.in_world(layer.renderer->bounds_without_strays())};
        }
    }
    return found;
}

Framed PartRenderer::frame(const std::shared_ptr<Viewports>& viewports, PictureFacts& facts) {
    if (!views_ || viewports != viewports_) {
        views_.emplace(*viewports, commands_, pipelines_);
        viewports_ = viewports;
    }
    PanelViews& views = *views_;
    Framed framed;
    with_pipelines([&] {
        const auto queue = hold_queue();
        const vulkan::Lease lease = open_lease();
        for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
            views.frame(panel, layers_.drawn(), nullptr);
        }
        for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
            const DrawContext context = views.context_of(
                panel, layers_.drawn(), {{lease, pipelines_}, commands_}, facts.layout);
            framed.panels.push_back({context.area, context.matrices, context.cursor,
                                     context.buttons, context.has_frames_camera});
            facts.panels.push_back({area_of(context.area), context.matrices, views.box(panel)});
        }
    });
    for (const DrawnLayer& layer : layers_.drawn()) {
        framed.layers.push_back({layer.lies_behind, layer.has_strays_outside});
    }
    return framed;
}

void PartRenderer::set_framed(const Framed& framed) {
    panels_ = framed.panels;
    for (std::size_t index = 0; index < framed.layers.size(); ++index) {
        layers_.drawn()[index].lies_behind = framed.layers[index].lies_behind;
        layers_.drawn()[index].has_strays_outside = framed.layers[index].has_strays_outside;
    }
}

DrawnSegment PartRenderer::draw(const Segment& segment, std::span<const std::uint32_t> depths,
                                int rank, bool picks) {
    using Plane = RenderTarget::Plane;
    const VkRect2D area = panels_[segment.panel].area;
    const std::size_t pixels = std::size_t{area.extent.width} * area.extent.height;
    const bool is_keyed = segment.rule != Segment::Rule::root && segment.key != Segment::Key::rank;
    const bool is_by_id = is_keyed && segment.key == Segment::Key::id;
    const std::size_t key_words = !is_keyed ? 0 : is_by_id ? 2 * pixels : pixels;
    // The samples' keys come first, since an id must lie at a multiple of its size.
    const std::size_t first_color = segment.samples * key_words;
    pixels_.reserve(4 * (first_color + segment.samples * pixels));
    if (segment.needs_depths) {
        depths_.reserve(depths.size_bytes());
        std::ranges::copy(depths, depths_.words(0, depths.size()).begin());
    }

    bool has_keys = false;
    const auto begin_sample = [&](std::size_t sample) {
        target_.begin(commands_, order_->extent, std::nullopt);
        if (picks || is_by_id) {
            target_.add_ids();
        }
        if (segment.needs_depths) {
            target_.load_depths(commands_, area, depths_.handle(), 4 * sample * pixels);
        }
    };
    const auto end_sample = [&](std::size_t sample) {
        target_.end(commands_);
        target_.copy_out(commands_, Plane::colors, area, pixels_.handle(),
                         4 * (first_color + sample * pixels));
        has_keys = is_keyed && target_.copy_out(commands_, is_by_id ? Plane::ids : Plane::depths,
                                                area, pixels_.handle(), 4 * sample * key_words);
    };
    for (const std::size_t index : segment.layers) {
        layers_.drawn()[index].whole->stage = WholeLayer::Stage::drawing;
    }
    run({segment.layers, segment.is_marks, picks || is_by_id, [&](const Items& items) {
             PassRecorder(commands_, pipelines_, target_, items)
                 .record_part({segment.samples, segment.needs_depths, segment.is_marks,
                               begin_sample, end_sample});
             std::vector<Picker::Candidate> candidates;
             for (const PassRecorder::Item& item : items) {
                 if (picks && item.layer->is_drawn() && !item.context.only_measures) {
                     candidates.push_back(
                         {item.layer->spec.get(), item.layer->renderer.get(), item.context});
                 }
             }
             picker_.record(target_, std::move(candidates), true);
         }});

    for (const std::size_t index : segment.layers) {
        DrawnLayer& layer = layers_.drawn()[index];
        layer.has_just_met_alpha =
            layer.has_just_met_alpha || (layer.may_meet_alpha() && layer.renderer->has_met_alpha());
    }
    const std::uint32_t key_bits = !has_keys  ? static_cast<std::uint32_t>(rank) + 1
                                   : is_by_id ? (1U << glsl::id_depth_bits) - 1
                                              : 0x7fffffff;
    return {{pixels_.words(first_color, segment.samples * pixels),
             pixels_.words(0, has_keys ? first_color : 0), key_bits},
            picker_.take_found()};
}

} // namespace transom::present
