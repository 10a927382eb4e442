#include "present/ui/ink.hpp"
#include "present/ui/legends.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

void show_curve(const Curve& curve, ImVec2 corner, ImVec2 size) {
    const float em = ImGui::GetFontSize();
    const float pad = 0.6F * em;
    double low = NAN;
    double high = NAN;
    for (const Curve::Bucket& bucket : curve.buckets) {
        low = std::fmin(low, bucket.low);
        high = std::fmax(high, bucket.high);
    }
    // As a loss is, once it has fallen far.
    const bool is_logarithmic = low > 0 && high / low > 100;
    draw_plate(corner, {corner.x + size.x, corner.y + size.y});
    write_at({corner.x + pad, corner.y + 0.4F * em}, {0, 0},
             curve.name + (is_logarithmic ? " (log)" : ""));
    write_at({corner.x + size.x - pad, corner.y + 0.4F * em}, {1, 0},
             fmt::format("{:.5g}", curve.last));
    if (std::isnan(low)) {
        return;
    }
    // A conserved quantity's ends differ only in their later digits.
    std::array<std::string, 2> ends;
    for (int digits = 4; digits <= 9 && ends[0] == ends[1] && (digits == 4 || high != low);
         ++digits) {
        ends = {fmt::format("{:.{}g}", high, digits), fmt::format("{:.{}g}", low, digits)};
    }
    const float left =
        corner.x + 1.6F * pad +
        std::max(ImGui::CalcTextSize(ends[0].c_str()).x, ImGui::CalcTextSize(ends[1].c_str()).x);
    const float width = corner.x + size.x - pad - left;
    const float top = corner.y + 2.2F * em;
    const float height = size.y - 3.1F * em;
    write_at({left - 0.6F * pad, top}, {1, 0.5F}, ends[0], faint_ink);
    write_at({left - 0.6F * pad, top + height}, {1, 0.5F}, ends[1], faint_ink);
    const auto y_of = [&](double value) {
        const double place =
            high == low      ? 0.5
            : is_logarithmic ? (std::log(value) - std::log(low)) / (std::log(high) - std::log(low))
                             : (value / 2 - low / 2) / (high / 2 - low / 2);
        return top + height * static_cast<float>(1 - place);
    };
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    constexpr ImU32 colour = IM_COL32(110, 175, 255, 255);
    ImVec2 last;
    bool has_last = false;
    for (std::size_t index = 0; index < curve.buckets.size(); ++index) {
        const auto [least, most] = curve.buckets[index];
        const float x =
            left + width * static_cast<float>(index) /
                       static_cast<float>(std::max<std::size_t>(curve.buckets.size() - 1, 1));
        if (std::isnan(least)) {
            has_last = false;
            continue;
        }
        const ImVec2 middle = {x, (y_of(least) + y_of(most)) / 2};
        list.AddLine({x, y_of(most) - 0.5F}, {x, y_of(least) + 0.5F}, colour, em / 15);
        list.AddLine(std::exchange(has_last, true) ? last : middle, middle, colour, em / 10);
        last = middle;
    }
}

} // namespace

void show_curves(const std::vector<Curve>& curves) {
    const float em = ImGui::GetFontSize();
    const float margin = std::round(0.66F * em);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImVec2 size = {17 * em, 7.5F * em};
    const auto in_row =
        static_cast<std::size_t>(std::max((screen.x - margin) / (size.x + margin), 1.0F));
    for (std::size_t index = 0; index < curves.size(); ++index) {
        const std::size_t row = index / in_row;
        show_curve(curves[index],
                   {margin + static_cast<float>(index % in_row) * (size.x + margin),
                    screen.y - static_cast<float>(row + 1) * (size.y + margin)},
                   size);
    }
}

} // namespace transom::present
