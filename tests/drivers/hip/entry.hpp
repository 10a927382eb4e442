// What the files of the stand-in HIP runtime share. They are built twice: RIG_HIP_MAJOR says which
// version to behave as, whatever the version of the headers.
#pragma once

#include "drivers/engine/engine.hpp"

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#if RIG_HIP_MAJOR >= 6 && HIP_VERSION_MAJOR < 6
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" hipError_t hipStreamGetDevice(hipStream_t stream, hipDevice_t* device);
#endif
#pragma GCC visibility pop

namespace rig::hip {

inline constexpr engine::Api api = RIG_HIP_MAJOR >= 6 ? engine::Api::hip6 : engine::Api::hip5;

inline hipError_t& last_error() {
    thread_local hipError_t error = hipSuccess;
    return error;
}

/// An error stays until the program takes it, so one that a library ignores reaches its caller.
inline hipError_t entry(const char* name, engine::Role role,
                        const std::function<void(engine::Call&)>& body) {
    const auto result = static_cast<hipError_t>(engine::run(api, name, role, body));
    if (result != hipSuccess && result != hipErrorNotReady) {
        last_error() = result;
    }
    return result;
}

} // namespace rig::hip
