#include "present/ui/array_charts.hpp"

#include "present/ui/chart.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/scales.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

using ChartedLayers = std::vector<const ChartedLayer*>;

/// It spans them all, and is logarithmic if they all are.
ChartAxis values_axis(const ChartedLayers& layers) {
    ChartAxis axis = {NAN, NAN, true};
    for (const ChartedLayer* layer : layers) {
        if (const std::optional<Ends>& ends = layer->ends) {
            axis = {std::fmin(axis.low, ends->x), std::fmax(axis.high, ends->y),
                    axis.is_logarithmic && layer->chart->is_logarithmic};
        }
    }
    return axis;
}

bool has_integer_bins(const ChartedLayer* layer) {
    const std::optional<ArrayChart::WholeBins>& whole = layer->chart->whole;
    return whole && whole->has_integers;
}

/// Draws the legend, and gives the area that the axes enclose.
Area show_names(const ChartedLayers& layers, const Area& room) {
    const float em = ImGui::GetFontSize();
    std::vector<ChartEntry> entries;
    entries.reserve(layers.size());
    for (const ChartedLayer* layer : layers) {
        const std::uint64_t past = layer->chart->past_percentiles;
        entries.push_back({layer->name, past > 0 ? fmt::format("({} outside)", past) : "",
                           chart_color(entries.size())});
    }
    const Area legend = {std::round(room.left + 5.8F * em), room.top + 0.3F * em,
                         std::round(room.right - 1.5F * em), room.top + room.height() / 4};
    const auto rows = static_cast<float>(show_legend(entries, legend, 0));
    return {legend.left, std::round(legend.top + (legend_pitch * rows + 0.5F) * em), legend.right,
            std::round(room.bottom - 3.4F * em)};
}

void show_chart_axis(const ChartAxis& axis, const Area& frame, Side side, bool counts,
                     const char* title, const Area& room) {
    const int most = steps_along(frame, side);
    show_scale(frame, side,
               std::isnan(axis.low)
                   ? Ticks{}
                   : ticks_of(axis.low, axis.high, axis.is_logarithmic,
                              counts ? steps_for({0, axis.high - axis.low}, most) : most),
               title, room);
}

void show_array_curves(const ChartedLayers& layers, const Area& room) {
    const Area frame = show_names(layers, room);
    if (frame.is_empty()) {
        return;
    }
    std::vector<ChartCurve> curves;
    curves.reserve(layers.size());
    for (const ChartedLayer* layer : layers) {
        curves.push_back({layer->name, layer->chart->buckets, chart_color(curves.size())});
    }
    const CurveBucket all = merged(curves);
    const ChartAxis indices = {all.from, all.to};
    const ChartAxis values = values_axis(layers);
    outline(frame, theme().faint);
    show_chart_axis(indices, frame, Side::bottom, true, "index", room);
    show_chart_axis(values, frame, Side::left, false, "value", room);
    show_curves(curves, frame, indices, values, "index");
}

/// One histogram's bars.
class Bars {
public:
    Bars(const ArrayChart& chart, Ends ends, const Area& frame, const ChartAxis& values)
        : chart_(chart), ends_(ends), frame_(frame), values_(values) {}

    /// A bin with any value at all is a few pixels high, so that one outlier in millions shows.
    void show(const ChartAxis& counts, long double gain, ImU32 color, bool is_translucent) const {
        const float least = 3 * line_width();
        for (std::size_t bin = 0; bin < chart_.bins.size(); ++bin) {
            if (const std::uint64_t count = chart_.bins[bin]; count > 0) {
                const auto [left, right] = sides_of(bin);
                const float top = frame_.bottom -
                                  std::max(frame_.height() * counts.share_of(gain * count), least);
                const float gap = right - left > 2 * least ? line_width() : 0;
                fill({left, top, right - gap, top + least}, color);
                fill({left, top + least, right - gap, frame_.bottom},
                     is_translucent ? (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 90) : color);
            }
        }
    }

