// A workaround for lavapipe's uniform inlining. Lavapipe looks for branches and stores that depend
// only on uniforms. If it finds any, it recompiles the shader with the uniforms' values built in,
// in Mesa 22 at every draw, and never frees the result.
//
// It does not do so for values that also depend on the invocation. So each load of a uniform `u` is
// rewritten as `condition ? u : 0`, where the condition tests a built-in input and is always true.
#pragma once

#include "present/shader/spirv/reflect.hpp"

namespace transom::present {

/// An equivalent valid module, in which lavapipe cannot tell that values loaded from these uniform
/// or push-constant blocks are uniform. If the rewrite fails, returns the module unchanged.
Words with_opaque_uniforms(const Words& words, const ShaderEntryPoint& entry,
                           const std::vector<std::uint32_t>& blocks);

} // namespace transom::present
