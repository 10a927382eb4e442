#include "present/ui/parameters.hpp"

#include "present/shader/spirv/layouts.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/fields.hpp"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

/// Longer arrays get no widget: they are data, which nobody would edit by dragging.
constexpr std::size_t most_numbers_shown = 64;

bool is_color(const Program::Widget& widget) {
    const auto has = [&](const char* part) { return widget.name.find(part) != std::string::npos; };
    return widget.layout.kind == Layout::Kind::vector && widget.layout.rows >= 3 &&
           is_floating(widget.layout.scalar) && !widget.min && !widget.max &&
           (has("colo") || has("Colo") || has("tint") || has("Tint"));
}

bool edit_component(const Program::Widget& widget, double& number) {
    const Layout& type = innermost(widget.layout);
    const bool is_whole = !is_floating(type.scalar);
    const char* format = is_whole ? "%.0f" : "%.4g";
    const double low = widget.min.value_or(is_whole && !is_signed(type.scalar) ? 0 : -1e30);
    const double high = widget.max.value_or(1e30);
    const double step = std::max(0.005 * std::abs(number), is_whole ? 0.1 : 0.002);
    const std::optional<double> changed = typable("##number", number, [&] {
        const bool is_moved =
            widget.min && widget.max
                ? ImGui::SliderScalar("##number", ImGuiDataType_Double, &number, &low, &high,
                                      format, plain_slider)
                : ImGui::DragScalar("##number", ImGuiDataType_Double, &number,
                                    static_cast<float>(step), &low, &high, format,
                                    is_whole ? ImGuiSliderFlags_NoInput : plain_slider);
        return is_moved ? std::optional(number) : std::nullopt;
    });
    if (changed) {
        number = std::max(std::min(*changed, high), low);
        number = is_whole ? std::round(number) : number;
    }
    return changed.has_value();
}

/// Edits one row of a parameter: a scalar, a vector, or one column of a matrix.
bool edit_row(const Program::Widget& widget, std::span<double> row) {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    ImGui::PushItemWidth(
        std::max((control_width() + gap) / static_cast<float>(row.size()) - gap, 1.0F));
    bool changed = false;
    for (std::size_t index = 0; index < row.size(); ++index) {
        if (index > 0) {
            ImGui::SameLine(0, gap);
        }
        ImGui::PushID(static_cast<int>(index));
        changed = edit_component(widget, row[index]) || changed;
        ImGui::PopID();
    }
    ImGui::PopItemWidth();
    return changed;
}

bool edit(Program::Widget& widget) {
    if (widget.layout.type_name == "bool") {
        bool on = widget.numbers[0] != 0;
        const bool changed = ImGui::Checkbox("", &on);
        widget.numbers[0] = on ? 1 : 0;
        return changed;
    }
    if (is_color(widget)) {
        return edit_color(widget.numbers);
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

bool edit_color(std::span<double> numbers) {
    std::array<float, 4> color = {0, 0, 0, 1};
    std::ranges::transform(numbers, color.begin(), [](double x) { return static_cast<float>(x); });
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip |
                                      (numbers.size() == 3 ? ImGuiColorEditFlags_NoAlpha : 0);
    if (!ImGui::ColorEdit4("", color.data(), flags)) {
        return false;
    }
    std::copy_n(color.begin(), numbers.size(), numbers.begin());
    return true;
}

float control_width() {
    return 0.6F * ImGui::GetWindowWidth();
}

// ImGui gives "##" in a label a special meaning, so the user's names are drawn as plain text.
bool show_named(const std::string& name, const std::function<bool()>& widget) {
    ImGui::PushID(static_cast<int>(std::hash<std::string>()(name)));
    ImGui::BeginGroup();
    const bool changed = widget();
    ImGui::EndGroup();
    ImGui::SameLine();
    if (width_of(name) > ImGui::GetContentRegionAvail().x &&
        ImGui::GetContentRegionAvail().x < control_width()) {
        ImGui::NewLine();
    }
    ImGui::TextWrapped("%s", legible(name).c_str());
    ImGui::PopID();
    return changed;
}

bool show_parameters(Program& program) {
    bool needs_building = false;
    for (Program::Widget& widget : program.widgets()) {
        if (!widget.numbers.empty() && widget.numbers.size() <= most_numbers_shown &&
            show_named(widget.name, [&] { return edit(widget); })) {
            needs_building = program.set_from_ui(widget.name, widget.numbers) || needs_building;
        }
    }
    return needs_building;
}

} // namespace transom::present
