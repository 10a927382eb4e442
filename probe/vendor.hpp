// What the CUDA and HIP queues share.
#pragma once

#include "bench/probe/queue.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <dlfcn.h>

namespace probe {

/// A vendor's library. Its functions all return an error code, and take integers and pointers.
class Library {
public:
    /// One that the process has loaded already comes first, as it does for the bridge.
    Library(std::initializer_list<const char*> names) {
        for (const int mode : {RTLD_NOW | RTLD_NOLOAD, RTLD_NOW}) {
            for (const char* name : names) {
                handle_ = handle_ != nullptr ? handle_ : dlopen(name, mode);
            }
        }
        if (handle_ == nullptr) {
            throw transom::Error(fmt::format("{} cannot be loaded", *names.begin()));
        }
    }

    template <class... Arguments>
    int attempt(const char* name, Arguments... arguments) const noexcept {
        void* function = dlsym(handle_, name);
        return function == nullptr
                   ? -1
                   : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
    }

    template <class... Arguments>
    void operator()(const char* name, Arguments... arguments) const {
        if (const int result = attempt(name, arguments...); result != 0) {
            throw transom::Error(fmt::format("{} failed with error {}", name, result));
        }
    }

private:
    void* handle_ = nullptr;
};

std::unique_ptr<Queue> open_cuda_queue(int ordinal);
std::unique_ptr<Queue> open_hip_queue(int ordinal);

} // namespace probe
