#include "base/log.hpp"

#include <cstdio>
#include <mutex>

namespace transom {
namespace {

struct Log {
    std::recursive_mutex mutex;
    LogCallback callback;
};

// Never destroyed, as a viewer's threads can outlive `main`.
Log& log_state() {
    static auto* const instance = new Log;
    return *instance;
}

} // namespace

void set_log_callback(LogCallback callback) {
    const std::scoped_lock lock(log_state().mutex);
    log_state().callback.swap(callback);
}

void base::log(LogLevel level, const std::string& message) noexcept {
    const std::scoped_lock lock(log_state().mutex);
    if (!log_state().callback) {
        std::fprintf(stderr, "transom: %s\n", message.c_str());
        return;
    }
    try {
        log_state().callback(level, message);
    } catch (...) { // NOLINT(bugprone-empty-catch): a failure of the log cannot be logged
    }
}

} // namespace transom
