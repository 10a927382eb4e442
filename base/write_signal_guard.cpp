#include "base/write_signal_guard.hpp"

#include <pthread.h>

#include <cerrno>
#include <initializer_list>

namespace transom::base {

WriteSignalGuard::WriteSignalGuard() noexcept {
    sigset_t pending;
    sigpending(&pending);
    sigemptyset(&to_discard_);
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
        // A signal can be pending only while it is blocked, so that one needs no blocking here.
        if (sigismember(&pending, signal) == 0) {
            sigaddset(&to_discard_, signal);
        }
    }
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, &to_discard_, &blocked);
    to_unblock_ = to_discard_;
    for (const int signal : {SIGPIPE, SIGXFSZ}) {
        if (sigismember(&blocked, signal) == 1) {
            sigdelset(&to_unblock_, signal);
        }
    }
}

// It does not restore the whole mask, as a program's GLFW callback may have changed that meanwhile.
WriteSignalGuard::~WriteSignalGuard() {
    const int before = errno;
    const timespec at_once = {};
    while (sigtimedwait(&to_discard_, nullptr, &at_once) > 0 || errno == EINTR) {
    }
    pthread_sigmask(SIG_UNBLOCK, &to_unblock_, nullptr);
    errno = before;
}

} // namespace transom::base
