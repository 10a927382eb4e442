#include "present/layers/listed_layer.hpp"

#include "present/layers/colormaps.hpp"

#include <algorithm>
#include <map>

namespace transom::present {
namespace {

/// Integers would be labels under a categorical colormap, and so leave a scale that floats are on.
/// Ends at the least and the greatest value keep them there.
void keep_on_scale(const Layers& layers, const LayerSpec& own, Style& style) {
    if (own.group.empty() || !own.groups_integers) {
        return;
    }
    const Style usual = own.style();
    const Range ends = style.ends.value_or(usual.ends.value_or(Range()));
    const bool has_floats = std::ranges::any_of(layers, [&](const ListedLayer& other) {
        return other.instance->spec()->group == own.group &&
               !other.instance->spec()->groups_integers;
    });
    if (has_floats && !ends.min && !ends.max && !ends.min_percentile && !ends.max_percentile &&
        count_categories(style.colormap.value_or(usual.colormap.value_or(Colors()))) > 0) {
        style.ends = Range{.min_percentile = 0, .max_percentile = 100};
    }
}

} // namespace

void apply_styles(Layers& layers) {
    std::map<std::string, const ListedLayer*> firsts;
    for (ListedLayer& layer : layers) {
        const std::shared_ptr<const LayerSpec>& own = layer.instance->spec();
        const ListedLayer* first =
            own->group.empty() ? &layer : firsts.try_emplace(own->group, &layer).first->second;
        Style style = layer.choices.style;
        layer.follows_group = first != &layer;
        if (layer.follows_group) {
            const Style theirs = first->spec->style();
            style.colormap = theirs.colormap;
            style.is_reversed.reset();
            style.ends = theirs.ends;
            style.scale = theirs.scale;
            style.label = theirs.label;
        }
        keep_on_scale(layers, *own, style);
        if (layer.spec && style == layer.applied) {
            continue;
        }
        layer.applied = style;
        layer.spec = own;
        layer.refusal.clear();
        try {
            if (const auto restyled = style == Style{} ? nullptr : own->restyled(style)) {
                layer.spec = restyled;
            }
        } catch (const Error& error) {
            layer.refusal = error.what();
        }
    }
}

ViewUsage view_usage_of(const Layers& layers) {
    ViewUsage all;
    for (const ListedLayer& layer : layers) {
        const std::shared_ptr<Program>& program = layer.instance->program();
        const ViewUsage usage = program ? program->view_usage() : ViewUsage{};
        all = {all.camera || usage.camera || layer.spec->space != LayerSpec::Space::none,
               all.time || usage.time, all.mouse || usage.mouse};
    }
    return all;
}

std::vector<BarPlace> bars_of(const Layers& layers) {
    std::vector<BarPlace> bars;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const LayerSpec& spec = *layers[index].spec;
        const std::optional<LayerSpec::Bar> own = spec.bar();
        if (!own || !layers[index].is_visible()) {
            continue;
        }
        const auto same = std::ranges::find_if(bars, [&](const BarPlace& bar) {
            const LayerSpec& other = *layers[bar.layers[0]].spec;
            return own->fixed ? own->fixed == bar.fixed
                              : !bar.fixed && spec.shares_scale() && spec.group == other.group;
        });
        if (same == bars.end()) {
            bars.push_back({{index}, spec.panel, own->fixed});
        } else {
            same->layers.push_back(index);
            same->panel = same->panel == spec.panel ? same->panel : std::nullopt;
        }
    }
    return bars;
}

void merge_groups(const Layers& layers, std::vector<Report>& reports) {
    std::map<std::string, Ends> widest;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const LayerSpec& spec = *layers[index].spec;
        if (const std::optional<Ends>& own = reports[index].ends; own && spec.shares_scale()) {
            Ends& all = widest.try_emplace(spec.group, *own).first->second;
            all = {std::min(all.x, own->x), std::max(all.y, own->y)};
        }
    }
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const LayerSpec& spec = *layers[index].spec;
        if (Report& report = reports[index]; report.ends && spec.shares_scale()) {
            report.ends = widest[spec.group];
        }
    }
}

} // namespace transom::present
