#include "present/ui/range_control.hpp"

#include "present/ui/axis_labels.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/fields.hpp"

#include <algorithm>
#include <cfloat>

namespace transom::present {
namespace {

/// One end's new value.
struct Move {
    bool is_high;
    double value;
    bool is_typed = false;
};

void draw_histogram(const Histogram& histogram, const Area& area, float from, float to) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({area.left, area.top}, {area.right, area.bottom},
                       ImGui::GetColorU32(ImGuiCol_FrameBg));
    const float pitch = area.width() / static_cast<float>(histogram.counts.size());
    // Heights are logarithmic, so that a few outliers can be seen.
    const float tallest = std::log1p(
        static_cast<float>(std::max<std::uint64_t>(std::ranges::max(histogram.counts), 1)));
    float left = area.left;
    for (const std::uint64_t count : histogram.counts) {
        const float top = area.bottom - std::ceil(area.height() *
                                                  std::log1p(static_cast<float>(count)) / tallest);
        const bool is_inside = left + pitch / 2 >= from && left + pitch / 2 <= to;
        list.AddRectFilled({std::round(left), top}, {std::round(left + pitch), area.bottom},
                           is_inside ? theme().curve : theme().faint);
        left += pitch;
    }
    for (const float handle : {from, to}) {
        list.AddRectFilled({std::round(handle) - line_width(), area.top},
                           {std::round(handle) + line_width(), area.bottom}, theme().text);
    }
}

std::optional<Move> drag_over(const Histogram& histogram, Ends ends) {
    const ValueSpan data = {histogram.low, histogram.high, histogram.is_logarithmic};
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size = {std::max(ImGui::GetContentRegionAvail().x, 8.0F),
                         3 * ImGui::GetFontSize()};
    const auto x_of = [&](long double value) {
        return corner.x + size.x * data.fraction_of(value);
    };
    ImGui::InvisibleButton("histogram", size);
    draw_histogram(histogram, {corner.x, corner.y, corner.x + size.x, corner.y + size.y},
                   x_of(ends.x), x_of(ends.y));
    // The end that was nearer at the press stays the one that moves.
    const float x = ImGui::GetIO().MousePos.x;
    bool& is_high = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("is_high"));
    if (ImGui::IsItemActivated()) {
        is_high = x > (x_of(ends.x) + x_of(ends.y)) / 2;
    }
    return ImGui::IsItemActive()
               ? std::optional(
                     Move{is_high, data.value_at(std::clamp((x - corner.x) / size.x, 0.0F, 1.0F))})
               : std::nullopt;
}

// ImGui's own steps are floats, which would not suit every range. So it only counts the drag.
std::optional<Move> drag_number(const ValueSpan& range, bool is_high, float width) {
    const char* id = is_high ? "##max" : "##min";
    const auto end = static_cast<double>(is_high ? range.high : range.low);
    bool is_dragged = false;
    ImGui::PushItemWidth(width);
    const std::optional<double> value = typable(id, end, [&] {
        float moved = 0;
        is_dragged = ImGui::DragFloat(id, &moved, 0.004F, -0.5F, 0.5F, range.label_of(end).c_str(),
                                      plain_slider);
        return is_dragged ? std::optional(range.value_at(moved + (is_high ? 1.0F : 0.0F)))
                          : std::nullopt;
    });
    ImGui::PopItemWidth();
    return value ? std::optional(Move{is_high, *value, !is_dragged}) : std::nullopt;
}

/// Tags quote the ends in full, so they are made short. The other end only ever widens.
Ends with_dragged_end(const ValueSpan& range, const Move& move) {
    const glm::dvec2 old = {range.low, range.high};
    Ends moved = {round_within(old.x, old.x, old.y, -1), round_within(old.y, old.x, old.y, 1)};
    moved[move.is_high ? 1 : 0] = round_within(move.value, old.x, old.y, 0);
    return moved;
}

/// An end that passes the other pushes it ahead, so that they can be typed in either order.
Ends with_typed_end(const ValueSpan& range, const Move& move) {
    const long double typed = move.value;
    const long double width = range.high - range.low;
    if (move.is_high) {
        const long double pushed =
            range.is_logarithmic ? typed * range.low / range.high : typed - width;
        return {typed > range.low ? range.low : pushed, typed};
    }
    const long double pushed =
        range.is_logarithmic ? typed * range.high / range.low : typed + width;
    return {typed, typed < range.high ? range.high : pushed};
}

} // namespace

double ValueSpan::value_at(float fraction) const {
    const long double value =
        is_logarithmic ? low * std::pow(high / low, fraction) : low + (high - low) * fraction;
    return static_cast<double>(std::clamp<long double>(value, -DBL_MAX, DBL_MAX));
}

float ValueSpan::fraction_of(long double value) const {
    if (value <= low || value >= high) {
        return value <= low ? 0 : 1;
    }
    return static_cast<float>(is_logarithmic ? std::log(value / low) / std::log(high / low)
                                             : (value - low) / (high - low));
}

std::string ValueSpan::label_of(double value) const {
    return label_within(value, static_cast<double>(low), static_cast<double>(high));
}

std::optional<Range> edit_range(Ends ends, Scale scale, const std::optional<Histogram>& histogram) {
    // A range of one value is given some width to be dragged by.
    const bool is_logarithmic = scale == Scale::logarithmic && ends.x > 0;
    const ValueSpan range = {
        ends.x,
        ends.y > ends.x ? ends.y
                        : ends.x + std::max(std::abs(ends.x), is_logarithmic ? 0.0L : 1.0L),
        is_logarithmic};
    std::optional<Range> edited;
    const auto take = [&](const std::optional<Move>& move) {
        if (!move) {
            return;
        }
        Ends moved = move->is_typed ? with_typed_end(range, *move) : with_dragged_end(range, *move);
        moved = scale == Scale::symmetric ? Ends(-1, 1) * std::abs(moved[move->is_high ? 1 : 0])
                                          : moved;
        if (const glm::dvec2 rounded = moved; rounded.x < rounded.y) {
            edited = Range{rounded.x, rounded.y};
        }
    };
    if (histogram) {
        take(drag_over(*histogram, ends));
    }
    const float width = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    take(drag_number(range, false, width));
    ImGui::SameLine();
    take(drag_number(range, true, width));
    return edited;
}

} // namespace transom::present
