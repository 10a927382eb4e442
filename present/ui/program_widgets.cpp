// ImGui gives "##" in a label a special meaning. So no widget here has a label, and the user's
// names and options are drawn over them or beside them.
#include "present/ui/program_widgets.hpp"

#include "present/ui/axis_labels.hpp"
#include "present/ui/drawing.hpp"
#include "present/ui/fields.hpp"
#include "present/ui/parameters.hpp"
#include "present/ui/range_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace transom::present {
namespace {

// ImGui's own logarithmic sliders treat small numbers, such as learning rates, as zero.
std::optional<double> slide_logarithmically(double value, const Control::Definition& slider,
                                            bool is_whole) {
    const ValueSpan span = {slider.min, slider.max, true};
    const std::string label =
        is_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
    float fraction = span.fraction_of(value);
    if (!ImGui::SliderFloat("##value", &fraction, 0, 1, label.c_str(), plain_slider)) {
        return std::nullopt;
    }
    if (fraction <= 0 || fraction >= 1) {
        return fraction <= 0 ? slider.min : slider.max;
    }
    return round_within(span.value_at(fraction), slider.min, slider.max, 0);
}

void show_slider_control(Control& control, const Control::Definition& slider) {
    const bool is_whole = slider.kind == Control::Kind::whole_slider;
    double value = control.number();
    const std::optional<double> changed = typable("##value", value, [&] {
        if (slider.is_logarithmic) {
            return slide_logarithmically(value, slider, is_whole);
        }
        return ImGui::SliderScalar("##value", ImGuiDataType_Double, &value, &slider.min,
                                   &slider.max, is_whole ? "%.0f" : "%.4g", plain_slider)
                   ? std::optional(value)
                   : std::nullopt;
    });
    if (changed) {
        control.set_number(*changed);
    }
}

/// Only the options that are in view are laid out.
void list_options(Control& control, const std::vector<std::string>& options) {
    const std::size_t chosen = control.index();
    const float pitch = ImGui::GetTextLineHeightWithSpacing();
    if (ImGui::IsWindowAppearing()) {
        ImGui::SetScrollY(pitch * std::max(static_cast<float>(chosen) - 8, 0.0F));
    }
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(options.size()), pitch);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
            const auto index = static_cast<std::size_t>(row);
            ImGui::PushID(row);
            if (ImGui::Selectable("##option", index == chosen)) {
                control.offer_text(options[index]);
            }
            ImGui::PopID();
            ImGui::SameLine(0, 0);
            ImGui::TextUnformatted(
                legible(fitted(options[index], 0.8F * ImGui::GetIO().DisplaySize.x)).c_str());
        }
    }
}

void show_choice_control(Control& control, const std::vector<std::string>& options) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float room = ImGui::CalcItemWidth() - ImGui::GetFrameHeight();
    if (ImGui::BeginCombo("##options", "", ImGuiComboFlags_HeightLarge)) {
        list_options(control, options);
        ImGui::EndCombo();
    }
    draw_caption_on(corner, room, control.text());
}

void show_value_of(Control& control, const Control::Definition& definition) {
    using Kind = Control::Kind;
    if (definition.kind == Kind::checkbox) {
        if (bool is_on = control.number() != 0; ImGui::Checkbox("##on", &is_on)) {
            control.set_number(is_on ? 1 : 0);
        }
    } else if (definition.kind == Kind::color) {
        if (Control::Color color = control.color(); edit_color(color)) {
            control.set_color(color);
        }
    } else if (definition.kind == Kind::choice) {
        show_choice_control(control, definition.options);
    } else if (definition.kind == Kind::entry) {
        if (const auto typed = edit_text(control.text(), longest_widget_text)) {
            control.offer_text(*typed);
        }
    } else {
        show_slider_control(control, definition);
    }
}

void show_button_control(Control& control) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = width_of(control.name) + 2 * ImGui::GetStyle().FramePadding.x;
    ImGui::PushID(&control);
    if (ImGui::Button("", {width, 0})) {
        control.press();
    }
    ImGui::PopID();
    draw_caption_on(corner, width, control.name);
}

void show_status_control(const std::string& name, const std::string& status) {
    ImGui::PushTextWrapPos();
    if (!name.empty()) {
        const bool fits = width_of(name + "   " + status) <= ImGui::GetContentRegionAvail().x;
        ImGui::TextDisabled("%s", legible(name).c_str());
        if (fits) {
            ImGui::SameLine();
        }
    }
    ImGui::TextUnformatted(legible(status).c_str());
    ImGui::PopTextWrapPos();
}

void show_control(Control& control) {
    const std::shared_ptr<const Control::Definition> definition = control.definition();
    if (definition->kind == Control::Kind::button) {
        show_button_control(control);
    } else if (definition->kind == Control::Kind::status) {
        show_status_control(control.name, definition->status);
    } else {
        show_named(control.name, [&] {
            show_value_of(control, *definition);
            return false;
        });
    }
}

/// Returns whether the group is open. ImGui remembers that, so each viewer has its own.
bool show_group_header(const Control::Group& group) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::PushID(static_cast<int>(std::hash<std::string>()(group.name)));
    ImGui::SetNextItemOpen(group.starts_open, ImGuiCond_Once);
    const bool is_open = ImGui::CollapsingHeader("##group");
    ImGui::PopID();
    const float arrow = ImGui::GetTreeNodeToLabelSpacing();
    draw_caption_on({corner.x + arrow, corner.y}, width - arrow, group.name);
    return is_open;
}

void show_members(const std::string& group, const std::vector<std::shared_ptr<Control>>& controls,
                  const std::vector<Control::Group>& groups) {
    const float indent = ImGui::GetStyle().ItemSpacing.x;
    ImGui::Indent(indent);
    ImGui::PushItemWidth(control_width() - indent);
    for (std::size_t index = 0; index < controls.size(); ++index) {
        if (groups[index].name == group) {
            show_control(*controls[index]);
        }
    }
    ImGui::PopItemWidth();
    ImGui::Unindent(indent);
}

} // namespace

void show_controls(const std::vector<std::shared_ptr<Control>>& controls) {
    std::vector<Control::Group> groups(controls.size());
    std::ranges::transform(controls, groups.begin(), &Control::group);
    std::set<std::string> shown;
    ImGui::PushItemWidth(control_width());
    for (std::size_t index = 0; index < controls.size(); ++index) {
        if (const Control::Group& group = groups[index]; group.name.empty()) {
            show_control(*controls[index]);
        } else if (shown.insert(group.name).second && show_group_header(group)) {
            show_members(group.name, controls, groups);
        }
    }
    ImGui::PopItemWidth();
}

} // namespace transom::present
