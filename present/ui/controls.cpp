#include "present/ui/controls.hpp"

#include "base/float_guard.hpp"

#include <transom/controls.hpp>
#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::present {
namespace {

constexpr std::size_t most_controls = 256;
constexpr std::size_t longest_name = 256;

void check_new(const char* what, const std::string& name, std::size_t count, std::size_t most) {
    if (name.size() > longest_name) {
        throw Error(fmt::format("a {}'s name has {} bytes; shorten it to {}", what, name.size(),
                                longest_name));
    }
    if (count == most) {
        throw Error(fmt::format(
            "\"{}\" would be {} number {}, and the limit is {}; use one name for all of its values",
            name, what, most + 1, most));
    }
}

} // namespace

void Control::set(const Components& numbers) {
    if (std::ranges::any_of(numbers, [](double number) { return std::isnan(number); })) {
        throw Error(fmt::format("widget \"{}\": its value is NaN; give a number", name));
    }
    bool is_new = false;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const double number = std::clamp(numbers[index], min, max);
        is_new = numbers_[index].exchange(number) != number || is_new;
    }
    if (is_new && changed) {
        changed();
    }
}

bool Control::take_press() noexcept {
    unsigned presses = presses_;
    while (presses > 0 && !presses_.compare_exchange_weak(presses, presses - 1)) {
    }
    return presses > 0;
}

void Controls::ChangeCallback::notify() {
    const std::scoped_lock lock(mutex);
    if (changed) {
        changed();
    }
}

Controls::Controls(std::function<void()> changed) {
    callback_->changed = std::move(changed);
}

Controls::~Controls() {
    const std::scoped_lock lock(callback_->mutex);
    callback_->changed = nullptr;
}

std::shared_ptr<Control> Controls::find_or_add(Control::Kind kind, const std::string& name,
                                               const Control::Components& value, double min,
                                               double max) {
    std::unique_lock lock(mutex_);
    for (const std::shared_ptr<Control>& known : controls_) {
        if (known->name == name) {
            if (known->kind != kind || known->min != min || known->max != max) {
                throw Error(fmt::format("widget \"{}\": there is one of that name, of another kind "
                                        "or with other ends; rename one",
                                        name));
            }
            return known;
        }
    }
    check_new("widget", name, controls_.size(), most_controls);
    auto control = std::make_shared<Control>(kind, name, min, max);
    control->set(value);
    control->changed = [callback = callback_] { callback->notify(); };
    controls_.push_back(control);
    lock.unlock();
    callback_->notify();
    return control;
}

void Controls::set_caption(std::uint64_t frame, const std::string& text) {
    if (text.size() > longest_name) {
        throw Error(
            fmt::format("the caption has {} bytes; shorten it to {}", text.size(), longest_name));
    }
    {
        const std::scoped_lock lock(mutex_);
        if (!captions_.set(frame, text)) {
            return;
        }
    }
    callback_->notify();
}

std::string Controls::caption_of(std::uint64_t frame) const {
    const std::scoped_lock lock(mutex_);
    return captions_.of(frame);
}

bool Controls::has_caption() const {
    const std::scoped_lock lock(mutex_);
    return captions_.has_one();
}

std::vector<std::shared_ptr<Control>> Controls::controls() const {
    const std::scoped_lock lock(mutex_);
    return controls_;
}

} // namespace transom::present

namespace transom::detail {

std::array<double, 3> ControlHandle::read() const noexcept {
    return control_->get();
}

void ControlHandle::write(const std::array<double, 3>& numbers) const {
    const base::FloatGuard guard;
    control_->set(numbers);
}

bool ControlHandle::take_press() const noexcept {
    return control_->take_press();
}

} // namespace transom::detail
