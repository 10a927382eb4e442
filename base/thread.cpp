#include "base/thread.hpp"

#include "base/signals_blocked.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <pthread.h>

#include <atomic>
#include <cfenv>
#include <system_error>

namespace transom::base {

std::thread start_thread(const char* name, std::function<void()> body) {
    const SignalsBlocked blocked;
    try {
        return std::thread([name, body = std::move(body)] {
            // It inherits its starter's traps and rounding too.
            std::fesetenv(FE_DFL_ENV);
            pthread_setname_np(pthread_self(), name);
            body();
        });
    } catch (const std::system_error& error) {
        throw Error(fmt::format("cannot start a thread ({}); raise `ulimit -u`", error.what()));
    }
}

std::uint64_t thread_serial() noexcept {
    static std::atomic<std::uint64_t> last = 0;
    thread_local const std::uint64_t serial = ++last;
    return serial;
}

} // namespace transom::base
