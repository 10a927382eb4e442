#include "present/ui/plot_strip.hpp"

#include "present/ui/chart.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/scales.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// Thousands, millions and billions of steps are a letter on each label, which saves a line.
Ticks step_ticks(const ChartAxis& axis, int most) {
    Ticks ticks = ticks_of(axis.low, axis.high, false, steps_for(axis, most));
    if (ticks.power > 0 && ticks.power <= 9) {
        for (Ticks::Tick& tick : ticks.ticks) {
            if (tick.label != "0") {
                tick.label += "kMG"[ticks.power / 3 - 1];
            }
        }
        ticks.power = 0;
    }
    return ticks;
}

/// All that is drawn at full strength, as one bucket.
CurveBucket merged_without_doubts(std::span<const ChartCurve> curves) {
    CurveBucket all;
    for (const ChartCurve& curve : curves) {
        for (const CurveBucket& bucket : curve.buckets) {
            all.merge(bucket.before(curve.faint_from).value_or(CurveBucket()));
        }
    }
    return all;
}

/// A title and a legend, the chart with the labels of its two ends and its steps, and then notes.
class PlotCard {
public:
    explicit PlotCard(const Plot& plot);

    void show(const Area& area) const;

private:
    void add_abandoned();
    [[nodiscard]] std::string latest_of(const Plot::Curve& curve) const;
    /// Returns how many rows it has taken.
    [[nodiscard]] int show_title(const Area& room) const;
    void show_counts(ImVec2 at, float room) const;

    const Plot& plot_;
    /// The plot's curves, and then their abandoned stretches.
    std::vector<ChartCurve> curves_;
    /// What the axes span, and what is counted.
    CurveBucket all_;
    CurveBucket counted_;
    /// The step of the first value that is not finite. NaN if all are.
    double first_non_finite_ = NAN;
    bool is_logarithmic_;
    EndLabels ends_;
};

PlotCard::PlotCard(const Plot& plot) : plot_(plot) {
    curves_.reserve(plot.curves.size());
    for (const Plot::Curve& curve : plot.curves) {
        curves_.push_back({curve.name.empty() ? plot.name : curve.name, curve.history.buckets(),
                           chart_color(curves_.size()), curve.doubted_from});
    }
    all_ = merged(curves_);
    counted_ = merged_without_doubts(curves_);
    add_abandoned();
    for (const CurveBucket::NonFinite& kind : counted_.non_finite) {
        first_non_finite_ = std::fmin(first_non_finite_, kind.first);
    }
    // Positive values that span over two decades, such as a training loss, get a logarithmic axis.
    is_logarithmic_ = all_.low.value > 0 && all_.high.value / 100 > all_.low.value;
    ends_ = all_.has_finite() ? end_labels_of(all_.low.value, all_.high.value) : EndLabels{};
}

// A run that diverged must not flatten the one that replaced it, so its values get no room.
void PlotCard::add_abandoned() {
    for (std::size_t index = 0; index < plot_.curves.size(); ++index) {
        for (const CurveHistory& stretch : plot_.curves[index].abandoned) {
            curves_.push_back(
                {curves_[index].name, stretch.buckets(), curves_[index].color, -HUGE_VAL, true});
        }
    }
    const CurveBucket drawn = merged(curves_);
    all_ = all_.has_finite() ? all_ : drawn;
    all_.from = drawn.from;
    all_.to = drawn.to;
}

