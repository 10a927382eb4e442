// Compiles GLSL to SPIR-V with glslang, and makes its errors name the file and quote the line.
#pragma once

#include "present/render/spirv_words.hpp"
#include "present/shader/spirv/translation_unit.hpp"

namespace transom::present {

/// The stage that an extension such as "frag" stands for.
std::optional<spv::ExecutionModel> stage_of_extension(std::string_view extension);

/// The stage's name in messages, such as "vertex".
const char* stage_name(spv::ExecutionModel stage) noexcept;

/// Compiles the unit's sources as one text, in the order in which they were added, and adds the
/// files that they include. Throws with the file and line of each of the first few errors.
Words compile_glsl(TranslationUnit& unit, spv::ExecutionModel stage, const GlslOptions& options);

} // namespace transom::present
