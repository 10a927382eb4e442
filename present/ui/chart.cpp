#include "present/ui/chart.hpp"

#include "present/ui/axis_labels.hpp"
#include "present/ui/drawing.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

ImU32 faded(ImU32 color) {
    return (color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 70);
}

class CurvePainter {
public:
    CurvePainter(const Area& area, const ChartAxis& x, const ChartAxis& y)
        : area_(area), x_(x), y_(y) {}

    /// A line over a part of the height, wherever the curve has a value of that kind.
    void mark(const ChartCurve& curve, CurveBucket::Kind kind, float from, float to,
              ImU32 color) const {
        // Faint marks must not overlap, or they would add up to a strong one.
        float covered = 0;
        for (const CurveBucket& bucket : curve.buckets) {
            if (const CurveBucket::NonFinite& found = bucket.non_finite[kind]; found.count > 0) {
                const float left = std::max(std::floor(x_of(found.first)), covered);
                covered = std::floor(x_of(found.last)) + std::ceil(em_ / 10);
                fill({left, y_at(to), covered, y_at(from)},
                     found.first >= curve.faint_from ? faded(color) : color);
            }
        }
    }

    void trace(const ChartCurve& curve) const {
        std::optional<ImVec2> last;
        for (std::size_t index = 0; index < curve.buckets.size(); ++index) {
            const CurveBucket& bucket = curve.buckets[index];
            if (!bucket.has_finite()) {
                last.reset();
                continue;
            }
            for (const CurveBucket::Point& point : bucket.points()) {
                const ImVec2 at = place_of(point);
                // What is too short to see costs as much as any other line.
                if (last && std::abs(at.x - last->x) + std::abs(at.y - last->y) < 0.4F) {
                    continue;
                }
                if (last) {
                    list_.AddLine(*last, at, color_at(curve, point), em_ / 10);
                }
                last = at;
            }
            if (stands_alone(curve.buckets, index)) {
                dot(bucket.last, color_at(curve, bucket.last), em_ / 7);
            }
        }
    }

    [[nodiscard]] bool is_near_cursor(const ChartCurve& curve) const {
        const float cursor = ImGui::GetIO().MousePos.x;
        return cursor > x_of(curve.buckets.front().from) - em_ / 2 &&
               cursor < x_of(curve.buckets.back().to) + em_ / 2;
    }

    /// Marks the values that lie nearest to the cursor, and words them.
    [[nodiscard]] ChartEntry hover(const ChartCurve& curve, const char* noun) const {
        const auto distance = [&, cursor = ImGui::GetIO().MousePos.x](const CurveBucket& bucket) {
            return std::max({x_of(bucket.from) - cursor, cursor - x_of(bucket.to), 0.0F});
        };
        // All that the cursor's pixel has, or else no spike there could be told from its neighbour.
        CurveBucket near = *std::ranges::min_element(curve.buckets, {}, distance);
        const double nearest = near.from;
        for (const CurveBucket& bucket : curve.buckets) {
            if (bucket.from != nearest && distance(bucket) <= 0.5F) {
                near.merge(bucket);
            }
        }
        if (near.has_finite()) {
            dot(near.low, curve.color, em_ / 4.5F);
            dot(near.high, curve.color, em_ / 4.5F);
        }
        return {curve.name,
                describe(near, noun) + (near.to >= curve.faint_from ? ", before going back" : ""),
                curve.color};
    }

private:
    [[nodiscard]] float x_of(double step) const {
        return area_.left + area_.width() * x_.share_of(step);
    }
    [[nodiscard]] float y_at(float share) const { return area_.bottom - area_.height() * share; }
    [[nodiscard]] ImVec2 place_of(const CurveBucket::Point& point) const {
        return {x_of(point.step), y_at(y_.share_of(point.value))};
    }
    static ImU32 color_at(const ChartCurve& curve, const CurveBucket::Point& point) {
        return point.step >= curve.faint_from ? faded(curve.color) : curve.color;
    }

    // ImGui moves a line by half a pixel, and a circle not.
    void dot(const CurveBucket::Point& point, ImU32 color, float radius) const {
        const ImVec2 at = place_of(point);
        list_.AddCircleFilled({at.x + 0.5F, at.y + 0.5F}, radius, color, 10);
    }

