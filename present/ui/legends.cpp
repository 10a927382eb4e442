#include "present/ui/legends.hpp"

#include "present/ui/ink.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace transom::present {
namespace {

/// Returns its left edge.
float show_bar(const Legend& legend, float right, float middle, float room) {
    const float em = ImGui::GetFontSize();
    const float height = std::round(std::min(16 * em, room - 5 * em));
    const auto ticks = ticks_of(legend.low, legend.high, legend.is_logarithmic);
    float labels = 0;
    for (const auto& [place, label] : ticks) {
        labels = std::max(labels, ImGui::CalcTextSize(label.c_str()).x);
    }
    const float width =
        std::max(1.6F * em + labels, ImGui::CalcTextSize(legend.label.c_str()).x) + 1.2F * em;
    const ImVec2 corner = {std::round(right - width + 0.6F * em),
                           std::round(middle - height / 2 + 0.7F * em)};
    draw_plate({right - width, corner.y - 2.3F * em}, {right, corner.y + height + em});
    write_at({corner.x, corner.y - 1.9F * em}, {0, 0}, legend.label);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float edge = corner.x + std::round(em);
    for (int row = 0; row < static_cast<int>(height); ++row) {
        const float y = static_cast<float>(row);
        const ImU32 colour =
            legend.palette[static_cast<std::size_t>(255.5F - 255 * y / (height - 1))] |
            IM_COL32_A_MASK;
        list.AddRectFilled({corner.x, corner.y + y}, {edge, corner.y + y + 1}, colour);
    }
    for (const auto& [place, label] : ticks) {
        const float y = corner.y + std::round((height - 1) * static_cast<float>(1 - place));
        list.AddRectFilled({edge, y}, {edge + std::round(0.3F * em), y + std::ceil(em / 20)},
                           faint_ink);
        write_at({edge + 0.6F * em, y}, {0, 0.5F}, label);
    }
    return right - width;
}

/// Returns its height.
float show_tag(ImVec2 at, float anchor, const std::string& text, ImU32 behind) {
    const float pad = 0.35F * ImGui::GetFontSize();
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    const float left = at.x - anchor * (size.x + 3 * pad);
    draw_plate({left, at.y}, {left + size.x + 3 * pad, at.y + size.y + 2 * pad}, behind);
    write_at({left + 1.5F * pad, at.y + pad}, {0, 0}, text);
    return size.y + 3 * pad;
}

} // namespace

std::vector<std::pair<double, std::string>> ticks_of(double low, double high, bool is_logarithmic) {
    if (!(high > low)) {
        return {{0.5, fmt::format("{:.6g}", low)}};
    }
    std::vector<std::pair<double, std::string>> ticks;
    if (const double decades = is_logarithmic ? std::log10(high / low) : 0; decades >= 2) {
        const auto step = static_cast<int>(std::ceil(decades / 6));
        for (int power = static_cast<int>(std::ceil(std::log10(low) / step - 1e-6)) * step;
             power <= std::log10(high) + 1e-6; power += step) {
            ticks.emplace_back((power - std::log10(low)) / decades,
                               fmt::format("{:g}", std::pow(10.0, power)));
        }
        return ticks;
    }
    const double power = std::pow(10.0, std::floor(std::log10((high - low) / 6)));
    const double rough = (high - low) / 6 / power;
    const double step = power * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
    const int digits =
        std::clamp(static_cast<int>(std::ceil(std::log10(std::max(-low, high) / step))) + 1, 4, 17);
    for (int index = 0; index < 8; ++index) {
        const double value = (std::ceil(low / step - 1e-6) + index) * step + 0.0;
        const double place = is_logarithmic ? std::log(value / low) / std::log(high / low)
                                            : (value - low) / (high - low);
        if (place <= 1 + 1e-6) {
            ticks.emplace_back(std::clamp(place, 0.0, 1.0), fmt::format("{:.{}g}", value, digits));
        }
    }
    return ticks;
}

Legends::Legends(const Layers& layers, std::vector<Report> reports, std::size_t panels,
                 std::vector<Curve> curves)
    : panels_(panels), curves_(std::move(curves)) {
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const Placed& layer = *layers[index];
        Entry entry = {layer.recipe().name, static_cast<std::size_t>(layer.recipe().panel),
                       std::move(reports[index])};
        // Layers that share a scale share its bar.
        if (std::ranges::any_of(entries_, [&](const Entry& earlier) {
                return earlier.report.legend == entry.report.legend;
            })) {
            entry.report.legend.reset();
        }
        entries_.push_back(std::move(entry));
        if (std::string error = layer.program() ? layer.program()->error() : ""; !error.empty()) {
            errors_.push_back(std::move(error));
        }
    }
}

bool Legends::is_empty() const noexcept {
    return panels_ == 1 && curves_.empty() && errors_.empty() &&
           std::ranges::none_of(entries_, [](const Entry& entry) {
               return entry.report.legend || entry.report.nans > 0;
           });
}

void Legends::show() const {
    for (std::size_t panel = 0; panel < panels_; ++panel) {
        show_panel(panel);
    }
    show_curves(curves_);
    if (!errors_.empty()) {
        show_errors();
    }
}

void Legends::show_panel(std::size_t panel) const {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const auto [corner, size] =
        panel_area(panel, panels_,
                   {static_cast<std::uint32_t>(screen.x), static_cast<std::uint32_t>(screen.y)});
    const ImVec2 low = {static_cast<float>(corner.x), static_cast<float>(corner.y)};
    const ImVec2 room = {static_cast<float>(size.width), static_cast<float>(size.height)};
    const float em = ImGui::GetFontSize();
    const float margin = std::round(0.66F * em);
    float right = low.x + room.x - margin;
    float top = low.y + margin;
    bool has_title = panels_ == 1;
    for (const auto& [name, own_panel, report] : entries_) {
        if (own_panel != panel) {
            continue;
        }
        if (!std::exchange(has_title, true) && !name.empty()) {
            show_tag({low.x + room.x / 2, low.y + margin}, 0.5F, name, plate);
        }
        if (report.nans > 0) {
            top += show_tag({low.x + room.x - margin, top}, 1,
                            fmt::format("{} NaN in {}", report.nans, name),
                            IM_COL32(150, 0, 150, 235));
        }
        // Bars must leave most of the picture to be seen.
        if (report.legend && room.y > 10 * em && right - 4 * em > low.x + room.x / 2) {
            right = show_bar(*report.legend, right, low.y + room.y / 2, room.y) - margin / 2;
        }
    }
}

void Legends::show_errors() const {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float margin = ImGui::GetFontSize() * 2 / 3;
    ImGui::SetNextWindowPos({margin, screen.y - margin}, ImGuiCond_Always, {0, 1});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, {0.42F, 0.06F, 0.08F, 0.95F});
    if (ImGui::Begin("errors", nullptr,
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoDecoration |
                         ImGuiWindowFlags_NoInputs)) {
        ImGui::PushTextWrapPos(std::max(screen.x - 3 * margin, 1.0F));
        for (const std::string& error : errors_) {
            ImGui::TextUnformatted(error.c_str());
        }
        ImGui::PopTextWrapPos();
    }
    ImGui::End();
    ImGui::PopStyleColor();
}

} // namespace transom::present
