// What plots and charts of arrays share: curves over two axes, their legend, and what hovering
// tells. Call these functions inside a frame of a Ui.
#pragma once

#include "present/camera/area.hpp"
#include "present/layers/curve_bucket.hpp"

#include <imgui.h>

#include <span>
#include <string>
#include <vector>

namespace transom::present {

struct ChartAxis {
    /// From 0 at the low end to 1 at the high one. What lies past an end is at that end.
    [[nodiscard]] float share_of(long double value) const;

    long double low;
    long double high;
    bool is_logarithmic = false;
};

struct ChartCurve {
    std::string name;
    std::span<const CurveBucket> buckets;
    ImU32 color;
    /// It is drawn faintly from this step on.
    double faint_from = HUGE_VAL;
    /// Whether hovering tells of it only between its own ends.
    bool is_stretch = false;
};

/// A row of a legend or a tooltip.
struct ChartEntry {
    std::string name;
    std::string value;
    ImU32 color;
};

/// Sixteen differ, and none looks like the marks of NaNs and infinities.
ImU32 chart_color(std::size_t index);

/// All buckets of all curves as one.
CurveBucket merged(std::span<const ChartCurve> curves);

/// Into how many steps ticks can divide an axis, with none between two whole numbers if its ends
/// are whole.
int steps_for(const ChartAxis& axis, int most);

/// `noun` is what hovering calls a place on the x axis, such as "step".
void show_curves(std::span<const ChartCurve> curves, const Area& area, const ChartAxis& x,
                 const ChartAxis& y, const char* noun);

/// Fills rows from the top of `room`, the first from `indent` on, and returns how many. If they do
/// not all fit it leaves out the values, and then counts the entries that it leaves out.
int show_legend(std::span<const ChartEntry> entries, const Area& room, float indent);
/// That of a legend's row, in font sizes.
constexpr float legend_pitch = 1.15F;

/// Whether the cursor rests on the area, or just beside it.
bool is_hovered(const Area& area);
void show_tooltip(std::span<const ChartEntry> entries);

} // namespace transom::present