    /// Whether a line alone would not show where its values are, or would not show them at all.
    [[nodiscard]] bool stands_alone(std::span<const CurveBucket> buckets, std::size_t index) const {
        const auto is_apart = [&](std::size_t one, std::size_t next) {
            return !buckets[one].has_finite() || !buckets[next].has_finite() ||
                   x_of(buckets[next].from) - x_of(buckets[one].to) > 0.7F * em_;
        };
        const bool starts = index == 0 || is_apart(index - 1, index);
        const bool ends = index + 1 == buckets.size() || is_apart(index, index + 1);
        const bool is_all_short =
            index == 0 && x_of(buckets.back().to) - x_of(buckets.front().from) < 2;
        return (starts && ends) || is_all_short;
    }

    [[nodiscard]] std::string describe(const CurveBucket& bucket, const char* noun) const {
        const auto label = [&](double value) {
            return label_within(value, static_cast<double>(y_.low), static_cast<double>(y_.high));
        };
        const bool is_one_step = bucket.from == bucket.to;
        std::string text = !bucket.has_finite() ? ""
                           : bucket.low.value == bucket.high.value
                               ? label(bucket.low.value)
                               : label(bucket.low.value) + " to " + label(bucket.high.value);
        constexpr const char* kinds[] = {"NaN", "+inf", "-inf"};
        for (std::size_t kind = 0; kind < bucket.non_finite.size(); ++kind) {
            if (const std::uint64_t count = bucket.non_finite[kind].count; count > 0) {
                text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, kinds[kind]);
            }
        }
        return is_one_step ? fmt::format("{} at {} {:.15g}", text, noun, bucket.from)
                           : fmt::format("{} from {} {:.15g} to {:.15g}", text, noun, bucket.from,
                                         bucket.to);
    }

    const Area area_;
    const ChartAxis x_;
    const ChartAxis y_;
    const float em_ = ImGui::GetFontSize();
    ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
};

struct PlacedEntry {
    std::string text;
    float left;
    int row;
};

/// As many as fit. The last row keeps `reserve` free at its end.
std::vector<PlacedEntry> place_entries(std::span<const ChartEntry> entries, const Area& room,
                                       float indent, bool has_values, float reserve) {
    const float em = ImGui::GetFontSize();
    const int rows = std::max(static_cast<int>(room.height() / (legend_pitch * em)), 1);
    std::vector<PlacedEntry> placed;
    placed.reserve(entries.size());
    float left = room.left + indent;
    int row = 0;
    for (const ChartEntry& entry : entries) {
        const std::string value = has_values && !entry.value.empty() ? " " + entry.value : "";
        const std::string text = fitted(entry.name, std::min(16 * em, room.width() / 2)) + value;
        const float width = em + width_of(text);
        while (row < rows && left + width > room.right - (row + 1 == rows ? reserve : 0)) {
            ++row;
            left = room.left;
        }
        if (row == rows) {
            break;
        }
        placed.push_back({text, left, row});
        left += width + 0.9F * em;
    }
    return placed;
}

} // namespace

// A long double holds the difference of any two doubles.
float ChartAxis::share_of(long double value) const {
    if (value < low || value > high || !(low < high)) {
        return value < low ? 0.0F : value > high ? 1.0F : 0.5F;
    }
    return static_cast<float>(is_logarithmic ? std::log(value / low) / std::log(high / low)
                                             : (value - low) / (high - low));
}

ImU32 chart_color(std::size_t index) {
    constexpr std::uint32_t on_dark[] = {0xffa347, 0x6fd672, 0xff6b6b, 0xb79cff, 0xf2e05a,
                                         0xc9a184, 0xd9dce3, 0x3fae9a, 0xffb8c9, 0xa3ad3c,
                                         0x6a76f0, 0xd1651f, 0xc5f0b4, 0x87909e, 0xbfdcff};
    constexpr std::uint32_t on_light[] = {0xdb7100, 0x1f8a35, 0xcf2b2b, 0x7a4fc9, 0xa89200,
                                          0x80543a, 0x26282e, 0x3fa38f, 0xe07f9c, 0x5c6614,
                                          0x1c2280, 0x8a1c1c, 0x7dbd4f, 0x7d8591, 0x62a5e8};
    index %= std::size(on_dark) + 1;
    if (index == 0) {
        return theme().curve;
    }
    const std::uint32_t rgb = (theme().is_light ? on_light : on_dark)[index - 1];
    return IM_COL32(rgb >> 16U, rgb >> 8U & 255U, rgb & 255U, 255);
}