    /// Of all the bins in that column of pixels. Empty if there are none.
    [[nodiscard]] std::string describe(float x) const {
        std::optional<std::size_t> first;
        std::size_t last = 0;
        std::uint64_t count = 0;
        for (std::size_t bin = 0; bin < chart_.bins.size(); ++bin) {
            if (const auto [left, right] = sides_of(bin); x >= left && x < right) {
                first = first.value_or(bin);
                last = bin;
                count += chart_.bins[bin];
            }
        }
        if (first && chart_.whole && chart_.whole->has_integers) {
            const long double least = std::floor(edge_at(*first) + 0.5L);
            const long double most = std::floor(edge_at(last + 1));
            return least < most ? fmt::format("{} from {:.0f} to {:.0f}", count, least, most)
                                : fmt::format("{} at {:.0f}", count, most);
        }
        const auto label = [&](std::size_t edge) {
            return label_within(static_cast<double>(edge_at(edge)), static_cast<double>(ends_.x),
                                static_cast<double>(ends_.y));
        };
        return first ? fmt::format("{} from {} to {}", count, label(*first), label(last + 1)) : "";
    }

private:
    [[nodiscard]] long double edge_at(std::size_t edge) const {
        if (chart_.whole) {
            return std::min(ends_.x + edge * chart_.whole->width, ends_.y);
        }
        const long double share = static_cast<long double>(edge) / chart_.bins.size();
        return chart_.is_logarithmic ? ends_.x * std::pow(ends_.y / ends_.x, share)
                                     : std::lerp(ends_.x, ends_.y, share);
    }

    /// On whole pixels, and at least a line's width apart.
    [[nodiscard]] std::pair<float, float> sides_of(std::size_t bin) const {
        const auto x_of = [&](std::size_t edge) {
            return std::round(frame_.left + frame_.width() * values_.share_of(edge_at(edge)));
        };
        const float least = (ends_.x < ends_.y ? 1.0F : 5.0F) * line_width();
        const float left = std::min(x_of(bin), frame_.right - least);
        return {left, std::max(x_of(bin + 1), left + least)};
    }

    const ArrayChart& chart_;
    const Ends ends_;
    const Area frame_;
    const ChartAxis values_;
};

/// What each histogram's counts are multiplied by, so that equal heights are equal densities.
std::vector<long double> gains_of(const ChartedLayers& layers, const ChartAxis& values) {
    std::vector<long double> widths(layers.size());
    std::ranges::transform(layers, widths.begin(), [&](const ChartedLayer* layer) -> long double {
        const std::optional<Ends>& ends = layer->ends;
        const long double span = !ends                   ? 0
                                 : values.is_logarithmic ? std::log(ends->y / ends->x)
                                                         : ends->y - ends->x;
        const std::optional<ArrayChart::WholeBins>& whole = layer->chart->whole;
        return whole && !values.is_logarithmic ? whole->width : span / layer->chart->bins.size();
    });
    const long double widest = std::ranges::max(widths);
    for (long double& each : widths) {
        each = each > 0 ? widest / each : 1;
    }
    return widths;
}

void show_histograms(const ChartedLayers& layers, const Area& room) {
    const Area frame = show_names(layers, room);
    if (frame.is_empty()) {
        return;
    }
    const ChartAxis values = values_axis(layers);
    const std::vector<long double> gains = gains_of(layers, values);
    ChartAxis counts = {0, 1};
    for (std::size_t index = 0; index < layers.size(); ++index) {
        counts.high = std::max(counts.high, gains[index] * static_cast<double>(std::ranges::max(
                                                               layers[index]->chart->bins)));
    }
    outline(frame, theme().faint);
    show_chart_axis(values, frame, Side::bottom, std::ranges::all_of(layers, has_integer_bins),
                    "value", room);
    show_chart_axis(counts, frame, Side::left, true,
                    std::ranges::max(gains) > 1.001 ? "count, scaled to the widest bins" : "count",
                    room);
    const float cursor = std::clamp(ImGui::GetIO().MousePos.x, frame.left, frame.right - 1);
    std::vector<ChartEntry> hovered;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const ChartedLayer& layer = *layers[index];
        if (!layer.ends) {
            continue;
        }
        const Bars bars(*layer.chart, *layer.ends, frame, values);
        bars.show(counts, gains[index], chart_color(index), layers.size() > 1);
        if (std::string text = is_hovered(frame) ? bars.describe(cursor) : ""; !text.empty()) {
            hovered.push_back({layer.name, std::move(text), chart_color(index)});
        }
    }
    show_tooltip(hovered);
}

} // namespace

void show_array_charts(std::span<const ChartedLayer> layers, const Area& area) {
    ChartedLayers curves;
    ChartedLayers histograms;
    for (const ChartedLayer& layer : layers) {
        (layer.chart->bins.empty() ? curves : histograms).push_back(&layer);
    }
    const float middle = curves.empty()       ? area.left
                         : histograms.empty() ? area.right
                                              : std::round((area.left + area.right) / 2);
    if (!curves.empty()) {
        show_array_curves(curves, {area.left, area.top, middle, area.bottom});
    }
    if (!histograms.empty()) {
        show_histograms(histograms, {middle, area.top, area.right, area.bottom});
    }
}

} // namespace transom::present
