#include "present/spirv/deep_stack.hpp"

#include <transom/error.hpp>

#include <pthread.h>

#include <csignal>
#include <exception>

namespace transom::present {

void run_on_deep_stack(const std::function<void()>& task) {
    struct Job {
        const std::function<void()>& task;
        std::exception_ptr failure = nullptr;
    } job{task};
    const auto body = [](void* argument) -> void* {
        Job& own = *static_cast<Job*>(argument);
        try {
            own.task();
        } catch (...) {
            own.failure = std::current_exception();
        }
        return nullptr;
    };
    // The thread takes none of the process's signals.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread = {};
    bool started = false;
    // Only the pages that are touched cost anything, but address space can be rationed.
    for (std::size_t megabytes = 1024; !started && megabytes >= 16; megabytes /= 4) {
        pthread_attr_setstacksize(&attributes, megabytes << 20U);
        started = pthread_create(&thread, &attributes, body, &job) == 0;
    }
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (!started) {
        throw Error("no thread could be started to compile a shader; raise the limit on threads "
                    "or on address space");
    }
    pthread_join(thread, nullptr);
    if (job.failure) {
        std::rethrow_exception(job.failure);
    }
}

} // namespace transom::present
