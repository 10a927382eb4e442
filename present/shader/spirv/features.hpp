#pragma once

#include "interop/gpu.hpp"
#include "present/spirv/module.hpp"

namespace transom::present {

/// Throws, naming the capability, extension or limit, unless the device can run the module.
void check_features(const interop::Gpu& gpu, Module& module);

} // namespace transom::present
