// The side of control.hpp that the stand-ins and the layer use.
#pragma once

#include "drivers/control.hpp"

#pragma GCC visibility push(default)
namespace rig::core {

/// State that is never destroyed, since drivers are still called while the process exits.
template <class T>
T& immortal() {
    static T* const instance = new T;
    return *instance;
}

using Clock = std::chrono::steady_clock;

std::shared_ptr<const Settings> current();

/// Holds the caller while `held` is true of the settings. False if the deadline came first.
bool hold(const std::function<bool(const Settings&)>& held, Clock::time_point deadline);

/// Sleeps for the duration that the setting has, following changes to it.
void delay(std::chrono::microseconds Settings::*setting);

/// Decrements a setting unless it is zero, and says whether it did.
bool count_down(int Settings::*setting);

enum class Makes : std::uint8_t { nothing, object, allocation };

/// Counts a call. Returns the code that it must fail with, or zero.
int enter(std::string_view entry_point, Makes makes = Makes::nothing, int usual_code = 0);
bool loses_device(Moment moment);
/// Does not return if RIG_ACCIDENTS asks this entry point to hang or crash.
void have_accident(std::string_view entry_point);

void count(std::uint64_t Counters::*counter, std::uint64_t amount = 1);
void opened_device(int index);
void note_label(const char* text);

void track(std::string_view kind, const void* handle);
void untrack(std::string_view kind, const void* handle);
void breach(std::string_view entry_point, std::string_view what);

/// Makes fresh memory non-zero. Only the ends of a large block, so that it stays cheap.
void fill_with_garbage(void* data, std::size_t bytes);

void reset_faults();
void reset_counters();

} // namespace rig::core
#pragma GCC visibility pop
