#include "present/ui/controls.hpp"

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

std::shared_ptr<Control> Controls::define(const std::string& name, Control::Definition definition,
                                          const Control::Start& start) {
    std::unique_lock lock(mutex_);
    const auto known = std::ranges::find(controls_, name, &Control::name);
    const bool is_new = known == controls_.end();
    if (is_new) {
        check_new("widget", name, controls_.size(), most_controls);
    }
    std::shared_ptr<Control> control =
        is_new ? std::make_shared<Control>(name, [callback = callback_] { callback->notify(); })
               : *known;
    const bool has_changed = control->define(std::move(definition), start);
    if (is_new) {
        controls_.push_back(control);
    }
    lock.unlock();
    if (has_changed) {
        callback_->notify();
    }
    return control;
}

void Controls::group(const Control::Group& group, const std::vector<std::string>& widgets) {
    // Each group has a widget, so the limit on those is enough.
    check_new("group", group.name, 0, most_controls);
    std::unique_lock lock(mutex_);
    std::vector<Control*> members;
    members.reserve(widgets.size());
    for (const std::string& name : widgets) {
        const auto known = std::ranges::find(controls_, name, &Control::name);
        if (known == controls_.end()) {
            throw Error(fmt::format(R"(group "{}": there is no widget "{}"; make it first)",
                                    group.name, name));
        }
        members.push_back(known->get());
    }
    bool has_changed = false;
    for (Control* member : members) {
        has_changed = member->join(group) || has_changed;
    }
    lock.unlock();
    if (has_changed) {
        callback_->notify();
    }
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
