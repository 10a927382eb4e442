#include "present/ui/control_panel.hpp"

#include "present/ui/parameters.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace transom::present {

Area ControlPanel::show() {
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
    const ImVec2 corner = ImGui::GetWindowPos();
    const ImVec2 size = ImGui::GetWindowSize();
    ImGui::End();
    if (!hovered.empty()) {
        ImGui::BeginTooltip();
        ImGui::TextUnformatted(hovered.c_str());
        ImGui::EndTooltip();
    }
    return {corner.x, corner.y, corner.x + size.x, corner.y + size.y};
}

void ControlPanel::show_buttons() {
    const ImVec2 size = {4.2F * ImGui::GetFontSize(), 0};
    const auto button = [&](const char* label, bool is_enabled, bool& was_pressed) {
        ImGui::BeginDisabled(!is_enabled);
        was_pressed = ImGui::Button(label, size) || was_pressed;
        ImGui::EndDisabled();
    };
    button(is_paused == true ? "Resume###pause" : "Pause###pause", is_paused.has_value(),
           actions.toggles_pause);
    ImGui::SameLine();
    button("Step", is_paused == true, actions.steps);
    if (writes_files) {
        ImGui::SameLine();
        button(is_recording ? "Stop###record" : "Record###record", true, actions.toggles_recording);
    }
    button("Fit", true, actions.resets_cameras);
    ImGui::SameLine();
    button(is_flying == true ? "Orbit###mode" : "Fly###mode", is_flying.has_value(),
           actions.toggles_flying);
    if (writes_files) {
        ImGui::SameLine();
        button("Save", !is_saving, actions.saves);
    }
}

void ControlPanel::show_layers() {
    ImGui::Separator();
    for (const std::shared_ptr<const LayerInstance>& layer : layers) {
        const LayerSpec& spec = layer->spec();
        ImGui::PushID(static_cast<int>(&layer - layers.data()));
        bool is_visible = layer->is_visible;
        if (show_named(spec.name, [&] { return ImGui::Checkbox("", &is_visible); })) {
            layer->is_visible = is_visible;
            actions.shows_other_layers = true;
        }
        ImGui::SameLine();
        ImGui::TextDisabled("%s", spec.kind);
        if (layer->program() && is_visible) {
            ImGui::PushID("parameters");
            actions.needs_building = show_parameters(*layer->program()) || actions.needs_building;
            ImGui::PopID();
        }
        ImGui::PopID();
    }
}

void ControlPanel::show_budget() {
    auto percent = static_cast<float>(100 * *budget);
    ImGui::SetNextItemWidth(8.5F * ImGui::GetFontSize());
    const char* format = percent >= 100 ? "no limit" : percent < 1 ? "%.1f%%" : "%.0f%%";
    if (ImGui::SliderFloat("Budget", &percent, 1, 100, format,
                           ImGuiSliderFlags_NoInput | ImGuiSliderFlags_Logarithmic |
                               ImGuiSliderFlags_NoRoundToFormat)) {
        actions.budget = budget = std::round(percent) / 100.0;
    }
}

void ControlPanel::show_figures() {
    ImGui::Separator();
    const auto digits = [](double rate) { return rate > 0 && rate < 10 ? 1 : 0; };
    ImGui::Text("%.*f steps/s, %.*f frames/s", digits(rates.steps_a_second), rates.steps_a_second,
                digits(rates.pictures_a_second), rates.pictures_a_second);
    ImGui::TextDisabled("Transport: %s", to_string(transport));
    ImGui::TextDisabled("Simulation held up: %.0f%%", std::min(100 * rates.waiting, 100.0));
    ImGui::TextDisabled("Watching takes: %.0f%%", 100 * rates.watching);
    if (budget) {
        show_budget();
    }
    ImGui::TextDisabled("Memory: %.0f MiB",
                        std::ceil(static_cast<double>(bytes_allocated) / (1 << 20)));
    ImGui::PushTextWrapPos(20 * ImGui::GetFontSize());
    for (const std::string* status : {&hold_up, &recording_status, &saving_status}) {
        if (!status->empty()) {
            ImGui::TextUnformatted(status->c_str());
        }
    }
    ImGui::PopTextWrapPos();
}

} // namespace transom::present
