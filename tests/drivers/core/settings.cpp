#include "drivers/core/core.hpp"
#include "drivers/engine/engine.hpp"

#include <condition_variable>
#include <cstdlib>
#include <mutex>

namespace rig {
namespace {

/// The environment supplies these two settings to programs that cannot call `rig::configure`.
std::shared_ptr<const Settings> first_settings() {
    auto settings = std::make_shared<Settings>();
    settings->events_complete_early = std::getenv("RIG_EVENTS_COMPLETE_EARLY") != nullptr;
    settings->time_sliced = std::getenv("RIG_TIME_SLICED") != nullptr;
    return settings;
}

struct Panel {
    std::mutex mutex;
    std::condition_variable changed;
    // Replaced, never modified, so that readers need no lock once they hold it.
    std::shared_ptr<const Settings> settings = first_settings();
    int blocked = 0;
};

Panel& panel() {
    return core::immortal<Panel>();
}

} // namespace

Uuid uuid(int card) {
    return {'t', 'r', 'a', 'n', 's', 'o', 'm', '-',
            'c', 'a', 'r', 'd', '-', 0,   0,   static_cast<std::uint8_t>(card)};
}

PciAddress pci(int card) {
    // The bus is above nine, so that code which parses it as decimal fails.
    return {.bus = 0x1a + static_cast<std::uint32_t>(card)};
}

Settings settings() {
    return *core::current();
}

void configure(const std::function<void(Settings&)>& change) {
    const std::lock_guard lock(panel().mutex);
    auto next = std::make_shared<Settings>(*panel().settings);
    change(*next);
    panel().settings = std::move(next);
    panel().changed.notify_all();
}

void reset() {
    configure([](Settings& settings) { settings = {}; });
    core::reset_faults();
    engine::reset();
    core::reset_counters();
}

int blocked_calls() {
    const std::lock_guard lock(panel().mutex);
    return panel().blocked;
}

std::shared_ptr<const Settings> core::current() {
    const std::lock_guard lock(panel().mutex);
    return panel().settings;
}

bool core::hold(const std::function<bool(const Settings&)>& held, Clock::time_point deadline) {
    std::unique_lock lock(panel().mutex);
    ++panel().blocked;
    const bool released =
        panel().changed.wait_until(lock, deadline, [&] { return !held(*panel().settings); });
    --panel().blocked;
    return released;
}

void core::delay(std::chrono::microseconds Settings::*setting) {
    const auto start = Clock::now();
    std::unique_lock lock(panel().mutex);
    const auto end = [&] { return start + (*panel().settings).*setting; };
    while (Clock::now() < end()) {
        panel().changed.wait_until(lock, end());
    }
}

bool core::count_down(int Settings::*setting) {
    bool counted = false;
    if ((*current()).*setting > 0) {
        configure([&](Settings& settings) {
            counted = settings.*setting > 0;
            settings.*setting -= counted ? 1 : 0;
        });
    }
    return counted;
}

} // namespace rig
