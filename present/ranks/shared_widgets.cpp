#include "present/ranks/shared_widgets.hpp"

namespace transom::present {
namespace {

WidgetEdit::Value value_in(const Control& control) {
    return {control.number(), control.color(), control.text()};
}

void give_value(Control& control, const WidgetEdit::Value& value) {
    control.set_number(value.number);
    control.set_color(value.color);
    control.offer_text(value.text);
}

} // namespace

struct SharedWidgets::Twins {
    /// Shows the program's value, unless the user has a newer one, which is yet to arrive.
    void show() {
        const std::scoped_lock lock(mutex);
        if (edits_under_way == 0 && value_in(*shown) == known) {
            known = value_in(*programs);
            give_value(*shown, known);
        }
    }

    std::shared_ptr<Control> shown;
    std::shared_ptr<Control> programs;
    std::mutex mutex;
    /// What `shown` has, unless the user has edited it.
    WidgetEdit::Value known;
    int edits_under_way = 0;
};

std::shared_ptr<Control> SharedWidgets::define(const std::string& name,
                                               const Control::Definition& definition,
                                               const Control::Start& start) {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Control> shown = shown_->define(name, definition, start);
    std::shared_ptr<Twins>& twins = widgets_[name];
    if (!twins) {
        twins = std::make_shared<Twins>();
        twins->shown = shown;
        twins->programs = std::make_shared<Control>(name, [weak = std::weak_ptr(twins)] {
            if (const std::shared_ptr<Twins> both = weak.lock()) {
                both->show();
            }
        });
    }
    if (twins->programs->define(definition, start)) {
        const std::scoped_lock own(twins->mutex);
        twins->known = value_in(*twins->programs);
    }
    return twins->programs;
}

std::vector<WidgetEdit> SharedWidgets::take_edits() {
    const std::scoped_lock lock(mutex_);
    std::vector<WidgetEdit> edits;
    for (const auto& [name, twins] : widgets_) {
        const std::scoped_lock own(twins->mutex);
        WidgetEdit edit;
        while (twins->shown->take_press()) {
            ++edit.presses;
        }
        if (WidgetEdit::Value now = value_in(*twins->shown); now != twins->known) {
            edit.value = twins->known = std::move(now);
            ++twins->edits_under_way;
        }
        if (edit.value || edit.presses > 0) {
            edit.name = name;
            edits.push_back(std::move(edit));
        }
    }
    return edits;
}

void SharedWidgets::apply(const WidgetEdit& edit) {
    const std::scoped_lock lock(mutex_);
    const auto found = widgets_.find(edit.name);
    if (found == widgets_.end()) {
        return;
    }
    Twins& twins = *found->second;
    for (unsigned press = 0; press < edit.presses; ++press) {
        twins.programs->press();
    }
    if (edit.value) {
        give_value(*twins.programs, *edit.value);
        std::unique_lock own(twins.mutex);
        twins.edits_under_way = std::max(twins.edits_under_way - 1, 0);
        own.unlock();
        twins.show();
    }
}

} // namespace transom::present
