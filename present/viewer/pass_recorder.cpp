#include "present/viewer/pass_recorder.hpp"

#include "present/viewer/translucent_order.hpp"

#include <algorithm>
#include <map>

namespace transom::present {
namespace {

/// The work of one pixel, in `Commands`' unit. At this value a 4K picture is one submission.
constexpr double work_per_pixel = 32;

bool is_volume(const PassRecorder::Item& item) {
    return item.layer->spec->translucency != LayerSpec::Translucency::none;
}

bool is_deposited(const PassRecorder::Item& item) {
    return item.layer->is_translucent() && item.context.has_depth;
}

bool is_precise(const PassRecorder::Item& item) {
    return item.layer->is_translucent() && !item.context.has_depth && !is_volume(item);
}

/// Whether its depths alone decide what it hides, so that its place in the order does not matter.
bool is_unordered(const PassRecorder::Item& item) {
    return item.context.has_depth && !item.layer->spec->blends;
}

} // namespace

PassRecorder::PassRecorder(Commands& commands, Pipelines& pipelines, RenderTarget& target,
                           std::vector<Item> items)
    : commands_(commands), pipelines_(pipelines), target_(target), items_(std::move(items)) {
    sort_items();
}

template <class Step>
void PassRecorder::attempt(const Item& item, const Step& step) {
    item.layer->attempt(commands_, pipelines_, [&] { step(*item.layer->renderer); });
}

bool PassRecorder::has_edges() const {
    return std::ranges::any_of(items_, [](const Item& item) {
        return item.layer->spec->sampling == LayerSpec::Sampling::edges;
    });
}

void PassRecorder::sort_items() {
    before_.clear();
    in_order_.clear();
    deposited_.clear();
    volumes_.clear();
    // For each panel: whether any layer so far is in each sample, and whether such a one keeps its
    // place.
    std::array<bool, most_panels> has_sampled = {};
    std::array<bool, most_panels> has_ordered = {};
    std::array<bool, most_panels> has_later = {};
    for (Item& item : items_) {
        if (item.context.only_measures) {
            continue;
        }
        const auto panel = static_cast<std::size_t>(item.layer->spec->panel);
        has_later[panel] = has_later[panel] || is_volume(item) || is_deposited(item);
        if (is_volume(item)) {
            volumes_.push_back(&item);
        } else if (has_samples_ && item.layer->spec->sampling == LayerSpec::Sampling::fixed &&
                   (!has_sampled[panel] || (is_unordered(item) && !has_ordered[panel]))) {
            before_.push_back(&item);
        } else {
            in_order_.push_back(&item);
            has_sampled[panel] = true;
            has_ordered[panel] = has_ordered[panel] || !is_unordered(item);
        }
        if (is_deposited(item)) {
            deposited_.push_back(&item);
        }
    }
    for (std::size_t at = in_order_.size(); has_samples_ && at-- > 0;) {
        Item* item = in_order_[at];
        bool& is_followed = has_later[static_cast<std::size_t>(item->layer->spec->panel)];
        is_followed = is_followed || item->context.has_depth ||
                      item->layer->spec->sampling != LayerSpec::Sampling::fixed;
        if (!is_followed) {
            after_.insert(after_.begin(), item);
            std::erase(in_order_, item);
        }
    }
}

void PassRecorder::add_samples() {
    target_.add_samples(std::ranges::any_of(items_, [](const Item& item) {
        return item.context.has_depth && item.layer->spec->sampling == LayerSpec::Sampling::fixed;
    }));
    has_samples_ = true;
    sort_items();
}

void PassRecorder::give_addresses(bool starts_with_depths) {
    FragmentBuffer& fragments = target_.fragments();
    for (const Item* item : deposited_) {
        attempt(*item,
                [&](LayerRenderer&) { fragments.reserve(target_.extent(), !volumes_.empty()); });
    }
    std::erase_if(deposited_, [](const Item* item) { return !item->layer->is_drawn(); });
    if (deposited_.empty()) {
        fragments.release();
    }
    if (std::ranges::none_of(items_, is_precise)) {
        target_.allow_precise_colors(false);
    }
    const bool has_depths =
        starts_with_depths || std::ranges::any_of(items_, [](const Item& item) {
            return item.context.has_depth && !is_volume(item) && !item.context.only_measures;
        });
    const VkDeviceAddress depths =
        has_depths && volumes_.size() + deposited_.size() > 0 ? target_.reserve_depths() : 0;
    for (Item& item : items_) {
        DrawContext& context = item.context;
        context.depths = depths;
        if (context.only_measures) {
            continue;
        }
        context.is_translucent =
            is_volume(item) ? !deposited_.empty() : item.layer->is_translucent();
        context.is_precise = is_precise(item);
        if (context.is_precise) {
            attempt(item, [&](LayerRenderer&) { target_.allow_precise_colors(true); });
        }
        context.fragments = fragments.fragments();
        context.shadows = fragments.shadows();
        context.target_width = target_.extent().width;
    }
}

void PassRecorder::prepare() {
    std::map<std::string, std::pair<const Item*, std::vector<LayerRenderer*>>> groups;
    for (const Item& item : items_) {
        DrawnLayer& layer = *item.layer;
        bool covers = false;
        commands_.label(layer.prepare_label.c_str());
        attempt(item, [&](LayerRenderer& renderer) { covers = renderer.prepare(item.context); });
        // A layer that is left out later, for want of a pipeline, would leave the picture
        // undefined.
        if (covers && !item.context.only_measures &&
            size_of(item.context.scissor.extent) == size_of(target_.extent()) &&
            !layer.fault.may_fail_unbuilt()) {
            target_.set_covered();
        }
        if (layer.is_drawn() && layer.spec->shares_scale()) {
            auto& [first, all] = groups[layer.spec->group];
            first = all.empty() ? &item : first;
            all.push_back(layer.renderer.get());
        }
    }
    for (const auto& named : groups) {
        const Item& first = *named.second.first;
        attempt(first, [&](LayerRenderer& renderer) {
            renderer.share_scale(first.context, named.second.second);
        });
    }
    for (const Item& item : items_) {
        attempt(item, [&](LayerRenderer& renderer) { renderer.compute(item.context); });
    }
    if (items_.size() == 1 && items_[0].layer->is_drawn() && !items_[0].context.is_translucent &&
        !items_[0].layer->whole && items_[0].layer->renderer->is_sorted()) {
        items_[0].context.has_depth = false;
    }
}

void PassRecorder::begin_pass(const Item& item) {
    target_.end_pass(commands_);
    commands_.label(item.layer->prepare_label.c_str());
    attempt(item, [&](LayerRenderer& renderer) { renderer.begin_pass(item.context); });
}

// Calls of the render target stay outside `attempt`, since their failures are no layer's.
void PassRecorder::draw_in_bands(const Items& items, bool deposits) {
    for (const Item* item : items) {
        if (deposits || !is_deposited(*item)) {
            begin_pass(*item);
        }
    }
    const auto [columns, rows] = target_.extent();
    const std::uint32_t band = commands_.rows_at_once(rows, work_per_pixel * columns);
    for (std::uint32_t top = 0; top < rows && !items.empty(); top += band) {
        const VkRect2D strip = {{0, static_cast<std::int32_t>(top)},
                                {columns, std::min(band, rows - top)}};
        target_.end_pass(commands_);
        commands_.make_room(work_per_pixel * columns * strip.extent.height);
        for (const Item* item : items) {
            if (!item->layer->is_drawn()) {
                continue;
            }
            DrawContext context = item->context;
            context.scissor = overlap(context.scissor, strip);
            commands_.label(item->layer->draw_label.c_str());
            target_.ensure_pass(commands_,
                                {context.has_depth, context.has_ids, context.is_precise});
            attempt(*item, [&](LayerRenderer& renderer) {
                if (deposits || !is_deposited(*item)) {
                    renderer.draw(context);
                }
                if (!deposits && draws_marks_) {
                    renderer.draw_marks(context);
                }
            });
        }
    }
}

void PassRecorder::deposit_fragments(std::uint32_t step) {
    for (Item* item : deposited_) {
        item->context.fragment_step = step;
    }
    draw_in_bands(deposited_, true);
    target_.end_pass(commands_);
    barrier(commands_, accesses::shading, accesses::shading);
}

void PassRecorder::draw_fragments(FragmentBuffer::Part part) {
    commands_.label("translucency");
    pipelines_.set_label("translucency");
    target_.ensure_pass(commands_, {});
    target_.fragments().draw(commands_, pipelines_, part, items_[0].context.is_transparent);
    target_.end_pass(commands_);
    barrier(commands_, accesses::shading, accesses::shading);
}

void PassRecorder::draw_volumes() {
    for (int panel = 0; panel < most_panels; ++panel) {
        std::vector<TranslucentLayer> in_panel;
        for (std::size_t at = 0; at < volumes_.size(); ++at) {
            if (const DrawnLayer& layer = *volumes_[at]->layer;
                layer.is_drawn() && layer.spec->panel == panel) {
                in_panel.push_back({at, layer.spec->translucency,
                                    layer.bounds(nullptr).value_or(Bounds{}), layer.spec->group});
            }
        }
        if (in_panel.empty()) {
            continue;
        }
        for (const auto& group :
             mixing_groups(in_panel, volumes_[in_panel[0].number]->context.matrices)) {
            std::vector<LayerRenderer*> all;
            for (const std::size_t at : group) {
                begin_pass(*volumes_[at]);
                all.push_back(volumes_[at]->layer->renderer.get());
            }
            const Item& first = *volumes_[group[0]];
            attempt(first, [&](LayerRenderer& renderer) { renderer.mix(first.context, all); });
            commands_.label(first.layer->draw_label.c_str());
            target_.ensure_pass(commands_, {first.context.has_depth, first.context.has_ids});
            attempt(first, [&](LayerRenderer& renderer) { renderer.draw(first.context); });
        }
    }
}

void PassRecorder::draw_sample() {
    draw_in_bands(in_order_);
    if (!items_.empty() && items_[0].context.depths != 0) {
        target_.copy_depths(commands_);
    }
    if (!deposited_.empty()) {
        target_.fragments().clear(commands_);
        deposit_fragments(glsl::sorts_fragments);
        if (!volumes_.empty()) {
            draw_fragments(FragmentBuffer::Part::darkening);
        }
    }
    draw_volumes();
    if (!deposited_.empty()) {
        deposit_fragments(glsl::blends_fragments);
        draw_fragments(volumes_.empty() ? FragmentBuffer::Part::both : FragmentBuffer::Part::light);
    }
    for (const Item* item : draws_marks_ ? volumes_ : Items()) {
        draw_marks_of(*item);
    }
}

void PassRecorder::draw_marks_of(const Item& item) {
    target_.ensure_pass(commands_, {item.context.has_depth, item.context.has_ids});
    attempt(item, [&](LayerRenderer& renderer) { renderer.draw_marks(item.context); });
}

void PassRecorder::record_part(const Part& part) {
    draws_marks_ = false;
    for (std::size_t sample = 0; sample < part.samples; ++sample) {
        part.begin(sample);
        if (sample == 0) {
            give_addresses(part.has_depths);
            prepare();
        }
        for (Item& item : items_) {
            item.context.jitter = part.samples > 1 ? sample_shifts[sample] : glm::dvec2();
            if (part.is_marks) {
                draw_marks_of(item);
            }
        }
        draw_sample();
        part.end(sample);
    }
}

void PassRecorder::record(const UiMesh& underlay) {
    give_addresses(false);
    prepare();
    pipelines_.set_label("axes");
    target_.draw_underlay(commands_, pipelines_, underlay);
    if (!has_samples_) {
        draw_sample();
        return;
    }
    draw_in_bands(before_);
    for (std::size_t sample = 0; sample < sample_shifts.size(); ++sample) {
        for (Item& item : items_) {
            item.context.jitter = sample_shifts[sample];
        }
        target_.begin_sample(commands_, sample);
        draw_sample();
    }
    commands_.label("antialiasing");
    target_.resolve(commands_);
    draw_in_bands(after_);
}

void answer_inquiries(std::span<const PassRecorder::Item> items, const vulkan::Lease& lease,
                      Inquiry& inquiry, const Commands& commands, Pipelines& pipelines) {
    do {
        for (const auto& [layer, context] : items) {
            if (layer->spec->inquires) {
                const DrawContext own = {context, inquiry.commands()};
                DrawnLayer& asked = *layer;
                asked.attempt(commands, pipelines,
                              [&] { asked.renderer->inquire(own, inquiry, asked.cache); });
            }
        }
    } while (inquiry.run(lease));
}

} // namespace transom::present
