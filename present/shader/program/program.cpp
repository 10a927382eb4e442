#include "present/shader/program/program.hpp"

#include "base/float_guard.hpp"
#include "base/log.hpp"
#include "present/shader/program/draw_sizes.hpp"
#include "present/shader/spirv/layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace transom::present {
namespace {

void write_parameter(const ShaderParameter& parameter, std::vector<std::byte>& memory,
                     const Value& value) {
    for (const Layout& copy : parameter.copies) {
        write_numbers(copy, memory.data(), value.numbers());
    }
}

std::vector<double> as_doubles(const std::vector<long double>& numbers) {
    return {numbers.begin(), numbers.end()};
}

void check_fit(const std::string& name, const Layout& layout, const Value& value) {
    if (const auto mismatch = find_value_mismatch(layout, value)) {
        throw Error(fmt::format("parameter \"{}\": {}", name, *mismatch));
    }
}

bool is_same(const Value& one, const Value& other) {
    // NaN equals NaN here, so that setting one again does not count as a change.
    const auto equal = [](long double a, long double b) {
        return a == b || (std::isnan(a) && std::isnan(b));
    };
    return std::ranges::equal(one.numbers(), other.numbers(), equal) &&
           same_layout(one.layout(), other.layout());
}

void check_range(const Parameter& parameter) {
    const double min = parameter.min.value_or(-1e30);
    const double max = parameter.max.value_or(1e30);
    if (!(min < max && min >= -1e30 && max <= 1e30)) {
        throw Error(fmt::format("parameter \"{}\": its ends are {} and {}; give a finite min that "
                                "is less than its max",
                                parameter.name, min, max));
    }
}

} // namespace

Program::Program(const interop::VulkanDevice* gpu, std::shared_ptr<const ProgramSpec> spec,
                 std::function<void()> changed, const Program* earlier)
    : gpu_(gpu), spec_(std::move(spec)), changed_(std::move(changed)), module_cache_(gpu, *spec_) {
    const base::FloatGuard guard;
    if (spec_->prologue.empty()) {
        builtin_constants_.emplace();
    }
    in_layer(*spec_, [&] {
        if (earlier != nullptr && spec_->builds_like(*earlier->spec_)) {
            take_build_of(*earlier);
        }
        if (!state_.build) {
            state_.build = std::make_shared<ProgramBuild>(
                gpu, spec_, link(gpu, *spec_, module_cache_.load(), true));
        }
        for (const Parameter& parameter : spec_->shader.parameters) {
            check_range(parameter);
            check_fit(parameter.name, layout_of_parameter(parameter.name), parameter.value);
            settings_[parameter.name] = parameter.value;
        }
        install(state_.build, {});
    });
}

Program::Program(std::shared_ptr<const Program> original, std::function<void()> changed)
    : gpu_(original->gpu_), spec_(original->spec_), changed_(std::move(changed)),
      module_cache_(gpu_, *spec_), original_(std::move(original)),
      synced_change_count_(original_->change_count_) {
    const std::scoped_lock lock(original_->mutex_);
    state_ = original_->state_;
    builtin_constants_ = original_->builtin_constants_;
    settings_ = synced_settings_ = original_->settings_;
    known_layouts_ = original_->known_layouts_;
    load_error_ = original_->load_error_;
    reloads_ = original_->reloads_;
}

void Program::take_build_of(const Program& earlier) {
    const std::scoped_lock reload_lock(earlier.reload_mutex_);
    module_cache_.copy(earlier.module_cache_);
    const bool has_changed = module_cache_.drop_changed(false);
    const std::scoped_lock lock(earlier.mutex_);
    if (!has_changed && earlier.load_error_.empty()) {
        state_.build = earlier.state_.build;
        builtin_constants_ = earlier.builtin_constants_;
    }
}

void Program::notify_changed() {
    ++change_count_;
    changed_();
}

const Layout& Program::layout_of_parameter(const std::string& name) const {
    const Interface& interface = state_.build->interface;
    if (const ShaderParameter* parameter = interface.find_parameter(name)) {
        return parameter->copies[0];
    }
    if (const auto former = known_layouts_.lower_bound({name, ""});
        former != known_layouts_.end() && former->first.first == name) {
        return former->second;
    }
    std::string all;
    for (const ShaderParameter& parameter : interface.parameters) {
        all += all.size() > 400 ? "" : (all.empty() ? "" : ", ") + parameter.name;
    }
    throw Error(fmt::format("it has no parameter \"{}\"; {}", name,
                            all.empty() ? "declare it in a uniform block" : "it has " + all));
}

