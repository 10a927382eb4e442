// What the user does, as any target reports it.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

namespace transom::present {

/// A key's code is its index in this list.
constexpr std::array<std::string_view, 63> key_names = {
    "a",     "b",   "c",    "d",     "e",       "f",      "g",      "h",         "i",
    "j",     "k",   "l",    "m",     "n",       "o",      "p",      "q",         "r",
    "s",     "t",   "u",    "v",     "w",       "x",      "y",      "z",         "0",
    "1",     "2",   "3",    "4",     "5",       "6",      "7",      "8",         "9",
    "f1",    "f2",  "f3",   "f4",    "f5",      "f6",     "f7",     "f8",        "f9",
    "f10",   "f11", "f12",  "space", "enter",   "escape", "tab",    "backspace", "left",
    "right", "up",  "down", "shift", "control", "alt",    "delete", "home",      "end"};

/// Returns the list's size for a name that is not in it.
constexpr unsigned key_named(std::string_view name) {
    unsigned key = 0;
    while (key < key_names.size() && key_names[key] != name) {
        ++key;
    }
    return key;
}

struct Event {
    /// `text` is a typed character, and `key_repeat` comes again and again while a key is held.
    enum class Kind {
        move,
        leave,
        press,
        release,
        scroll,
        key_press,
        key_release,
        text,
        key_repeat
    };

    Kind kind;
    /// For a move, the cursor in pixels from the top left. For a scroll, `y` is the wheel's
    /// notches.
    double x = 0;
    double y = 0;
    /// A key, or 0, 1 and 2 for the left, right and middle button. For `text`, a Unicode code
    /// point.
    unsigned code = 0;
    std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();

    /// Whether only a field that is being typed into has any use for it.
    [[nodiscard]] bool is_for_fields() const noexcept {
        return kind == Kind::text || kind == Kind::key_repeat;
    }
};

/// Keeps only the last of several moves, and the newest events if the display is stuck.
inline void add_event(std::vector<Event>& events, const Event& event) {
    constexpr std::size_t most_events = 1024;
    if (!events.empty() && event.kind == Event::Kind::move && events.back().kind == event.kind) {
        events.pop_back();
    } else if (events.size() == most_events) {
        events.erase(events.begin());
    }
    events.push_back(event);
}

/// Where the cursor is, and which buttons are down.
struct Pointer {
    double x = 0;
    double y = 0;
    bool is_inside = false;
    std::uint32_t buttons = 0;

    bool operator==(const Pointer&) const = default;

    void follow(const Event& event) noexcept {
        if (event.kind == Event::Kind::move) {
            *this = {event.x, event.y, true, buttons};
        } else if (event.kind == Event::Kind::leave) {
            is_inside = false;
        } else if (event.kind == Event::Kind::press) {
            buttons |= 1U << event.code;
        } else if (event.kind == Event::Kind::release) {
            buttons &= ~(1U << event.code);
        }
    }
};

} // namespace transom::present
