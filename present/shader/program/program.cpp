#include "present/program/program.hpp"

#include "present/program/sizes.hpp"
#include "present/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <thread>

namespace transom::present {
namespace {

void write_knob(const Knob& knob, std::vector<std::byte>& memory, const Value& value) {
    for (const Layout& place : knob.places) {
        write_numbers(place, memory.data(), value.numbers());
    }
}

std::vector<double> as_doubles(const Numbers& numbers) {
    return {numbers.begin(), numbers.end()};
}

void check_fit(const std::string& name, const Layout& layout, const Value& value) {
    if (const auto misfit = find_misfit(layout, value)) {
        throw Error(fmt::format("parameter \"{}\": {}", name, *misfit));
    }
}

void check_ends(const Parameter& parameter) {
    const double min = parameter.min.value_or(-1e30);
    const double max = parameter.max.value_or(1e30);
    if (!(min < max && min >= -1e30 && max <= 1e30)) {
        throw Error(fmt::format("parameter \"{}\": its ends are {} and {}; give a finite min that "
                                "is less than its max",
                                parameter.name, min, max));
    }
}

} // namespace

Program::Program(const interop::Gpu& gpu, std::shared_ptr<const ProgramSpec> spec,
                 std::function<void()> changed)
    : gpu_(gpu), spec_(std::move(spec)), changed_(std::move(changed)), sources_(gpu, *spec_) {
    if (spec_->prologue.empty()) {
        own_.emplace();
    }
    in_layer(*spec_, [&] {
        state_.build =
            std::make_shared<Build>(gpu, *spec_, link(gpu, *spec_, sources_.load(), true));
        for (const Parameter& parameter : spec_->shader.parameters) {
            check_ends(parameter);
            check_fit(parameter.name, layout_of_parameter(parameter.name), parameter.value);
            settings_[parameter.name] = parameter.value;
        }
        install(state_.build, {});
    });
}

/// With the mutex.
const Layout& Program::layout_of_parameter(const std::string& name) const {
    const Interface& interface = state_.build->interface;
    if (const Knob* knob = interface.find_knob(name)) {
        return knob->places[0];
    }
    if (const auto former = known_.lower_bound({name, ""});
        former != known_.end() && former->first.first == name) {
        return former->second;
    }
    std::string all;
    for (const Knob& knob : interface.knobs) {
        all += all.size() > 400 ? "" : (all.empty() ? "" : ", ") + knob.name;
    }
    throw Error(fmt::format("it has no parameter \"{}\"; {}", name,
                            all.empty() ? "declare it in a uniform block" : "it has " + all));
}

/// With the mutex.
std::vector<std::byte> Program::memory_for(const Interface& interface,
                                           const Settings& extra) const {
    std::vector<std::byte> memory = interface.memory;
    for (const Knob& knob : interface.knobs) {
        const Settings& from = extra.contains(knob.name) ? extra : settings_;
        const auto found = from.find(knob.name);
        if (found != from.end() && !find_misfit(knob.places[0], found->second)) {
            write_knob(knob, memory, found->second);
        }
    }
    return memory;
}

void Program::install(const std::shared_ptr<Build>& build, const Settings& extra) {
    std::unique_lock lock(mutex_);
    const std::vector<std::byte> memory = memory_for(build->interface, extra);
    const std::optional<Constants> own = own_;
    const VkExtent2D picture = picture_;
    lock.unlock();
    auto specialised = own ? build->specialise(memory, *own) : nullptr;
    if (specialised) {
        Sizes(gpu_, spec_->shader, build->interface, picture, [](const AnyArray& array) {
            return std::pair(array.shape(), array.count());
        }).check_all(*specialised);
    }
    lock.lock();
    // Other parameters may have been set meanwhile. The old state is let go of without the lock.
    State next = {build, std::move(specialised), memory_for(build->interface, extra)};
    std::swap(state_, next);
    for (const auto& [name, setting] : extra) {
        settings_[name] = setting;
    }
    for (const Knob& knob : build->interface.knobs) {
        known_[{knob.name, to_string(knob.places[0])}] = knob.places[0];
    }
    lock.unlock();
}

Program::State Program::state(VkExtent2D picture, const Constants& own) {
    const std::scoped_lock lock(mutex_);
    picture_ = picture;
    if (own_ != own) {
        throw PipelineMissing{[this, own] {
            const std::scoped_lock one_at_a_time(building_);
            std::unique_lock changing(mutex_);
            own_ = own;
            const std::shared_ptr<Build> build = state_.build;
            changing.unlock();
            in_layer(*spec_, [&] { install(build, {}); });
        }};
    }
    return state_;
}

/// With the mutex. False, with nothing done, for a constant.
bool Program::try_to_assign(const std::string& name, const Value& value) {
    const Knob* knob = state_.build->interface.find_knob(name);
    if (knob != nullptr && knob->is_constant) {
        return false;
    }
    settings_[name] = value;
    if (knob != nullptr && !find_misfit(knob->places[0], value)) {
        write_knob(*knob, state_.memory, value);
    }
    return true;
}

void Program::set(const std::string& name, const Value& value) {
    const bool is_new = in_layer(*spec_, [&] {
        std::unique_lock lock(mutex_);
        const auto last = settings_.find(name);
        bool fits = false;
        for (auto former = known_.lower_bound({name, ""});
             former != known_.end() && former->first.first == name; ++former) {
            fits = fits || !find_misfit(former->second, value);
        }
        if (!fits) {
            check_fit(name, layout_of_parameter(name), value);
        }
        if (last != settings_.end() && last->second.numbers() == value.numbers() &&
            lie_alike(last->second.layout(), value.layout())) {
            return false;
        }
        if (!try_to_assign(name, value)) {
            lock.unlock();
            const std::scoped_lock one_at_a_time(building_);
            install(std::shared_ptr(state_.build), {{name, value}});
        }
        return true;
    });
    if (is_new) {
        changed_();
    }
}

bool Program::turn(const std::string& name, const std::vector<double>& numbers) {
    std::unique_lock lock(mutex_);
    const Value setting = numbers;
    const Knob* knob = state_.build->interface.find_knob(name);
    if (knob == nullptr || find_misfit(knob->places[0], setting)) {
        return false;
    }
    if (!try_to_assign(name, setting)) {
        turned_[name] = setting;
        return true;
    }
    lock.unlock();
    changed_();
    return false;
}

std::vector<double> Program::get(const std::string& name) const {
    return in_layer(*spec_, [&] {
        const std::scoped_lock lock(mutex_);
        const Layout& layout = layout_of_parameter(name);
        if (state_.build->interface.find_knob(name) != nullptr) {
            return as_doubles(read_numbers(layout, state_.memory.data()));
        }
        const auto last = settings_.find(name);
        return last != settings_.end() ? as_doubles(last->second.numbers())
                                       : std::vector<double>(count_numbers(layout));
    });
}

std::vector<Program::Widget> Program::widgets() const {
    const std::scoped_lock lock(mutex_);
    std::vector<Widget> widgets;
    for (const Knob& knob : state_.build->interface.knobs) {
        const Layout& layout = knob.places[0];
        const auto turned = turned_.find(knob.name);
        const bool is_ahead = turned != turned_.end() && !find_misfit(layout, turned->second);
        widgets.push_back({knob.name, layout,
                           as_doubles(is_ahead ? turned->second.numbers()
                                               : read_numbers(layout, state_.memory.data()))});
        for (const Parameter& parameter : spec_->shader.parameters) {
            if (parameter.name == knob.name) {
                widgets.back().min = parameter.min;
                widgets.back().max = parameter.max;
            }
        }
    }
    return widgets;
}

Needs Program::needs() const {
    const std::scoped_lock lock(mutex_);
    return state_.build->interface.needs;
}

std::string Program::error() const {
    const std::scoped_lock lock(mutex_);
    return load_error_.empty() ? constant_error_ : load_error_;
}

std::uint64_t Program::reloads() const {
    const std::scoped_lock lock(mutex_);
    return reloads_;
}

void Program::attempt(std::string& error, const std::function<void()>& step) {
    std::string failure;
    try {
        step();
    } catch (const std::exception& thrown) {
        failure = spec_->error(thrown.what()).what();
    }
    std::unique_lock lock(mutex_);
    const bool is_news = std::exchange(error, failure) != failure;
    lock.unlock();
    if (is_news && !failure.empty()) {
        std::fprintf(stderr, "transom: keeping the last good shader. %s\n", failure.c_str());
    }
    changed_();
}

// A look at the files can come in the middle of a save, so only a failure that lasts counts.
Interface Program::link_saved() {
    for (int tries = 1;; ++tries) {
        try {
            return link(gpu_, *spec_, sources_.load(), false);
        } catch (const Error&) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            if (tries == 4 || !sources_.notice_changes(true)) {
                throw;
            }
        }
    }
}

void Program::refresh(bool thorough) {
    if (sources_.notice_changes(thorough)) {
        attempt(load_error_, [&] {
            const auto build = std::make_shared<Build>(gpu_, *spec_, link_saved());
            {
                const std::scoped_lock one_at_a_time(building_);
                install(build, {});
            }
            // First, so that whoever sees the count rise gets a picture from this build.
            changed_();
            const std::scoped_lock lock(mutex_);
            load_error_.clear();
            constant_error_.clear();
            ++reloads_;
        });
    }
    std::unique_lock lock(mutex_);
    if (const Settings turned = turned_; !turned.empty()) {
        lock.unlock();
        attempt(constant_error_, [&] {
            const std::scoped_lock one_at_a_time(building_);
            install(std::shared_ptr(state_.build), turned);
        });
        lock.lock();
        std::erase_if(turned_, [&](const auto& entry) {
            const auto done = turned.find(entry.first);
            return done != turned.end() && done->second.numbers() == entry.second.numbers();
        });
    }
}

} // namespace transom::present
