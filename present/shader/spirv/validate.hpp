#pragma once

#include "present/spirv/words.hpp"

namespace transom::present {

struct Origin {
    /// HLSL and Slang call a row what SPIR-V calls a column.
    bool transposes_matrices = false;
};

/// Throws, with the reason, unless the module is valid for Vulkan 1.3. The name of a source
/// language that the validator has not heard of is replaced, which changes nothing else.
Origin validate(Words& words, bool scalar_layout = true);

/// One instruction to a line, with the module's own names.
std::string disassemble(const Words& words);

std::string capability_name(spv::Capability capability);

} // namespace transom::present