std::vector<std::byte> Program::memory_for(const Interface& interface,
                                           const Settings& extra) const {
    std::vector<std::byte> memory = interface.memory;
    for (const ShaderParameter& parameter : interface.parameters) {
        const Settings& from = extra.contains(parameter.name) ? extra : settings_;
        const auto found = from.find(parameter.name);
        if (found != from.end() && !find_value_mismatch(parameter.copies[0], found->second)) {
            write_parameter(parameter, memory, found->second);
        }
    }
    return memory;
}

void Program::install(const std::shared_ptr<ProgramBuild>& build, const Settings& extra,
                      const std::optional<Constants>& new_builtin) {
    std::unique_lock lock(mutex_);
    const std::vector<std::byte> memory = memory_for(build->interface, extra);
    const std::optional<Constants> builtin = new_builtin ? new_builtin : builtin_constants_;
    const VkExtent2D picture = picture_;
    lock.unlock();
    auto specialised = builtin ? build->specialise(memory, *builtin) : nullptr;
    if (specialised) {
        DrawSizes(gpu_, spec_->shader, build->interface, picture, [](const AnyArray& array) {
            return std::pair(array.shape(), array.count());
        }).check_all(*specialised);
    }
    lock.lock();
    // Other parameters may have been set while the pipelines were built, so make the memory again.
    // `next` takes the old state, and is destroyed after the lock is released.
    State next = {build, std::move(specialised), memory_for(build->interface, extra)};
    std::swap(state_, next);
    builtin_constants_ = builtin;
    for (const auto& [name, setting] : extra) {
        settings_[name] = setting;
    }
    for (const ShaderParameter& parameter : build->interface.parameters) {
        known_layouts_[{parameter.name, to_string(parameter.copies[0])}] = parameter.copies[0];
    }
    lock.unlock();
}

Program::State Program::state(VkExtent2D picture, const Constants& builtin) {
    const std::scoped_lock lock(mutex_);
    picture_ = picture;
    if (builtin_constants_ != builtin) {
        throw PipelineMissing{[this, builtin] {
            const std::scoped_lock build_lock(build_mutex_);
            in_layer(*spec_, [&] { install(std::shared_ptr(state_.build), {}, builtin); });
        }};
    }
    return state_;
}

bool Program::try_to_assign(const std::string& name, const Value& value) {
    const ShaderParameter* parameter = state_.build->interface.find_parameter(name);
    if (parameter != nullptr && parameter->is_constant) {
        return false;
    }
    settings_[name] = value;
    if (parameter != nullptr && !find_value_mismatch(parameter->copies[0], value)) {
        write_parameter(*parameter, state_.memory, value);
    }
    return true;
}

void Program::set(const std::string& name, const Value& value) {
    const base::FloatGuard guard;
    const bool is_new = in_layer(*spec_, [&] {
        std::unique_lock lock(mutex_);
        const auto last = settings_.find(name);
        bool fits = false;
        for (auto former = known_layouts_.lower_bound({name, ""});
             former != known_layouts_.end() && former->first.first == name; ++former) {
            fits = fits || !find_value_mismatch(former->second, value);
        }
        if (!fits) {
            check_fit(name, layout_of_parameter(name), value);
        }
        choices_.erase(name);
        if (last != settings_.end() && is_same(last->second, value)) {
            return false;
        }
        if (!try_to_assign(name, value)) {
            lock.unlock();
            const std::scoped_lock build_lock(build_mutex_);
            install(std::shared_ptr(state_.build), {{name, value}});
        }
        return true;
    });
    if (is_new) {
        notify_changed();
    }
}

bool Program::set_from_ui(const std::string& name, const std::vector<double>& numbers) {
    std::unique_lock lock(mutex_);
    const Value setting = numbers;
    const ShaderParameter* parameter = state_.build->interface.find_parameter(name);
    if (parameter == nullptr || find_value_mismatch(parameter->copies[0], setting)) {
        return false;
    }
    choices_[name] = numbers;
    if (!try_to_assign(name, setting)) {
        pending_constants_[name] = setting;
        return true;
    }
    lock.unlock();
    notify_changed();
    return false;
}

Program::Choices Program::choices() const {
    const std::scoped_lock lock(mutex_);
    return choices_;
}

