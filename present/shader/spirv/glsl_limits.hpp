#pragma once

#include "present/shader/spirv/glsl_tokens.hpp"

namespace transom::present {

/// Throws, naming the limit, if preprocessed GLSL has types or values so large that glslang would
/// run out of time or memory. glslang walks a struct's whole tree of members at each use, and
/// expands every element of an array that is constant or compared. This check only estimates;
/// `check_limits` measures the SPIR-V afterwards.
void check_glsl_limits(const Tokens& tokens);

} // namespace transom::present
