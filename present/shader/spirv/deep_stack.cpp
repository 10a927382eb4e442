#include "present/shader/spirv/deep_stack.hpp"

#include "base/float_guard.hpp"
#include "base/signals_blocked.hpp"

#include <transom/error.hpp>

#include <pthread.h>

#include <exception>

namespace transom::present {

void run_on_deep_stack(const std::function<void()>& task) {
    struct Job {
        const std::function<void()>& task;
        std::exception_ptr failure = nullptr;
    } job{task};
    const auto body = [](void* argument) -> void* {
        Job& own = *static_cast<Job*>(argument);
        const base::FloatGuard guard;
        try {
            own.task();
        } catch (...) {
            own.failure = std::current_exception();
        }
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread = {};
    bool started = false;
    // A stack costs only the pages that are touched, so start with 1 GiB. Under `ulimit -v` that
    // much address space may be refused, and a smaller stack is then tried.
    for (std::size_t megabytes = 1024; !started && megabytes >= 16; megabytes /= 4) {
        pthread_attr_setstacksize(&attributes, megabytes << 20U);
        const base::SignalsBlocked blocked;
        started = pthread_create(&thread, &attributes, body, &job) == 0;
    }
    pthread_attr_destroy(&attributes);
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