std::vector<double> Program::get(const std::string& name) const {
    const base::FloatGuard guard;
    return in_layer(*spec_, [&] {
        const std::scoped_lock lock(mutex_);
        const Layout& layout = layout_of_parameter(name);
        if (state_.build->interface.find_parameter(name) != nullptr) {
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
    for (const ShaderParameter& parameter : state_.build->interface.parameters) {
        const Layout& layout = parameter.copies[0];
        const auto pending = pending_constants_.find(parameter.name);
        const bool is_pending =
            pending != pending_constants_.end() && !find_value_mismatch(layout, pending->second);
        widgets.push_back({parameter.name, layout,
                           as_doubles(is_pending ? pending->second.numbers()
                                                 : read_numbers(layout, state_.memory.data()))});
        for (const Parameter& option : spec_->shader.parameters) {
            if (option.name == parameter.name) {
                widgets.back().min = option.min;
                widgets.back().max = option.max;
            }
        }
    }
    return widgets;
}

ViewUsage Program::view_usage() const {
    const std::scoped_lock lock(mutex_);
    return state_.build->interface.view_usage;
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
        base::log(LogLevel::warning, "keeping the last good shader. " + failure);
    }
    notify_changed();
}

// An editor may be halfway through saving. So after a failure, wait a moment, and try again if the
// files have changed meanwhile.
Interface Program::load_and_link() {
    for (int tries = 1;; ++tries) {
        try {
            return link(gpu_, *spec_, module_cache_.load(), false);
        } catch (const Error&) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            if (tries == 4 || !module_cache_.drop_changed(true)) {
                throw;
            }
        }
    }
}

void Program::refresh(bool thorough) {
    if (const std::scoped_lock reload_lock(reload_mutex_); module_cache_.drop_changed(thorough)) {
        attempt(load_error_, [&] {
            const auto build = std::make_shared<ProgramBuild>(gpu_, spec_, load_and_link());
            {
                const std::scoped_lock build_lock(build_mutex_);
                install(build, {});
            }
            // Notify before counting the reload, so that a thread which sees the new count and then
            // asks for a picture gets one from this build.
            notify_changed();
            const std::scoped_lock lock(mutex_);
            load_error_.clear();
            constant_error_.clear();
            ++reloads_;
        });
    }
    build_pending_constants();
}

void Program::sync_with_original() {
    if (const std::uint64_t count = original_->change_count_; count != synced_change_count_) {
        synced_change_count_ = count;
        copy_changes();
    }
    build_pending_constants();
}

void Program::copy_changes() {
    std::unique_lock original_lock(original_->mutex_);
    const std::shared_ptr<ProgramBuild> build = original_->state_.build;
    Settings settings = original_->settings_;
    std::string load_error = original_->load_error_;
    const std::uint64_t reloads = original_->reloads_;
    original_lock.unlock();

    std::unique_lock lock(mutex_);
    load_error_ = std::move(load_error);
    reloads_ = reloads;
    const bool is_reloaded = build != state_.build;
    Settings to_install;
    for (const auto& [name, value] : settings) {
        const auto before = synced_settings_.find(name);
        if ((before == synced_settings_.end() || !is_same(before->second, value)) &&
            (is_reloaded || !try_to_assign(name, value))) {
            to_install[name] = value;
        }
    }
    lock.unlock();
    synced_settings_ = std::move(settings);
    if (!is_reloaded && to_install.empty()) {
        notify_changed();
        return;
    }
    attempt(constant_error_, [&] {
        const std::scoped_lock build_lock(build_mutex_);
        try {
            install(build, to_install);
        } catch (const Error&) {
            // Values from the mirror's widgets may not work with the new build or constants. The
            // original's values are known to, so use those alone.
            lock.lock();
            settings_ = synced_settings_;
            lock.unlock();
            install(build, {});
        }
    });
}

void Program::build_pending_constants() {
    std::unique_lock lock(mutex_);
    if (const Settings pending = pending_constants_; !pending.empty()) {
        lock.unlock();
        attempt(constant_error_, [&] {
            const std::scoped_lock build_lock(build_mutex_);
            install(std::shared_ptr(state_.build), pending);
        });
        lock.lock();
        std::erase_if(pending_constants_, [&](const auto& entry) {
            const auto done = pending.find(entry.first);
            return done != pending.end() && is_same(done->second, entry.second);
        });
    }
}

} // namespace transom::present
