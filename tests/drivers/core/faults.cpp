// Counts calls, and fails those that a test has asked to fail.
#include "drivers/core/core.hpp"

#include <atomic>
#include <mutex>

namespace rig {

struct Fault::State {
    /// An entry point, or one of the groups below.
    std::string target;
    int remaining = 1;
    int code = 0;
    bool repeats = false;
    std::atomic<bool> armed = true;
    std::atomic<bool> fired = false;
};

namespace {

constexpr std::string_view any_allocation = "(allocation)";
constexpr std::string_view any_creation = "(creation)";

std::string_view group(Moment moment) {
    constexpr std::array names{"(submit)", "(wait)", "(acquire)", "(present)"};
    return names.at(static_cast<std::size_t>(moment));
}

struct Store {
    std::mutex mutex;
    std::vector<std::shared_ptr<Fault::State>> faults;
    std::map<std::string, std::uint64_t, std::less<>> calls;
    std::set<std::string> labels;
    Counters counters;
    std::vector<int> opened;
};

Store& store() {
    return core::immortal<Store>();
}

Fault arm(std::string_view target, int nth, int code = 0, bool repeats = false) {
    auto state = std::make_shared<Fault::State>();
    state->target = target;
    state->remaining = nth;
    state->code = code;
    state->repeats = repeats;
    const std::lock_guard lock(store().mutex);
    std::erase_if(store().faults, [](const auto& fault) { return !fault->armed; });
    store().faults.push_back(state);
    return Fault(state);
}

/// Advances every fault aimed at `target`; gives the code of one that fires, or zero.
int advance(std::string_view target, int usual_code) {
    int code = 0;
    for (const auto& fault : store().faults) {
        if (fault->armed && fault->target == target &&
            (fault->repeats || --fault->remaining == 0)) {
            fault->fired = true;
            fault->armed = fault->repeats;
            code = fault->code != 0 ? fault->code : usual_code;
        }
    }
    return code;
}

} // namespace

Fault::Fault(std::shared_ptr<State> state) : state_(std::move(state)) {}

bool Fault::fired() const {
    return state_->fired;
}

void Fault::disarm() const {
    const std::lock_guard lock(store().mutex);
    state_->armed = false;
}

Fault fail_call(std::string_view entry_point, int nth, int code) {
    return arm(entry_point, nth, code);
}

Fault fail_every_call(std::string_view entry_point, int code) {
    return arm(entry_point, 1, code, true);
}

Fault fail_allocation(int nth) {
    return arm(any_allocation, nth);
}

Fault fail_creation(int nth) {
    return arm(any_creation, nth);
}

Fault lose_device(Moment moment, int nth) {
    return arm(group(moment), nth);
}

Counters counters() {
    const std::lock_guard lock(store().mutex);
    return store().counters;
}

std::uint64_t calls(std::string_view entry_point) {
    const std::lock_guard lock(store().mutex);
    const auto found = store().calls.find(entry_point);
    return found == store().calls.end() ? 0 : found->second;
}

std::vector<int> opened_vulkan_devices() {
    const std::lock_guard lock(store().mutex);
    return store().opened;
}

int core::enter(std::string_view entry_point, Makes makes, int usual_code) {
    have_accident(entry_point);
    const std::lock_guard lock(store().mutex);
    auto found = store().calls.find(entry_point);
    if (found == store().calls.end()) {
        found = store().calls.emplace(entry_point, 0).first;
    }
    ++found->second;

    int code = advance(entry_point, usual_code);
    const auto also = [&](std::string_view target, std::uint64_t& counter) {
        ++counter;
        const int other = advance(target, usual_code);
        code = code != 0 ? code : other;
    };
    if (makes == Makes::allocation) {
        also(any_allocation, store().counters.allocations);
    }
    if (makes != Makes::nothing) {
        also(any_creation, store().counters.creations);
    }
    return code;
}

bool core::loses_device(Moment moment) {
    const std::lock_guard lock(store().mutex);
    return advance(group(moment), 1) != 0;
}

void core::count(std::uint64_t Counters::*counter, std::uint64_t amount) {
    const std::lock_guard lock(store().mutex);
    store().counters.*counter += amount;
}

void core::opened_device(int index) {
    const std::lock_guard lock(store().mutex);
    store().opened.push_back(index);
}

std::set<std::string> debug_labels() {
    const std::lock_guard lock(store().mutex);
    return store().labels;
}

void core::note_label(const char* text) {
    const std::lock_guard lock(store().mutex);
    store().labels.insert(text);
}

void core::reset_faults() {
    const std::lock_guard lock(store().mutex);
    store().faults.clear();
}

void core::reset_counters() {
    const std::lock_guard lock(store().mutex);
    store().calls.clear();
    store().counters = {};
    store().opened.clear();
    store().labels.clear();
}

} // namespace rig
