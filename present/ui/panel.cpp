#include "present/ui/panel.hpp"

#include "present/spirv/layouts.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

/// A longer array is data, which nobody would drag into shape.
constexpr std::size_t most_numbers_shown = 64;

constexpr ImGuiWindowFlags fitted = ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav;

bool is_colour(const Program::Widget& widget) {
    const auto has = [&](const char* part) { return widget.name.find(part) != std::string::npos; };
    return widget.layout.kind == Layout::Kind::vector && widget.layout.rows >= 3 &&
           is_floating(widget.layout.scalar) && !widget.min && !widget.max &&
           (has("colo") || has("Colo") || has("tint") || has("Tint"));
}

bool edit_colour(std::vector<double>& numbers) {
    std::array<float, 4> colour = {0, 0, 0, 1};
    std::ranges::transform(numbers, colour.begin(), [](double x) { return static_cast<float>(x); });
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip |
                                      (numbers.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0);
    if (!ImGui::ColorEdit4("", colour.data(), flags)) {
        return false;
    }
    std::copy_n(colour.begin(), numbers.size(), numbers.begin());
    return true;
}

/// One vector's worth of a parameter.
bool edit_row(const Program::Widget& widget, std::span<double> row) {
    const Layout& type = innermost(widget.layout);
    const bool is_whole = !is_floating(type.scalar);
    const char* format = is_whole ? "%.0f" : "%.4g";
    const int count = static_cast<int>(row.size());
    const double low = widget.min.value_or(is_whole && !is_signed(type.scalar) ? 0 : -1e30);
    const double high = widget.max.value_or(1e30);
    // There is no keyboard to type with.
    const ImGuiSliderFlags flags = ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat;
    ImGui::SetNextItemWidth(12 * ImGui::GetFontSize());
    const double step = std::max(0.005 * std::abs(row[0]), is_whole ? 0.1 : 0.002);
    const bool changed = widget.min && widget.max
                             ? ImGui::SliderScalarN("", ImGuiDataType_Double, row.data(), count,
                                                    &low, &high, format, flags)
                             : ImGui::DragScalarN("", ImGuiDataType_Double, row.data(), count,
                                                  static_cast<float>(step), &low, &high, format,
                                                  is_whole ? ImGuiSliderFlags_NoInput : flags);
    for (double& number : row) {
        number = is_whole ? std::round(number) : number;
    }
    return changed;
}

bool edit(Program::Widget& widget) {
    if (widget.layout.type_name == "bool") {
        bool on = widget.numbers[0] != 0;
        const bool changed = ImGui::Checkbox("", &on);
        widget.numbers[0] = on ? 1 : 0;
        return changed;
    }
    if (is_colour(widget)) {
        return edit_colour(widget.numbers);
    }
    bool changed = false;
    const std::size_t rows = innermost(widget.layout).rows;
    for (std::size_t first = 0; first < widget.numbers.size(); first += rows) {
        ImGui::PushID(static_cast<int>(first));
        changed = edit_row(widget, std::span(widget.numbers).subspan(first, rows)) || changed;
        ImGui::PopID();
    }
    return changed;
}

} // namespace

Panel::Panel(const Layers& layers) {
    for (const std::shared_ptr<const Placed>& layer : layers) {
        Program* program = layer->program().get();
        if (program == nullptr) {
            continue;
        }
        std::vector<Program::Widget> widgets = program->widgets();
        std::erase_if(widgets, [](const Program::Widget& widget) {
            return widget.numbers.empty() || widget.numbers.size() > most_numbers_shown;
        });
        if (!widgets.empty()) {
            sections_.push_back({program, std::move(widgets)});
        }
        if (std::string error = program->error(); !error.empty()) {
            errors_.push_back(std::move(error));
        }
    }
}

void Panel::show() {
    const float margin = ImGui::GetFontSize() * 2 / 3;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (!sections_.empty()) {
        ImGui::SetNextWindowPos({margin, margin}, ImGuiCond_Once);
        ImGui::SetNextWindowSizeConstraints({0, 0},
                                            {screen.x, std::max(screen.y - 2 * margin, 1.0F)});
        if (ImGui::Begin("Parameters", nullptr, fitted)) {
            for (Section& section : sections_) {
                show_section(section);
            }
        }
        ImGui::End();
    }
    if (!errors_.empty()) {
        ImGui::SetNextWindowPos({margin, screen.y - margin}, ImGuiCond_Always, {0, 1});
        show_errors();
    }
}

// Names are the user's, and a label would give "##" a meaning, so they are all drawn as plain text.
void Panel::show_section(Section& section) {
    const ProgramSpec& spec = section.program->spec();
    ImGui::PushID(section.program);
    ImGui::TextDisabled("%s", spec.shader.name.empty() ? spec.kind : spec.shader.name.c_str());
    for (Program::Widget& widget : section.widgets) {
        ImGui::PushID(static_cast<int>(std::hash<std::string>()(widget.name)));
        ImGui::BeginGroup();
        if (edit(widget)) {
            needs_building_ = section.program->turn(widget.name, widget.numbers) || needs_building_;
        }
        ImGui::EndGroup();
        ImGui::SameLine();
        ImGui::TextUnformatted(widget.name.c_str());
        ImGui::PopID();
    }
    ImGui::PopID();
}

void Panel::show_errors() const {
    ImGui::PushStyleColor(ImGuiCol_WindowBg, {0.42F, 0.06F, 0.08F, 0.95F});
    if (ImGui::Begin("errors", nullptr,
                     fitted | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs)) {
        ImGui::PushTextWrapPos(
            std::max(ImGui::GetIO().DisplaySize.x - 2 * ImGui::GetFontSize(), 1.0F));
        for (const std::string& error : errors_) {
            ImGui::TextUnformatted(error.c_str());
        }
        ImGui::PopTextWrapPos();
    }
    ImGui::End();
    ImGui::PopStyleColor();
}

} // namespace transom::present
