#include "present/ui/typing.hpp"

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>
#include <utility>

namespace transom::present {

std::optional<double> parse_typed_number(std::string_view text) {
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    double number = 0;
    char more = 0;
    return stream >> number && !(stream >> more) && std::isfinite(number) ? std::optional(number)
                                                                          : std::nullopt;
}

bool Typing::take(const Event& event) {
    using Kind = Event::Kind;
    pointer_.follow(event);
    if (event.kind == Kind::press) {
        press_button(event.code, event.time);
    } else if (event.kind == Kind::key_press) {
        ++down_[event.code];
    } else if (event.kind == Kind::key_release) {
        down_[event.code] = std::max(down_[event.code] - 1, 0);
    }
    if (!field_ || (event.kind != Kind::key_press && !event.is_for_fields())) {
        return false;
    }
    edit(*field_, event);
    return true;
}

// The events' own times count, since a slow picture can come between the two clicks.
void Typing::press_button(unsigned button, std::chrono::steady_clock::time_point time) {
    constexpr std::chrono::milliseconds longest_gap(400);
    constexpr double most_pixels = 5;
    is_double_click_ =
        button == 0 && first_click_ && time - first_click_->time <= longest_gap &&
        std::hypot(pointer_.x - first_click_->x, pointer_.y - first_click_->y) <= most_pixels;
    first_click_.reset();
    if (button == 0 && !is_double_click_) {
        first_click_ = {Event::Kind::press, pointer_.x, pointer_.y, button, time};
        before_press.reset();
    }
    if (field_ && !field_->area.contains(pointer_.x, pointer_.y)) {
        confirm(*field_);
    }
}

void Typing::edit(Field& field, const Event& event) {
    const std::string_view key = event.kind == Event::Kind::text ? "" : key_names[event.code];
    if (key == "escape") {
        field_.reset();
    } else if (key == "enter" || key == "tab") {
        if (!field.wants_number || parse_typed_number(field.editor.text())) {
            confirm(field);
        }
    } else {
        const std::string before = field.editor.text();
        if (event.kind == Event::Kind::text) {
            field.editor.type(event.code);
        } else {
            field.editor.press(key, is_down("shift"), is_down("control"));
        }
        is_edited_ = is_edited_ || field.editor.text() != before;
    }
}

// A field that was only looked at must not undo what the program has set meanwhile.
void Typing::confirm(const Field& field) {
    if (is_edited_) {
        confirmed_.emplace(field.id, field.editor.text());
    }
    field_.reset();
}

void Typing::end_frame() {
    if (!std::exchange(is_found_, false)) {
        field_.reset();
    }
    confirmed_.reset();
}

void Typing::open(Field field) {
    field_ = std::move(field);
    is_edited_ = false;
}

Typing::Field* Typing::find(unsigned id) {
    if (!field_ || field_->id != id) {
        return nullptr;
    }
    is_found_ = true;
    return &*field_;
}

std::optional<std::string> Typing::take_confirmed(unsigned id) {
    if (!confirmed_ || confirmed_->first != id) {
        return std::nullopt;
    }
    std::string text = std::move(confirmed_->second);
    confirmed_.reset();
    return text;
}

std::vector<Event> Typing::releases() const {
    std::vector<Event> events;
    for (unsigned key = 0; key < down_.size(); ++key) {
        events.insert(events.end(), static_cast<std::size_t>(down_[key]),
                      {.kind = Event::Kind::key_release, .code = key});
    }
    return events;
}

} // namespace transom::present
