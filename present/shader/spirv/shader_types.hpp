// Converts SPIRV-Cross's types into Layouts, so that they can be compared with C++'s.
#pragma once

#include "present/shader/spirv/validate.hpp"

#include <transom/layout.hpp>

#include <spirv_cross/spirv_cross.hpp>

namespace transom::present {

/// SPIRV-Cross's parser, with one protected method made public.
class ParsedModule : public spirv_cross::Compiler {
public:
    using Compiler::Compiler;
    using Compiler::evaluate_constant_u32;
};

class ShaderTypes {
public:
    ShaderTypes(const ParsedModule& module, SourceLanguage language)
        : module_(module), language_(language) {}

    /// A pointer becomes a u64 with the `type_name` "pointer", and a bool a u32 with "bool". Throws
    /// once all calls together have described too many members.
    Layout describe(const spirv_cross::SPIRType& type) { return describe(type, {}); }

private:
    /// SPIR-V puts these decorations on a struct's member, even if that is an array of matrices, so
    /// they are passed down to the matrix.
    struct MatrixForm {
        std::size_t stride;
        bool row_major;
    };

    Layout describe(std::uint32_t id, MatrixForm form);
    Layout describe(const spirv_cross::SPIRType& type, MatrixForm form);
    Layout describe_struct(const spirv_cross::SPIRType& type);

    const ParsedModule& module_;
    SourceLanguage language_;
    std::size_t described_ = 0;
};

} // namespace transom::present
