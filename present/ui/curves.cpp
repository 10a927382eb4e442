#include "present/ui/axis_labels.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/legends.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// One plot: a title, the chart with the labels of its two ends, and notes under that.
class Plot {
public:
    explicit Plot(const Curve& curve);

    void show(const Area& area) const;

private:
    /// From 0 at the low end to 1 at the high one.
    [[nodiscard]] float share_of(double value) const;
    void show_title(ImVec2 at, float room) const;
    void show_chart(ImVec2 corner, ImVec2 size) const;
    void show_counts(ImVec2 at, float room) const;

    const Curve& curve_;
    double low_ = NAN;
    double high_ = NAN;
    bool is_logarithmic_;
    Curve::NonFinite non_finite_;
    EndLabels ends_;
};

Plot::Plot(const Curve& curve) : curve_(curve) {
    for (const Curve::Bucket& bucket : curve.buckets) {
        low_ = std::fmin(low_, bucket.low);
        high_ = std::fmax(high_, bucket.high);
        non_finite_ += bucket.non_finite;
    }
    // Positive values that span over two decades, such as a training loss, get a logarithmic axis.
    is_logarithmic_ = low_ > 0 && high_ / 100 > low_;
    ends_ = std::isnan(low_) ? EndLabels{} : end_labels_of(low_, high_);
}

float Plot::share_of(double value) const {
    // A long double holds the difference of any two doubles.
    const auto scaled = [&](long double x) { return is_logarithmic_ ? std::log(x) : x; };
    return high_ == low_ ? 0.5F
                         : static_cast<float>((scaled(value) - scaled(low_)) /
                                              (scaled(high_) - scaled(low_)));
}

void Plot::show(const Area& area) const {
    const float em = ImGui::GetFontSize();
    const float pad = 0.6F * em;
    const ImVec2 corner = {area.left + pad, area.top + pad / 2};
    const float width = area.width() - 2 * pad;
    fill({corner.x, corner.y, corner.x + width, area.bottom - pad / 2}, theme().tint, em / 3);
    show_title({corner.x + pad, corner.y + 0.3F * em}, width - 2 * pad);
    const int notes = (ends_.offset.empty() ? 0 : 1) + (curve_.first_non_finite ? 1 : 0);
    const float left = corner.x + 1.6F * pad + std::max(width_of(ends_.low), width_of(ends_.high));
    const float top = corner.y + 1.9F * em;
    const float bottom =
        std::max(area.bottom - (1 + 1.05F * static_cast<float>(notes)) * em, top + 0.9F * em);
    draw_text({left - 0.6F * pad, top}, {1, 0.5F}, ends_.high, theme().dim_text);
    draw_text({left - 0.6F * pad, bottom}, {1, 0.5F}, ends_.low, theme().dim_text);
    show_chart({left, top}, {corner.x + width - pad - left, bottom - top});
    ImVec2 note = {corner.x + pad, bottom + 0.6F * em};
    if (!ends_.offset.empty()) {
        draw_text(note, {0, 0}, "relative to " + ends_.offset, theme().dim_text);
        note.y += 1.1F * em;
    }
    if (curve_.first_non_finite) {
        show_counts(note, width - 2 * pad);
    }
}

void Plot::show_title(ImVec2 at, float room) const {
    const std::string last = std::isnan(curve_.last)   ? "NaN"
                             : std::isinf(curve_.last) ? fmt::format("{:+}", curve_.last)
                                                       : label_within(curve_.last, low_, high_);
    draw_text({at.x + room, at.y}, {1, 0}, last);
    const std::string note = is_logarithmic_ ? " (log)" : "";
    draw_text(at, {0, 0}, fitted(curve_.name, room - width_of(note + " " + last)) + note);
}

void Plot::show_chart(ImVec2 corner, ImVec2 size) const {
    const float em = ImGui::GetFontSize();
    const auto x_of = [&](std::size_t index) {
        const auto gaps = static_cast<float>(std::max<std::size_t>(curve_.buckets.size() - 1, 1));
        return corner.x + size.x * static_cast<float>(index) / gaps;
    };
    const auto y_at = [&](float share) { return corner.y + size.y * (1 - share); };
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    // A NaN is a line across the chart, and an infinity one at the edge that it lies beyond. The
    // infinities come second, so that no NaN beside one hides it, and the curve comes last.
    const auto mark = [&](std::uint64_t Curve::NonFinite::*kind, float from, float to,
                          ImU32 color) {
        for (std::size_t index = 0; index < curve_.buckets.size(); ++index) {
            if (curve_.buckets[index].non_finite.*kind > 0) {
                const float x = std::floor(x_of(index));
                list.AddRectFilled({x, std::round(y_at(to))},
                                   {x + std::ceil(em / 10), std::round(y_at(from))}, color);
            }
        }
    };
    mark(&Curve::NonFinite::nans, 0, 1, nan_color);
    mark(&Curve::NonFinite::positive_infinities, 0.67F, 1, theme().infinity_text);
    mark(&Curve::NonFinite::negative_infinities, 0, 0.33F, theme().infinity_text);

    const ImU32 color = theme().curve;
    ImVec2 last;
    bool has_last = false;
    for (std::size_t index = 0; index < curve_.buckets.size(); ++index) {
        const Curve::Bucket& bucket = curve_.buckets[index];
        if (std::isnan(bucket.low)) {
            has_last = false;
            continue;
        }
        const float x = x_of(index);
        const float top = y_at(share_of(bucket.high));
        const float bottom = y_at(share_of(bucket.low));
        const ImVec2 middle = {x, (top + bottom) / 2};
        list.AddLine({x, top - 0.5F}, {x, bottom + 0.5F}, color, em / 15);
        list.AddLine(std::exchange(has_last, true) ? last : middle, middle, color, em / 10);
        last = middle;
    }
}

void Plot::show_counts(ImVec2 at, float room) const {
    const float end = at.x + room;
    const auto show_count = [&](std::uint64_t count, const char* kind, ImU32 color) {
        if (count > 0) {
            const std::string text = fmt::format("{} {}  ", count, kind);
            draw_text(at, {0, 0}, text, color);
            at.x += width_of(text);
        }
    };
    show_count(non_finite_.nans, "NaN", theme().nan_text);
    show_count(non_finite_.positive_infinities, "+inf", theme().infinity_text);
    show_count(non_finite_.negative_infinities, "-inf", theme().infinity_text);
    for (const char* words : {"first at step", "from"}) {
        const std::string first = fmt::format("{} {}", words, curve_.first_non_finite.value_or(0));
        if (at.x + width_of(first) <= end) {
            draw_text(at, {0, 0}, first, theme().dim_text);
            break;
        }
    }
}

} // namespace

void show_curve(const Curve& curve, const Area& area) {
    Plot(curve).show(area);
}

} // namespace transom::present
