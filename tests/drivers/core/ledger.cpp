// Tracks live objects and broken rules, and fails the process at exit if any are left.
#include "drivers/core/core.hpp"
#include "drivers/core/exports.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <set>
#include <utility>

namespace rig {
namespace {

struct Ledger {
    std::mutex mutex;
    std::map<std::string, std::multiset<const void*>, std::less<>> objects;
    std::vector<std::string> breaches;
    pid_t process = getpid();
};

Ledger& ledger() {
    return core::immortal<Ledger>();
}

[[gnu::constructor]] void open_ledger() {
    ledger();
}

// Runs after the program's own static destructors, which may still release objects.
[[gnu::destructor]] void close_ledger() {
    if (getpid() != ledger().process) {
        return; // A forked child does not own what it inherited.
    }
    const auto leaks = take_leaks();
    const auto breaches = take_breaches();
    if (leaks.empty() && breaches.empty()) {
        return;
    }
    for (const auto& line : leaks) {
        fmt::print(stderr, "rig: at exit: {}\n", line);
    }
    for (const auto& line : breaches) {
        fmt::print(stderr, "rig: at exit: {}\n", line);
    }
    static_cast<void>(std::fflush(nullptr));
    _exit(failure_status);
}

} // namespace

std::map<std::string, std::size_t> live_objects() {
    std::map<std::string, std::size_t> counts;
    if (const std::size_t open = core::open_exported_fds(); open > 0) {
        counts["exported fd"] = open;
    }
    const std::lock_guard lock(ledger().mutex);
    for (const auto& [kind, handles] : ledger().objects) {
        if (!handles.empty()) {
            counts[kind] = handles.size();
        }
    }
    return counts;
}

std::vector<std::string> take_breaches() {
    const std::lock_guard lock(ledger().mutex);
    return std::exchange(ledger().breaches, {});
}

std::vector<std::string> take_leaks() {
    std::vector<std::string> lines;
    for (const auto& [kind, count] : live_objects()) {
        lines.push_back(fmt::format("{}: {} leaked", kind, count));
    }
    core::forget_exported_fds();
    const std::lock_guard lock(ledger().mutex);
    ledger().objects.clear();
    return lines;
}

void core::track(std::string_view kind, const void* handle) {
    const std::lock_guard lock(ledger().mutex);
    ledger().objects[std::string(kind)].insert(handle);
}

void core::untrack(std::string_view kind, const void* handle) {
    const std::lock_guard lock(ledger().mutex);
    auto& handles = ledger().objects[std::string(kind)];
    if (const auto found = handles.find(handle); found != handles.end()) {
        handles.erase(found);
    }
}

void core::breach(std::string_view entry_point, std::string_view what) {
    const std::lock_guard lock(ledger().mutex);
    ledger().breaches.push_back(fmt::format("{}: {}", entry_point, what));
    fmt::print(stderr, "rig: breach: {}\n", ledger().breaches.back());
}

void core::fill_with_garbage(void* data, std::size_t bytes) {
    constexpr int garbage = 0xcd;
    const std::size_t end = std::min(bytes, std::size_t{4} << 20U);
    std::memset(data, garbage, end);
    if (bytes > end) {
        std::memset(static_cast<char*>(data) + bytes - end, garbage, end);
    }
}

} // namespace rig
