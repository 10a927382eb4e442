// What the files of the stand-in libcuda share. cuda.h renames the functions that they define to
// their versioned symbols, and `__func__` follows it.
#pragma once

#include "drivers/engine/engine.hpp"

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

namespace rig::cuda {

inline CUresult entry(const char* name, engine::Role role,
                      const std::function<void(engine::Call&)>& body) {
    return static_cast<CUresult>(engine::run(engine::Api::cuda, name, role, body));
}

inline void* pointer(CUdeviceptr address) {
    return reinterpret_cast<void*>(address);
}

} // namespace rig::cuda
