#include "present/ui/panel.hpp"

#include "present/ui/parameters.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace transom::present {

void Panel::show() {
    const float margin = ImGui::GetFontSize() * 2 / 3;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({margin, margin}, ImGuiCond_Once);
    ImGui::SetNextWindowSizeConstraints({0, 0}, {screen.x, std::max(screen.y - 2 * margin, 1.0F)});
    if (ImGui::Begin("Transom", nullptr,
                     ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav)) {
        show_buttons();
        for (const std::shared_ptr<Control>& control : controls) {
            show_control(*control);
        }
        show_layers();
        show_figures();
    }
    ImGui::End();
    if (!hovered.empty()) {
        ImGui::BeginTooltip();
        ImGui::TextUnformatted(hovered.c_str());
        ImGui::EndTooltip();
    }
}

void Panel::show_buttons() {
    const ImVec2 size = {4.2F * ImGui::GetFontSize(), 0};
    const auto button = [&](const char* label, bool is_enabled, bool& wish) {
        ImGui::BeginDisabled(!is_enabled);
        wish = ImGui::Button(label, size) || wish;
        ImGui::EndDisabled();
    };
    button(is_paused == true ? "Resume###pause" : "Pause###pause", is_paused.has_value(),
           wishes.toggles_pause);
    ImGui::SameLine();
    button("Step", is_paused == true, wishes.steps);
    ImGui::SameLine();
    button(is_recording ? "Stop###record" : "Record###record", true, wishes.toggles_recording);
    button("Fit", true, wishes.resets_cameras);
    ImGui::SameLine();
    button(is_flying == true ? "Orbit###mode" : "Fly###mode", is_flying.has_value(),
           wishes.toggles_flying);
}

void Panel::show_layers() {
    ImGui::Separator();
    for (const std::shared_ptr<const Placed>& layer : layers) {
        const Recipe& recipe = layer->recipe();
        ImGui::PushID(static_cast<int>(&layer - layers.data()));
        bool is_visible = layer->is_visible;
        if (show_named(recipe.name, [&] { return ImGui::Checkbox("", &is_visible); })) {
            layer->is_visible = is_visible;
            wishes.shows_other_layers = true;
        }
        ImGui::SameLine();
        ImGui::TextDisabled("%s", recipe.kind);
        if (layer->program() && is_visible) {
            ImGui::PushID("parameters");
            wishes.needs_building = show_parameters(*layer->program()) || wishes.needs_building;
            ImGui::PopID();
        }
        ImGui::PopID();
    }
}

void Panel::show_budget() {
    auto percent = static_cast<float>(100 * *budget);
    ImGui::SetNextItemWidth(8.5F * ImGui::GetFontSize());
    const char* format = percent >= 100 ? "no limit" : percent < 1 ? "%.1f%%" : "%.0f%%";
    if (ImGui::SliderFloat("Budget", &percent, 1, 100, format,
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_Logarithmic |
                               ImGuiSliderFlags_NoRoundToFormat)) {
        wishes.budget = budget = std::round(percent) / 100.0;
    }
}

void Panel::show_figures() {
    ImGui::Separator();
    const auto digits = [](double rate) { return rate > 0 && rate < 10 ? 1 : 0; };
    ImGui::Text("%.*f steps/s, %.*f frames/s", digits(reading.steps_a_second),
                reading.steps_a_second, digits(reading.pictures_a_second),
                reading.pictures_a_second);
    ImGui::TextDisabled("Transport: %s", to_string(transport));
    ImGui::TextDisabled("Simulation held up: %.0f%%", std::min(100 * reading.waiting, 100.0));
    ImGui::TextDisabled("Watching takes: %.0f%%", 100 * reading.watching);
    if (budget) {
        show_budget();
    }
    if (!recording_status.empty()) {
        ImGui::PushTextWrapPos(20 * ImGui::GetFontSize());
        ImGui::TextUnformatted(recording_status.c_str());
        ImGui::PopTextWrapPos();
    }
}

} // namespace transom::present