void PlotCard::show(const Area& area) const {
    const float em = ImGui::GetFontSize();
    const float pad = 0.6F * em;
    const Area card = {area.left + pad, area.top + pad / 2, area.right - pad,
                       area.bottom - pad / 2};
    fill(card, theme().tint, em / 3);
    const Area inside = {card.left + pad, card.top + 0.3F * em, card.right - pad, card.bottom};
    Area chart = {inside.left + 0.6F * pad + std::max(width_of(ends_.low), width_of(ends_.high)), 0,
                  inside.right, 0};
    const ChartAxis steps = {all_.from, all_.to};
    const Ticks ticks =
        std::isnan(all_.from) ? Ticks{} : step_ticks(steps, steps_along(chart, Side::bottom));
    const bool has_step_note = !note_of(ticks).empty();
    const int notes = (has_step_note ? 1 : 0) + (ends_.offset.empty() ? 0 : 1) +
                      (std::isnan(first_non_finite_) ? 0 : 1);
    const float bottom = inside.bottom - (1.9F + 1.1F * static_cast<float>(notes)) * em;
    const int rows = show_title(
        {inside.left, inside.top, inside.right, inside.top + 0.45F * (bottom - inside.top)});
    chart.top = std::round(inside.top + (legend_pitch * static_cast<float>(rows) + 0.45F) * em);
    chart.bottom = std::round(std::max(bottom, chart.top + 0.9F * em));

    draw_text({chart.left - 0.6F * pad, chart.top}, {1, 0.5F}, ends_.high, theme().dim_text);
    draw_text({chart.left - 0.6F * pad, chart.bottom}, {1, 0.6F}, ends_.low, theme().dim_text);
    fill({chart.left, chart.bottom, chart.right, chart.bottom + line_width()}, theme().faint);
    show_scale(chart, Side::bottom, ticks, has_step_note ? "steps" : "", area);
    show_curves(curves_, chart, steps, {all_.low.value, all_.high.value, is_logarithmic_}, "step");

    ImVec2 note = {inside.left, chart.bottom + (has_step_note ? 2.85F : 1.7F) * em};
    if (!ends_.offset.empty()) {
        draw_text(note, {0, 0}, "relative to " + ends_.offset, theme().dim_text);
        note.y += 1.1F * em;
    }
    if (!std::isnan(first_non_finite_)) {
        show_counts(note, inside.width());
    }
}

std::string PlotCard::latest_of(const Plot::Curve& curve) const {
    if (!curve.latest || !std::isinf(curve.doubted_from)) {
        return "";
    }
    const double value = *curve.latest;
    return std::isnan(value)   ? "NaN"
           : std::isinf(value) ? fmt::format("{:+}", value)
                               : label_within(value, all_.low.value, all_.high.value);
}

int PlotCard::show_title(const Area& room) const {
    const std::string note = is_logarithmic_ ? " (log)" : "";
    if (plot_.curves.size() == 1 && plot_.curves[0].name.empty()) {
        const std::string last = latest_of(plot_.curves[0]);
        draw_text({room.right, room.top}, {1, 0}, last);
        draw_text({room.left, room.top}, {0, 0},
                  fitted(plot_.name, room.width() - width_of(note + " " + last)) + note);
        return 1;
    }
    const std::string title = fitted(plot_.name, 0.7F * room.width() - width_of(note)) + note;
    draw_text({room.left, room.top}, {0, 0}, title);
    std::vector<ChartEntry> entries;
    entries.reserve(plot_.curves.size());
    for (std::size_t index = 0; index < plot_.curves.size(); ++index) {
        entries.push_back(
            {curves_[index].name, latest_of(plot_.curves[index]), curves_[index].color});
    }
    return show_legend(entries, room, width_of(title) + 1.2F * ImGui::GetFontSize());
}

void PlotCard::show_counts(ImVec2 at, float room) const {
    const float end = at.x + room;
    const auto show_count = [&](CurveBucket::Kind kind, const char* name, ImU32 color) {
        if (const std::uint64_t count = counted_.non_finite[kind].count; count > 0) {
            const std::string text = fmt::format("{} {}  ", count, name);
            draw_text(at, {0, 0}, text, color);
            at.x += width_of(text);
        }
    };
    show_count(CurveBucket::nan, "NaN", theme().nan_text);
    show_count(CurveBucket::positive_infinity, "+inf", theme().infinity_text);
    show_count(CurveBucket::negative_infinity, "-inf", theme().infinity_text);
    for (const char* words : {"first at step", "from"}) {
        const std::string first = fmt::format("{} {:.15g}", words, first_non_finite_);
        if (at.x + width_of(first) <= end) {
            draw_text(at, {0, 0}, first, theme().dim_text);
            break;
        }
    }
}

} // namespace

void show_plot(const Plot& plot, const Area& area) {
    PlotCard(plot).show(area);
}

} // namespace transom::present
