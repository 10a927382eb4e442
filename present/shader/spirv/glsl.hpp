// GLSL to SPIR-V, by glslang.
#pragma once

#include "present/spirv/includes.hpp"
#include "present/spirv/words.hpp"

namespace transom::present {

/// The stage that an extension such as "frag" stands for.
std::optional<spv::ExecutionModel> stage_of_extension(std::string_view extension);

/// "vertex", "fragment"...
const char* stage_name(spv::ExecutionModel stage) noexcept;

/// Compiles the texts that have been added so far, one after the other. Errors give file and line.
Words compile_glsl(Texts& texts, spv::ExecutionModel stage, const GlslOptions& options);

} // namespace transom::present