CurveBucket merged(std::span<const ChartCurve> curves) {
    CurveBucket all;
    for (const ChartCurve& curve : curves) {
        for (const CurveBucket& bucket : curve.buckets) {
            all.merge(bucket);
        }
    }
    return all;
}

int steps_for(const ChartAxis& axis, int most) {
    const bool is_whole = axis.low == std::floor(axis.low) && axis.high == std::floor(axis.high);
    return is_whole ? static_cast<int>(std::clamp<long double>(axis.high - axis.low, 1, most))
                    : most;
}

void show_curves(std::span<const ChartCurve> curves, const Area& area, const ChartAxis& x,
                 const ChartAxis& y, const char* noun) {
    const CurvePainter painter(area, x, y);
    // A NaN is a line across the chart, and an infinity one at the edge that it lies beyond. The
    // infinities come second, so that no NaN beside one hides it, and the curves come last.
    for (const ChartCurve& curve : curves) {
        painter.mark(curve, CurveBucket::nan, 0, 1, nan_color);
    }
    for (const ChartCurve& curve : curves) {
        painter.mark(curve, CurveBucket::positive_infinity, 0.67F, 1, theme().infinity_text);
        painter.mark(curve, CurveBucket::negative_infinity, 0, 0.33F, theme().infinity_text);
    }
    for (const ChartCurve& curve : curves) {
        painter.trace(curve);
    }
    if (!is_hovered(area)) {
        return;
    }
    const float cursor = std::floor(std::clamp(ImGui::GetIO().MousePos.x, area.left, area.right));
    fill({cursor, area.top, cursor + line_width(), area.bottom}, theme().faint);
    std::vector<ChartEntry> entries;
    for (const ChartCurve& curve : curves) {
        if (!curve.buckets.empty() && (!curve.is_stretch || painter.is_near_cursor(curve))) {
            entries.push_back(painter.hover(curve, noun));
        }
    }
    show_tooltip(entries);
}

int show_legend(std::span<const ChartEntry> entries, const Area& room, float indent) {
    const float em = ImGui::GetFontSize();
    std::vector<PlacedEntry> placed = place_entries(entries, room, indent, true, 0);
    for (const float reserve : {0.0F, 2.4F * em}) {
        if (placed.size() < entries.size()) {
            placed = place_entries(entries, room, indent, false, reserve);
        }
    }
    const auto top_of = [&](int row) {
        return room.top + legend_pitch * em * static_cast<float>(row);
    };
    for (std::size_t index = 0; index < placed.size(); ++index) {
        const auto& [text, left, row] = placed[index];
        fill({left, top_of(row) + 0.4F * em, left + 0.7F * em, top_of(row) + 0.67F * em},
             entries[index].color);
        draw_text({left + em, top_of(row)}, {0, 0}, text);
    }
    int last_row = placed.empty() ? 0 : placed.back().row;
    if (placed.size() < entries.size()) {
        last_row = std::max(static_cast<int>(room.height() / (legend_pitch * em)) - 1, 0);
        draw_text({room.right, top_of(last_row)}, {1, 0},
                  fmt::format("+{}", entries.size() - placed.size()), theme().dim_text);
    }
    return last_row + 1;
}

bool is_hovered(const Area& area) {
    const ImGuiIO& io = ImGui::GetIO();
    const float reach = ImGui::GetFontSize() / 3;
    return !io.WantCaptureMouse && !ImGui::IsAnyMouseDown() &&
           Area{area.left - reach, area.top - reach, area.right + reach, area.bottom + reach}
               .contains(io.MousePos.x, io.MousePos.y);
}

void show_tooltip(std::span<const ChartEntry> entries) {
    if (entries.empty()) {
        return;
    }
    ImGui::BeginTooltip();
    for (const ChartEntry& entry : entries) {
        ImGui::PushStyleColor(ImGuiCol_Text, entry.color);
        ImGui::TextUnformatted(legible(fitted(entry.name, 24 * ImGui::GetFontSize())).c_str());
        ImGui::PopStyleColor();
        ImGui::SameLine();
        ImGui::TextUnformatted(legible(entry.value).c_str());
    }
    ImGui::EndTooltip();
}

} // namespace transom::present
