// Which field has the keyboard, and what has been typed into it. This is plain logic, and
// fields.hpp draws it.
//
// ImGui's own text input is not used. Its characters have 16 bits, it knows nothing of the private
// codes in glyphs.hpp, and the ImGui versions that we build with take keys in different ways.
#pragma once

#include "present/camera/area.hpp"
#include "present/camera/input.hpp"
#include "present/ui/line_editor.hpp"

#include <optional>

namespace transom::present {

/// A finite number such as "-1.5" or "3e-4", in any locale.
std::optional<double> parse_typed_number(std::string_view text);

class Typing {
public:
    struct Field {
        unsigned id;
        LineEditor editor;
        /// Enter then does nothing until the text is a number.
        bool wants_number;
        /// Where it was last drawn.
        Area area = {};
        /// How many pixels of the text lie beyond the left edge.
        float scroll = 0;
        /// Whether the left button is dragging the caret.
        bool follows_cursor = false;
    };

    /// Give it every event, before the widgets' frame for that event. True if the event is the
    /// field's alone. Releases never are.
    bool take(const Event& event);
    /// Closes a field that the frame did not ask for with `find`, as its widget has gone.
    void end_frame();

    void open(Field field);
    /// The open field, if it has this id.
    Field* find(unsigned id);
    /// The text that the user has just confirmed in that field, if they had edited it.
    std::optional<std::string> take_confirmed(unsigned id);

    [[nodiscard]] bool has_keyboard() const noexcept { return field_.has_value(); }
    [[nodiscard]] bool is_down(std::string_view key) const { return down_[key_named(key)] > 0; }
    /// A release for each key that is down.
    [[nodiscard]] std::vector<Event> releases() const;
    /// Whether the last press of the left button was the second of a double click.
    [[nodiscard]] bool is_double_click() const noexcept { return is_double_click_; }

    /// The id of the slider that the last press moved, and its value before that. A double click
    /// puts the value back.
    std::optional<std::pair<unsigned, double>> before_press;

private:
    void press_button(unsigned button, std::chrono::steady_clock::time_point time);
    void edit(Field& field, const Event& event);
    void confirm(const Field& field);

    std::optional<Field> field_;
    bool is_found_ = false;
    bool is_edited_ = false;
    std::optional<std::pair<unsigned, std::string>> confirmed_;
    std::array<int, key_names.size()> down_ = {};
    Pointer pointer_;
    /// The press that a second one would make a double click.
    std::optional<Event> first_click_;
    bool is_double_click_ = false;
};

} // namespace transom::present
