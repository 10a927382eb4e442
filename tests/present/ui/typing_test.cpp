// Editing a line, who gets the keys, and when a widget asks for a picture. None needs a device.
#include "present/ui/controls.hpp"
#include "present/ui/typing.hpp"

#include <gtest/gtest.h>

namespace transom::present {
namespace {

using namespace std::chrono_literals;

TEST(LineEditing, ItMovesAndErasesByWholeCharacters) {
    LineEditor line("aé温🙂", 64);
    line.press("right", false, false);
    line.press("backspace", false, false);
    line.press("left", false, false);
    line.type(U'🙂');
    line.press("delete", false, false);
    line.press("delete", false, false);
    EXPECT_EQ(line.text(), "aé🙂");
    line.press("home", false, false);
    line.press("backspace", false, false);
    line.press("right", true, false);
    line.press("right", true, false);
    line.type('x');
    EXPECT_EQ(line.text(), "x🙂");
    line.press("a", false, true);
    line.press("delete", false, false);
    EXPECT_EQ(line.text(), "");
}

TEST(LineEditing, ItTakesOnlyCharactersAndStopsAtItsLimit) {
    LineEditor line("old", 4);
    for (const unsigned code : {0U, 0xaU, 0x7fU, 0xd800U, 0x110000U, 0xffffffffU}) {
        line.type(code);
    }
    EXPECT_EQ(line.text(), "old");
    for (const char32_t character : std::u32string(U"温éab")) {
        line.type(character);
    }
    EXPECT_EQ(line.text(), "温a");
}

TEST(TypedNumbers, OnlyAWholeFiniteNumberCounts) {
    EXPECT_EQ(parse_typed_number(" +3e-4 "), 3e-4);
    EXPECT_EQ(parse_typed_number("-.5"), -0.5);
    for (const char* text : {"", "-", "1e", "1,5", "1 2", "0x10", "nan", "inf", "1e999", "2%"}) {
        EXPECT_EQ(parse_typed_number(text), std::nullopt) << text;
    }
}

TEST(Keyboard, AFieldConfirmsOnlyEditsAndClosesWithItsWidget) {
    const Event enter = {.kind = Event::Kind::key_press, .code = key_named("enter")};
    Typing keys;
    keys.open({1, {"5", 8}, true});
    EXPECT_TRUE(keys.take(enter));
    EXPECT_EQ(keys.take_confirmed(1), std::nullopt);
    EXPECT_FALSE(keys.take(enter));

    keys.open({1, {"5", 8}, true});
    keys.take({.kind = Event::Kind::text, .code = '-'});
    keys.take(enter);
    EXPECT_NE(keys.find(1), nullptr);
    keys.end_frame();
    EXPECT_TRUE(keys.has_keyboard());
    keys.end_frame();
    EXPECT_FALSE(keys.has_keyboard());
}

TEST(Keyboard, ADoubleClickGoesByTheEventsTimesAndPlaces) {
    Typing keys;
    auto time = std::chrono::steady_clock::time_point();
    const auto is_double = [&](std::chrono::milliseconds gap, double x) {
        time += gap;
        keys.take({Event::Kind::move, x, 0});
        keys.take({.kind = Event::Kind::press, .time = time});
        return keys.is_double_click();
    };
    EXPECT_FALSE(is_double(0ms, 0));
    EXPECT_FALSE(is_double(500ms, 0));
    EXPECT_FALSE(is_double(100ms, 20));
    EXPECT_TRUE(is_double(300ms, 22));
    EXPECT_FALSE(is_double(100ms, 22));
}

TEST(ProgramsWidgets, OnlyAChangeAsksForAPicture) {
    int changes = 0;
    Controls controls([&] { ++changes; });
    const auto step = [&](double max, const char* status) {
        controls.define("rate", {Control::Kind::slider, 0, max}, {})->set_number(1);
        controls.define("mode", {.kind = Control::Kind::choice, .options = {"a", "b"}}, {})
            ->set_text("b");
        controls.define("state", {.kind = Control::Kind::status, .status = status}, {});
        controls.group({"all"}, {"rate", "mode"});
        return std::exchange(changes, 0);
    };
    EXPECT_GT(step(1, "a"), 0);
    EXPECT_EQ(step(1, "a"), 0);
    EXPECT_EQ(step(2, "a"), 1);
    EXPECT_EQ(step(2, "b"), 1);
}

} // namespace
} // namespace transom::present
