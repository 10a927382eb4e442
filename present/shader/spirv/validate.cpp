#include "present/shader/spirv/validate.hpp"

#include "present/shader/spirv/module_limits.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include <optional>
#include <set>

namespace transom::present {
namespace {

constexpr std::uint32_t slang_language = 11;
constexpr std::uint32_t newest_version = 0x00010600;

/// A module of one instruction, for asking the disassembler whether it knows an operand.
Words module_of(std::initializer_list<std::uint32_t> instruction) {
    Words words = {spv::MagicNumber, newest_version, 0, 1, 0};
    words.insert(words.end(), instruction);
    return words;
}

void refuse_opencl(const Words& words) {
    bool is_kernel = false;
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        const auto has = [&](std::size_t at, std::uint32_t value) {
            return at < operands.size() && operands[at] == value;
        };
        is_kernel = is_kernel || (opcode == spv::OpCapability && has(0, spv::CapabilityKernel)) ||
                    (opcode == spv::OpMemoryModel && has(1, spv::MemoryModelOpenCL)) ||
                    (opcode == spv::OpEntryPoint && has(0, spv::ExecutionModelKernel));
    });
    if (is_kernel) {
        throw Error("this is an OpenCL kernel module, a flavour of SPIR-V that Vulkan cannot run; "
                    "compile for a Vulkan target instead (LLVM: spirv-unknown-vulkan1.3, not "
                    "spirv64; Zig: spirv64-vulkan; OpenCL C: clspv)");
    }
}

Error too_new(std::string_view what) {
    return Error(fmt::format("it uses {}, which is newer than this build's validator (SPIRV-Tools "
                             "{}); compile without that feature, or build Transom with a newer "
                             "SPIRV-Tools",
                             what, spvSoftwareVersionString()));
}

/// The validator also rejects versions and capabilities that are newer than itself. For those, this
/// throws an error that says so, instead of calling the module invalid.
void refuse_unknown(const Words& words) {
    if (words[1] > newest_version && words[1] < 0x00020000) {
        throw too_new(fmt::format("SPIR-V 1.{}", words[1] >> 8U & 0xffU));
    }
    std::optional<std::uint32_t> unknown;
    std::string extensions;
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpExtension && extensions.size() < 400) {
            extensions += (extensions.empty() ? " (of " : ", ") + literal_string(operands);
        } else if (opcode == spv::OpCapability && !unknown && operands.size() == 1 &&
                   disassemble(module_of({2U << 16U | spv::OpCapability, operands[0]})).empty()) {
            unknown = operands[0];
        }
    });
    if (unknown) {
        throw too_new(
            fmt::format("capability {}{}", *unknown, extensions.empty() ? "" : extensions + ")"));
    }
}

bool sizes_an_array_by_a_specialisation_constant(const Words& words) {
    std::set<std::uint32_t> constants;
    bool does = false;
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpSpecConstant || opcode == spv::OpSpecConstantOp) {
            constants.insert(operands[1]);
        }
        does = does || (opcode == spv::OpTypeArray && constants.contains(operands[2]));
    });
    return does;
}

/// A valid module with its specialisation constants turned into plain ones, where that can be done.
Words with_frozen_constants(const Words& words) {
    spvtools::Optimizer optimiser(SPV_ENV_VULKAN_1_3);
    optimiser.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass());
    optimiser.RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    Words frozen;
    return optimiser.Run(words.data(), words.size(), &frozen, options) ? frozen : words;
}

} // namespace

SourceLanguage validate(Words& words, bool scalar_layout) {
    refuse_opencl(words);
    check_limits(words);
    SourceLanguage language;
    for_each_instruction(words, [&](spv::Op opcode, auto operands) {
        if (opcode == spv::OpSource && !operands.empty()) {
            language.transposes_matrices = language.transposes_matrices ||
                                           operands[0] == spv::SourceLanguageHLSL ||
                                           operands[0] == slang_language;
            if (operands[0] > spv::SourceLanguageHLSL) {
                // Slang becomes HLSL, which also transposes matrices, so that loading the rewritten
                // module gives the same layouts.
                operands[0] = operands[0] == slang_language ? spv::SourceLanguageHLSL
                                                            : spv::SourceLanguageUnknown;
            }
        }
    });
    std::string complaint;
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
    tools.SetMessageConsumer(
        [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
            if (level <= SPV_MSG_ERROR && complaint.empty()) {
                complaint = std::string_view(message).substr(0, 600);
            }
        });
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(scalar_layout);
    options.SetUniformBufferStandardLayout(true);
    options.SetAllowLocalSizeId(true);
    const auto is_valid = [&](const Words& module) {
        return tools.Validate(module.data(), module.size(), options);
    };
    // Newer validators check an array's length only if it is an ordinary constant, so the module is
    // validated again with its specialisation constants frozen.
    const auto is_valid_when_frozen = [&] {
        const Words frozen = with_frozen_constants(words);
        check_limits(frozen);
        return is_valid(frozen);
    };
    if (!is_valid(words) ||
        (sizes_an_array_by_a_specialisation_constant(words) && !is_valid_when_frozen())) {
        refuse_unknown(words);
        complaint.erase(complaint.find_last_not_of(" \n") + 1);
        throw Error(fmt::format("it is not valid SPIR-V for Vulkan 1.3: {}", complaint));
    }
    return language;
}

std::string disassemble(const Words& words) {
    std::string text;
    spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
        .Disassemble(words, &text,
                     SPV_BINARY_TO_TEXT_OPTION_NO_HEADER |
                         SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
    return text;
}

std::string capability_name(spv::Capability capability) {
    const std::string text = disassemble(module_of({2U << 16U | spv::OpCapability, capability}));
    const std::size_t start = text.find(' ') + 1;
    return text.substr(start, text.find('\n') - start);
}

} // namespace transom::present
