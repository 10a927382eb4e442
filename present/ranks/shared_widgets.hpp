#pragma once

#include "present/ranks/archive.hpp"
#include "present/ui/controls.hpp"

#include <map>

namespace transom::present {

/// What the user has done to one widget.
struct WidgetEdit {
    struct Value {
        double number = 0;
        Control::Color color = {};
        std::string text = {};

        bool operator==(const Value&) const = default;
    };

    std::string name;
    /// Unset for a button.
    std::optional<Value> value = std::nullopt;
    unsigned presses = 0;
};

inline auto fields(Archived, WidgetEdit::Value& value) {
    return std::tie(value.number, value.color, value.text);
}
inline auto fields(Archived, WidgetEdit& edit) {
    return std::tie(edit.name, edit.value, edit.presses);
}

/// The program's widgets in a viewer that spans ranks. Each exists twice: the control panel has
/// one, and the program's handles the other, which takes the user's edits only in the step where
/// all ranks do. Thread-safe.
class SharedWidgets {
public:
    explicit SharedWidgets(std::shared_ptr<Controls> shown) : shown_(std::move(shown)) {}

    /// As `Controls::define`. Returns the program's.
    std::shared_ptr<Control> define(const std::string& name, const Control::Definition& definition,
                                    const Control::Start& start);
    /// On rank 0: those since the last call.
    std::vector<WidgetEdit> take_edits();
    void apply(const WidgetEdit& edit);

private:
    struct Twins;

    const std::shared_ptr<Controls> shown_;
    std::mutex mutex_;
    std::map<std::string, std::shared_ptr<Twins>> widgets_;
};

} // namespace transom::present
