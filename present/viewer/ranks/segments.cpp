#include "present/viewer/ranks/segments.hpp"

#include "present/viewer/translucent_order.hpp"

#include <algorithm>

namespace transom::present {
namespace {

using Translucency = LayerSpec::Translucency;

Segment segment_in_order(std::size_t panel, std::size_t index, const DrawnLayer& layer,
                         bool has_depth) {
    const bool blends = layer.spec->blends || layer.is_translucent();
    return {panel,
            {index},
            layer.spec->merging != LayerSpec::Merging::pictures ? Segment::Rule::root
            : blends                                            ? Segment::Rule::ordered
            : layer.spec->abuts && !has_depth                   ? Segment::Rule::abutting
                                                                : Segment::Rule::nearest,
            has_depth ? Segment::Key::depth : Segment::Key::rank};
}

/// Translucent geometry mingles with all media, so those then make one segment, in front.
void add_translucent(std::vector<Segment>& segments, std::size_t panel,
                     std::span<const DrawnLayer> layers,
                     const std::vector<TranslucentLayer>& volumes,
                     std::vector<std::size_t> geometry, const ViewMatrices& matrices) {
    const bool has_geometry = !geometry.empty();
    for (std::vector<std::size_t>& group : mixing_groups(volumes, matrices)) {
        const Translucency kind = layers[group[0]].spec->translucency;
        if (kind == Translucency::medium && has_geometry) {
            geometry.insert(geometry.end(), group.begin(), group.end());
            continue;
        }
        std::ranges::sort(group);
        segments.push_back({panel, std::move(group),
                            kind == Translucency::medium       ? Segment::Rule::ordered
                            : kind == Translucency::projection ? Segment::Rule::nearest
                                                               : Segment::Rule::root,
                            Segment::Key::id});
    }
    if (has_geometry) {
        std::ranges::sort(geometry);
        segments.push_back({panel, std::move(geometry), Segment::Rule::ordered, Segment::Key::id});
    }
}

/// For one panel's segments.
void link_depths(std::span<Segment> segments, std::span<const DrawnLayer> layers,
                 std::size_t samples) {
    const auto has_depth = [](const Segment& segment) { return segment.key != Segment::Key::rank; };
    bool are_given = false;
    for (auto segment = segments.begin(); segment != segments.end(); ++segment) {
        segment->needs_depths = are_given && has_depth(*segment);
        segment->gives_depths = segment->key == Segment::Key::depth &&
                                segment->rule != Segment::Rule::root &&
                                std::any_of(segment + 1, segments.end(), has_depth);
        are_given = are_given || segment->gives_depths;
        const bool is_shifted = std::ranges::any_of(segment->layers, [&](std::size_t layer) {
            return layers[layer].spec->sampling != LayerSpec::Sampling::fixed;
        });
        segment->samples =
            is_shifted || segment->needs_depths || segment->gives_depths ? samples : 1;
    }
}

bool is_opaque_by_depth(const Segment& segment) noexcept {
    return segment.rule == Segment::Rule::nearest && segment.key == Segment::Key::depth;
}

std::vector<Segment> segments_of_panel(std::size_t panel, std::span<const DrawnLayer> layers,
                                       const ViewMatrices& matrices) {
    std::vector<Segment> segments;
    std::vector<TranslucentLayer> volumes;
    std::vector<std::size_t> geometry;
    for (const std::size_t index : drawing_order(layers)) {
        const DrawnLayer& layer = layers[index];
        const LayerSpec& spec = *layer.spec;
        if (!layer.is_visible || static_cast<std::size_t>(spec.panel) != panel || spec.is_chart) {
            continue;
        }
        const bool has_depth = spec.has_depth(matrices);
        if (spec.translucency != Translucency::none) {
            volumes.push_back(
                {index, spec.translucency, layer.whole->bounds.value_or(Bounds{}), spec.group});
        } else if (layer.is_translucent() && has_depth) {
            geometry.push_back(index);
        } else if (Segment own = segment_in_order(panel, index, layer, has_depth);
                   segments.empty() || !is_opaque_by_depth(own) ||
                   !is_opaque_by_depth(segments.back())) {
            segments.push_back(std::move(own));
        } else {
            segments.back().layers.push_back(index);
        }
    }
    add_translucent(segments, panel, layers, volumes, std::move(geometry), matrices);
    return segments;
}

} // namespace

std::vector<Segment> plan_segments(std::span<const DrawnLayer> layers,
                                   std::span<const PanelSetting> panels,
                                   const std::vector<bool>& has_marks, std::size_t samples) {
    std::vector<Segment> all;
    for (std::size_t panel = 0; panel < panels.size(); ++panel) {
        std::vector<Segment> segments = segments_of_panel(panel, layers, panels[panel].matrices);
        link_depths(segments, layers, samples);
        Segment marks = {panel, {}, Segment::Rule::nearest, Segment::Key::rank, true};
        for (const Segment& segment : segments) {
            std::ranges::copy_if(segment.layers, std::back_inserter(marks.layers),
                                 [&](std::size_t layer) { return has_marks[layer]; });
        }
        all.insert(all.end(), segments.begin(), segments.end());
        if (!marks.layers.empty()) {
            all.push_back(std::move(marks));
        }
    }
    return all;
}

} // namespace transom::present
