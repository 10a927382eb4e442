#pragma once

#include "present/render/spirv_words.hpp"

namespace transom::present {

/// What matters here about the language that a module was compiled from.
struct SourceLanguage {
    /// HLSL and Slang call a row what SPIR-V calls a column.
    bool transposes_matrices = false;
};

/// Throws, with the reason, unless the module is valid for Vulkan 1.3 and passes `check_limits`.
/// If OpSource names a language that the validator may not know, that operand is rewritten, which
/// does not change what the module does.
SourceLanguage validate(Words& words, bool scalar_layout = true);

/// One instruction on each line, with ids shown by their names in the module.
std::string disassemble(const Words& words);

std::string capability_name(spv::Capability capability);

} // namespace transom::present
