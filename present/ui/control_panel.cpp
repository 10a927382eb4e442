#include "present/ui/control_panel.hpp"

#include "present/ui/drawing.hpp"
#include "present/ui/fields.hpp"
#include "present/ui/layer_controls.hpp"
#include "present/ui/parameters.hpp"
#include "present/ui/program_widgets.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace transom::present {

void ControlPanel::show(const Area& area) {
    if (!hovered.empty()) {
        ImGui::BeginTooltip();
        ImGui::TextUnformatted(legible(hovered).c_str());
        ImGui::EndTooltip();
    }
    if (area.is_empty()) {
        return;
    }
    ImGui::SetNextWindowPos({area.left, area.top});
    ImGui::SetNextWindowSize({area.width(), area.height()});
    const ImVec2 padding = ImGui::GetStyle().WindowPadding;
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        {is_folded ? padding.x / 2 : padding.x, padding.y});
    ImGui::Begin("Transom", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar(2);
    if (is_folded) {
        is_folded = !ImGui::ArrowButton("unfold", ImGuiDir_Right);
    } else {
        show_buttons();
        show_controls(controls);
        ImGui::Separator();
        for (std::size_t index = 0; index < layers.size(); ++index) {
            show_layer(layers[index], reports[index]);
        }
        show_figures();
    }
    ImGui::End();
}

void ControlPanel::show_buttons() {
    const ImVec2 size = {(ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight()) / 3 -
                             ImGui::GetStyle().ItemSpacing.x,
                         0};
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
    ImGui::SameLine();
    is_folded = ImGui::ArrowButton("fold", ImGuiDir_Left);
    button("Fit", true, actions.resets_cameras);
    ImGui::SameLine();
    button(is_flying == true ? "Orbit###mode" : "Fly###mode", is_flying.has_value(),
           actions.toggles_flying);
    if (writes_files) {
        ImGui::SameLine();
        button("Save", !is_saving, actions.saves);
    }
}

void ControlPanel::show_layer(ListedLayer& layer, const Report& report) {
    ImGui::PushID(static_cast<int>(layer.id));
    if (bool is_visible = layer.is_visible(); ImGui::Checkbox("##visible", &is_visible)) {
        layer.choices.is_visible = is_visible;
    }
    ImGui::SameLine();
    const bool is_unfolded = unfolded.contains(layer.id);
    if (ImGui::ArrowButton("controls", is_unfolded ? ImGuiDir_Down : ImGuiDir_Right) &&
        unfolded.erase(layer.id) == 0) {
        unfolded.insert(layer.id);
    }
    ImGui::SameLine();
    // The mark says that the user's choices stand in for some of the program's.
    const std::string kind = layer.spec->kind + std::string(layer.choices == Choices{} ? "" : " *");
    ImGui::TextUnformatted(
        legible(fitted(layer.spec->name, ImGui::GetContentRegionAvail().x - width_of(kind + "  ")))
            .c_str());
    ImGui::SameLine();
    ImGui::TextDisabled("%s", kind.c_str());
    if (const std::shared_ptr<Program>& program = layer.instance->program();
        program && layer.is_visible()) {
        ImGui::PushID("parameters");
        actions.needs_building = show_parameters(*program) || actions.needs_building;
        ImGui::PopID();
    }
    if (is_unfolded) {
        show_layer_controls(layer, report);
        if (&layer != &layers.back()) {
            ImGui::Separator();
        }
    }
    ImGui::PopID();
}

void ControlPanel::show_budget() {
    const auto percent = static_cast<float>(100 * *budget);
    const char* format = percent >= 100 ? "no limit" : percent < 1 ? "%.1f%%" : "%.0f%%";
    ImGui::PushItemWidth(control_width());
    if (const auto other = slide("Budget", percent, 1, 100, format, ImGuiSliderFlags_Logarithmic)) {
        actions.budget = budget = std::round(*other) / 100.0;
    }
    ImGui::PopItemWidth();
}

void ControlPanel::show_figures() {
    ImGui::Separator();
    const auto digits = [](double rate) { return rate > 0 && rate < 10 ? 1 : 0; };
    ImGui::Text("%.*f updates/s, %.*f pictures/s", digits(rates.steps_a_second),
                rates.steps_a_second, digits(rates.pictures_a_second), rates.pictures_a_second);
    ImGui::TextDisabled("Transport: %s", to_string(transport));
    if (is_held) {
        ImGui::TextDisabled("Simulation paused");
    } else {
        ImGui::TextDisabled("Simulation held up: %.0f%%", std::min(100 * rates.waiting, 100.0));
    }
    ImGui::TextDisabled("Watching takes: %.0f%%", 100 * rates.watching);
    if (budget) {
        show_budget();
    }
    ImGui::TextDisabled("Memory: %.0f MiB",
                        std::ceil(static_cast<double>(bytes_allocated) / (1 << 20)));
    ImGui::PushTextWrapPos();
    for (const std::string* status : {&hold_up, &recording_status, &saving_status}) {
        if (!status->empty()) {
            ImGui::TextUnformatted(legible(*status).c_str());
        }
    }
    ImGui::PopTextWrapPos();
}

} // namespace transom::present
