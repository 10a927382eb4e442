// Writing to a pipe that nobody reads, whatever the program has done about SIGPIPE.
#include "base/file_descriptor.hpp"
#include "base/write_signal_guard.hpp"

#include <gtest/gtest.h>

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

namespace support {
namespace {

void write_to_broken_pipe() {
    auto ends = transom::base::FileDescriptor::make_pair(pipe);
    ends[0].reset();
    {
        const transom::base::WriteSignalGuard guard;
        EXPECT_EQ(write(ends[1].get(), "x", 1), -1);
    }
    EXPECT_EQ(errno, EPIPE);
}

bool is_sigpipe_blocked() {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    return sigismember(&blocked, SIGPIPE) == 1;
}

bool is_sigpipe_pending() {
    sigset_t pending;
    sigpending(&pending);
    return sigismember(&pending, SIGPIPE) == 1;
}

// A thread's mask and its pending signals end with it.
TEST(WriteSignals, OursAreDiscardedAndTheProgramsAreKept) {
    std::thread([] {
        sigset_t sigpipe;
        sigemptyset(&sigpipe);
        sigaddset(&sigpipe, SIGPIPE);
        pthread_sigmask(SIG_UNBLOCK, &sigpipe, nullptr);
        write_to_broken_pipe();
        EXPECT_FALSE(is_sigpipe_blocked());

        pthread_sigmask(SIG_BLOCK, &sigpipe, nullptr);
        write_to_broken_pipe();
        EXPECT_TRUE(is_sigpipe_blocked());
        EXPECT_FALSE(is_sigpipe_pending());

        pthread_kill(pthread_self(), SIGPIPE);
        write_to_broken_pipe();
        EXPECT_TRUE(is_sigpipe_pending());
    }).join();
}

} // namespace
} // namespace support
