#include "present/ui/axis_labels.hpp"
#include "present/ui/legends.hpp"
#include "present/ui/theme.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// One plot: a title, the chart with the labels of its two ends, and notes under that.
class Plot {
public:
    explicit Plot(const Curve& curve);

    [[nodiscard]] static float width() { return 17 * ImGui::GetFontSize(); }
    [[nodiscard]] float height() const {
        const int notes = (ends_.offset.empty() ? 0 : 1) + (curve_.first_non_finite ? 1 : 0);
        return (7.5F + 1.1F * static_cast<float>(notes)) * ImGui::GetFontSize();
    }
    void show(ImVec2 corner) const;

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

void Plot::show(ImVec2 corner) const {
    const float em = ImGui::GetFontSize();
    const float pad = 0.6F * em;
    draw_backdrop(corner, {corner.x + width(), corner.y + height()});
    show_title({corner.x + pad, corner.y + 0.4F * em}, width() - 2 * pad);
    const float left = corner.x + 1.6F * pad + std::max(width_of(ends_.low), width_of(ends_.high));
    const float top = corner.y + 2.2F * em;
    const float bottom = top + 4.4F * em;
    draw_text({left - 0.6F * pad, top}, {1, 0.5F}, ends_.high, dim_text_color);
    draw_text({left - 0.6F * pad, bottom}, {1, 0.5F}, ends_.low, dim_text_color);
    show_chart({left, top}, {corner.x + width() - pad - left, bottom - top});
    ImVec2 note = {corner.x + pad, bottom + 0.6F * em};
    if (!ends_.offset.empty()) {
        draw_text(note, {0, 0}, "relative to " + ends_.offset, dim_text_color);
        note.y += 1.1F * em;
    }
    if (curve_.first_non_finite) {
        show_counts(note, width() - 2 * pad);
    }
}

void Plot::show_title(ImVec2 at, float room) const {
    const std::string last = std::isnan(curve_.last)   ? "NaN"
                             : std::isinf(curve_.last) ? fmt::format("{:+}", curve_.last)
                                                       : label_within(curve_.last, low_, high_);
    draw_text({at.x + room, at.y}, {1, 0}, last);
    // A long name is cut off before the number.
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float em = ImGui::GetFontSize();
    list.PushClipRect({at.x - em, at.y - em}, {at.x + room - width_of(last + " "), at.y + 2 * em},
                      true);
    draw_text(at, {0, 0}, curve_.name + (is_logarithmic_ ? " (log)" : ""));
    list.PopClipRect();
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
    mark(&Curve::NonFinite::positive_infinities, 0.67F, 1, infinity_color);
    mark(&Curve::NonFinite::negative_infinities, 0, 0.33F, infinity_color);

    constexpr ImU32 color = IM_COL32(110, 175, 255, 255);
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
    show_count(non_finite_.nans, "NaN", IM_COL32(255, 110, 255, 255));
    show_count(non_finite_.positive_infinities, "+inf", infinity_color);
    show_count(non_finite_.negative_infinities, "-inf", infinity_color);
    for (const char* words : {"first at step", "from"}) {
        const std::string first = fmt::format("{} {}", words, curve_.first_non_finite.value_or(0));
        if (at.x + width_of(first) <= end) {
            draw_text(at, {0, 0}, first, dim_text_color);
            break;
        }
    }
}

} // namespace

void show_curves(const std::vector<Curve>& curves) {
    const float margin = std::round(0.66F * ImGui::GetFontSize());
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImVec2 bottom_left = {margin, screen.y - margin};
    float tallest = 0;
    for (const Curve& curve : curves) {
        if (tallest > 0 && bottom_left.x + Plot::width() + margin > screen.x) {
            bottom_left = {margin, bottom_left.y - std::exchange(tallest, 0) - margin};
        }
        const Plot plot(curve);
        plot.show({bottom_left.x, bottom_left.y - plot.height()});
        bottom_left.x += Plot::width() + margin;
        tallest = std::max(tallest, plot.height());
    }
}

} // namespace transom::present
