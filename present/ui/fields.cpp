#include "present/ui/fields.hpp"

#include "present/ui/axis_labels.hpp"
#include "present/ui/drawing.hpp"

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

constexpr std::size_t longest_typed_number = 64;
constexpr ImU32 wrong_number_color = IM_COL32(235, 70, 60, 255);

std::string on_one_line(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    return text;
}

Area next_items_area() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    return {corner.x, corner.y, corner.x + ImGui::CalcItemWidth(),
            corner.y + ImGui::GetFrameHeight()};
}

bool is_pressed_on(const Area& area) {
    return ImGui::IsMouseClicked(0) && ImGui::IsWindowHovered() &&
           ImGui::IsMouseHoveringRect({area.left, area.top}, {area.right, area.bottom});
}

/// An empty box. It is a button, so that it takes presses, and text beside it lines up.
void show_field_box(const Area& area) {
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive}) {
        ImGui::PushStyleColor(part, ImGui::GetColorU32(ImGuiCol_FrameBg));
    }
    ImGui::Button("##field", {area.width(), area.height()});
    ImGui::PopStyleColor(3);
}

/// The place between characters that is nearest to `x` pixels from the text's start.
std::size_t place_in_line(const LineEditor& editor, float x) {
    std::size_t place = 0;
    while (place < editor.text().size()) {
        const std::size_t next = editor.after(place);
        const float width = width_of(on_one_line(editor.text().substr(place, next - place)));
        if (x < width / 2) {
            break;
        }
        x -= width;
        place = next;
    }
    return place;
}

void move_caret_by_mouse(Typing::Field& field, bool is_pressed) {
    if (is_pressed && typing().is_double_click()) {
        field.editor.select_all();
        return;
    }
    field.follows_cursor = is_pressed || (field.follows_cursor && ImGui::IsMouseDown(0));
    if (field.follows_cursor) {
        const float start = field.area.left + ImGui::GetStyle().FramePadding.x - field.scroll;
        field.editor.move_to(place_in_line(field.editor, ImGui::GetIO().MousePos.x - start),
                             !is_pressed || typing().is_down("shift"));
    }
}

// The caret does not blink, since that would take two pictures a second.
void draw_open_field(Typing::Field& field) {
    const Area& area = field.area;
    const ImGuiStyle& style = ImGui::GetStyle();
    const std::string line = on_one_line(field.editor.text());
    const float caret = width_of(line.substr(0, field.editor.caret()));
    const float anchor = width_of(line.substr(0, field.editor.anchor()));
    const float room = std::max(area.width() - 2 * style.FramePadding.x, 1.0F);
    field.scroll = std::clamp(std::min(field.scroll, width_of(line) - room),
                              std::max(caret - room, 0.0F), caret);
    const float start = std::round(area.left + style.FramePadding.x - field.scroll);
    const float top = area.top + style.FramePadding.y;
    const float bottom = area.bottom - style.FramePadding.y;

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.PushClipRect({area.left, area.top}, {area.right, area.bottom}, true);
    list.AddRectFilled({start + std::min(caret, anchor), top},
                       {start + std::max(caret, anchor), bottom},
                       ImGui::GetColorU32(ImGuiCol_TextSelectedBg));
    list.AddText({start, top}, ImGui::GetColorU32(ImGuiCol_Text), legible(line).c_str());
    list.AddRectFilled({start + caret, top}, {start + caret + line_width(), bottom}, theme().text);
    list.PopClipRect();
    const bool is_wrong = field.wants_number && !parse_typed_number(line);
    list.AddRect({area.left, area.top}, {area.right, area.bottom},
                 is_wrong ? wrong_number_color : theme().curve, style.FrameRounding, 0,
                 line_width());
}

void show_open_field(Typing::Field& field, const Area& area, bool is_pressed) {
    field.area = area;
    show_field_box(area);
    move_caret_by_mouse(field, is_pressed);
    draw_open_field(field);
}

} // namespace

void draw_caption_on(ImVec2 corner, float width, const std::string& text) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec4 clip = {corner.x, corner.y, corner.x + width - padding.x,
                         corner.y + ImGui::GetFrameHeight()};
    ImGui::GetWindowDrawList()->AddText(
        ImGui::GetFont(), ImGui::GetFontSize(), {corner.x + padding.x, corner.y + padding.y},
        ImGui::GetColorU32(ImGuiCol_Text), legible(on_one_line(text)).c_str(), nullptr, 0, &clip);
}

std::optional<double> typable(const char* label, double value,
                              const std::function<std::optional<double>()>& slider) {
    Typing& keys = typing();
    const ImGuiID id = ImGui::GetID(label);
    const Area area = next_items_area();
    const bool is_pressed = is_pressed_on(area);
    const bool opens = is_pressed && keys.find(id) == nullptr &&
                       (keys.is_double_click() || keys.is_down("control"));
    std::optional<double> changed;
    if (opens) {
        if (keys.before_press && keys.before_press->first == id) {
            changed = keys.before_press->second;
        }
        keys.open({id, {exact_label(changed.value_or(value)), longest_typed_number}, true});
    }
    if (Typing::Field* field = keys.find(id)) {
        ImGui::PushID(label);
        show_open_field(*field, area, is_pressed && !opens);
        ImGui::PopID();
        if (std::strncmp(label, "##", 2) != 0) {
            ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
            ImGui::TextUnformatted(label);
        }
        return changed;
    }
    changed = slider();
    if (is_pressed && changed) {
        keys.before_press.emplace(id, value);
    }
    const std::optional<std::string> typed = keys.take_confirmed(id);
    return typed ? parse_typed_number(*typed) : changed;
}

std::optional<float> slide(const char* label, float value, float min, float max, const char* format,
                           ImGuiSliderFlags flags) {
    const std::optional<double> changed = typable(label, value, [&] {
        return ImGui::SliderFloat(label, &value, min, max, format, flags | plain_slider)
                   ? std::optional<double>(value)
                   : std::nullopt;
    });
    return changed ? std::optional(static_cast<float>(std::clamp<double>(*changed, min, max)))
                   : std::nullopt;
}

std::optional<std::string> edit_text(const std::string& text, std::size_t most_bytes) {
    Typing& keys = typing();
    const ImGuiID id = ImGui::GetID("##field");
    const Area area = next_items_area();
    const bool is_pressed = is_pressed_on(area);
    if (is_pressed && keys.find(id) == nullptr) {
        keys.open({id, {text, most_bytes}, false});
    }
    if (Typing::Field* field = keys.find(id)) {
        show_open_field(*field, area, is_pressed);
    } else {
        show_field_box(area);
        draw_caption_on({area.left, area.top}, area.width(), text);
    }
    return keys.take_confirmed(id);
}

} // namespace transom::present
