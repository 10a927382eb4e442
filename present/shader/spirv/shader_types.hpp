// A module's types as layouts.
#pragma once

#include "present/spirv/validate.hpp"

#include <transom/layout.hpp>

#include <spirv_cross/spirv_cross.hpp>

namespace transom::present {

class ParsedModule : public spirv_cross::Compiler {
public:
    using Compiler::Compiler;
    using Compiler::evaluate_constant_u32;
};

class ShaderTypes {
public:
    ShaderTypes(const ParsedModule& module, Origin origin) : module_(module), origin_(origin) {}

    /// A pointer is a u64 and a bool a u32, each with that `type_name`. Throws if the module's
    /// types have more members in all than anyone could list.
    Layout describe(const spirv_cross::SPIRType& type) { return describe(type, {}); }

private:
    /// A member's decorations, which reach through arrays to a matrix.
    struct MatrixForm {
        std::size_t stride;
        bool row_major;
    };

    Layout describe(std::uint32_t id, MatrixForm form);
    Layout describe(const spirv_cross::SPIRType& type, MatrixForm form);
    Layout describe_struct(const spirv_cross::SPIRType& type);

    const ParsedModule& module_;
    Origin origin_;
    std::size_t described_ = 0;
};

} // namespace transom::present
