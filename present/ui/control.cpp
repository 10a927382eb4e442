#include "present/ui/control.hpp"

#include "base/float_guard.hpp"

#include <transom/controls.hpp>
#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>
#include <utility>

namespace transom::present {
namespace {

constexpr std::size_t most_options = 4096;
constexpr std::size_t longest_option = 256;

bool has_number(Control::Kind kind) {
    using Kind = Control::Kind;
    return kind == Kind::slider || kind == Kind::whole_slider || kind == Kind::checkbox;
}

bool has_text(Control::Kind kind) {
    return kind == Control::Kind::choice || kind == Control::Kind::entry;
}

double nearest_allowed(const Control::Definition& definition, double number) {
    if (!has_number(definition.kind)) {
        return number;
    }
    return std::clamp(definition.kind == Control::Kind::slider ? number : std::round(number),
                      definition.min, definition.max);
}

/// The number of options, if it is none of them.
std::size_t index_among(const std::vector<std::string>& options, const std::string& text) {
    return static_cast<std::size_t>(std::ranges::find(options, text) - options.begin());
}

void check_not_nan(const std::string& name, double number) {
    if (std::isnan(number)) {
        throw Error(fmt::format("widget \"{}\": its value is NaN; give a number", name));
    }
}

void check_widget_text(const std::string& name, const std::string& text) {
    if (text.size() > longest_widget_text) {
        throw Error(fmt::format("widget \"{}\": its text has {} bytes; shorten it to {}", name,
                                text.size(), longest_widget_text));
    }
}

void check_choices_options(const std::string& name, const std::vector<std::string>& options) {
    if (options.empty() || options.size() > most_options) {
        throw Error(fmt::format("choice \"{}\": it has {} options; give from 1 to {}", name,
                                options.size(), most_options));
    }
    std::set<std::string_view> seen;
    for (const std::string& option : options) {
        if (option.size() > longest_option) {
            throw Error(fmt::format("choice \"{}\": option {} has {} bytes; shorten it to {}", name,
                                    seen.size(), option.size(), longest_option));
        }
        if (!seen.insert(option).second) {
            throw Error(fmt::format("choice \"{}\": it has the option \"{}\" twice; give each once",
                                    name, option));
        }
    }
}

std::string quote_first_options(const std::vector<std::string>& options) {
    constexpr std::size_t most_quoted = 8;
    std::string list;
    for (std::size_t index = 0; index < std::min(options.size(), most_quoted); ++index) {
        list += fmt::format("{}\"{}\"", index > 0 ? ", " : "", options[index]);
    }
    return options.size() > most_quoted
               ? fmt::format("{} and {} more", list, options.size() - most_quoted)
               : list;
}

} // namespace

bool Control::define(Definition definition, const Start& start) {
    const std::scoped_lock lock(mutex_);
    if (definition_ && *definition_ == definition) {
        return false;
    }
    check_widget_text(name, definition.status);
    check_widget_text(name, start.text);
    const Kind kind = definition.kind;
    // A new widget has no value to keep, just as a status has none.
    const Kind old_kind = definition_ ? definition_->kind : Kind::status;
    if (has_number(kind)) {
        if (!has_number(old_kind) || nearest_allowed(definition, number_) != number_) {
            number_ = start.number;
        }
    } else if (kind == Kind::color) {
        store_color(start.color);
    } else if (kind == Kind::choice) {
        check_choices_options(name, definition.options);
        const std::size_t kept = index_among(definition.options, text_);
        index_ = has_text(old_kind) && kept < definition.options.size() ? kept : 0;
        text_ = definition.options[index_];
    } else if (kind == Kind::entry && !has_text(old_kind)) {
        text_ = start.text;
    }
    definition_ = std::make_shared<const Definition>(std::move(definition));
    return true;
}

std::shared_ptr<const Control::Definition> Control::definition() const {
    const std::scoped_lock lock(mutex_);
    return definition_;
}

bool Control::join(const Group& group) {
    const std::scoped_lock lock(mutex_);
    return std::exchange(group_, group) != group;
}

Control::Group Control::group() const {
    const std::scoped_lock lock(mutex_);
    return group_;
}

void Control::set_number(double number) {
    check_not_nan(name, number);
    std::unique_lock lock(mutex_);
    const double allowed = nearest_allowed(*definition_, number);
    const bool is_new = number_.exchange(allowed) != allowed;
    lock.unlock();
    if (is_new) {
        changed_();
    }
}

bool Control::store_color(const Color& color) {
    for (const double channel : color) {
        check_not_nan(name, channel);
    }
    bool is_new = false;
    for (std::size_t index = 0; index < color.size(); ++index) {
        const double channel = std::clamp(color[index], 0.0, 1.0);
        is_new = color_[index].exchange(channel) != channel || is_new;
    }
    return is_new;
}

void Control::set_color(const Color& color) {
    std::unique_lock lock(mutex_);
    const bool is_new = store_color(color);
    lock.unlock();
    if (is_new) {
        changed_();
    }
}

std::string Control::text() const {
    const std::scoped_lock lock(mutex_);
    return text_;
}

std::shared_ptr<const Control::Definition> Control::store_text(const std::string& text) {
    std::unique_lock lock(mutex_);
    if (text == text_) {
        return nullptr;
    }
    if (definition_->kind == Kind::choice) {
        const std::size_t index = index_among(definition_->options, text);
        if (index == definition_->options.size()) {
            return definition_;
        }
        index_ = index;
    }
    text_ = text;
    lock.unlock();
    changed_();
    return nullptr;
}

void Control::set_text(const std::string& text) {
    check_widget_text(name, text);
    if (const auto choice = store_text(text)) {
        throw Error(fmt::format(R"(choice "{}": "{}" is no option; give one of {})", name, text,
                                quote_first_options(choice->options)));
    }
}

void Control::offer_text(const std::string& text) {
    store_text(text);
}

bool Control::take_press() noexcept {
    unsigned presses = presses_;
    while (presses > 0 && !presses_.compare_exchange_weak(presses, presses - 1)) {
    }
    return presses > 0;
}

} // namespace transom::present

namespace transom::detail {

double ControlHandle::read_number() const noexcept {
    return control_->number();
}

void ControlHandle::write_number(double number) const {
    const base::FloatGuard guard;
    control_->set_number(number);
}

std::array<double, 3> ControlHandle::read_color() const noexcept {
    return control_->color();
}

void ControlHandle::write_color(const std::array<double, 3>& color) const {
    const base::FloatGuard guard;
    control_->set_color(color);
}

std::string ControlHandle::read_text() const {
    return control_->text();
}

void ControlHandle::write_text(const std::string& text) const {
    const base::FloatGuard guard;
    control_->set_text(text);
}

std::size_t ControlHandle::read_index() const noexcept {
    return control_->index();
}

bool ControlHandle::take_press() const noexcept {
    return control_->take_press();
}

} // namespace transom::detail
