#include "interop/thread.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <system_error>

namespace transom::interop {

std::thread start_thread(const char* name, std::function<void()> body) {
    // A thread inherits its mask. Faults stay unblocked, so that crash handlers still run.
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGPROF}) {
        sigdelset(&blocked, fault);
    }
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    try {
        std::thread thread([name, body = std::move(body)] {
            pthread_setname_np(pthread_self(), name);
            body();
        });
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
        return thread;
    } catch (const std::system_error& error) {
        pthread_sigmask(SIG_SETMASK, &before, nullptr);
        throw Error(fmt::format("cannot start a thread ({}); raise `ulimit -u`", error.what()));
    }
}

std::uint64_t thread_serial() noexcept {
    static std::atomic<std::uint64_t> last = 0;
    thread_local const std::uint64_t serial = ++last;
    return serial;
}

} // namespace transom::interop
