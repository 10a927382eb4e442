#include "present/shader/spirv/opaque_uniforms.hpp"

#include "present/shader/spirv/module_editor.hpp"

#include <transom/error.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace transom::present {
namespace {

class UniformHider {
public:
    UniformHider(const Words& words, const ShaderEntryPoint& entry,
                 const std::vector<std::uint32_t>& blocks)
        : words_(words), entry_(entry), editor_(words), pointers_(blocks.begin(), blocks.end()),
          builtin_(entry.stage == spv::ExecutionModelFragment ? spv::BuiltInFragCoord
                   : entry.stage == spv::ExecutionModelVertex ? spv::BuiltInVertexIndex
                                                              : spv::BuiltInWorkgroupId) {}

    Words run() {
        editor_.visit(std::bind_front(&UniformHider::note, this),
                      std::bind_front(&UniformHider::rewrite, this));
        return input_type_ == 0 ? words_ : assemble();
    }

private:
    struct Definition {
        spv::Op opcode;
        /// Without its id.
        Words operands;
    };

    void note(spv::Op opcode, const Words& operands) {
        if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypePointer) {
            definitions_[operands[0]] = {opcode, Words(operands.begin() + 1, operands.end())};
        } else if (opcode == spv::OpConstant || opcode == spv::OpSpecConstant ||
                   opcode == spv::OpVariable) {
            definitions_[operands[1]] = {opcode, {operands[0], operands[2]}};
        } else if (opcode == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn &&
                   operands[2] == builtin_) {
            decorated_.insert(operands[0]);
        } else if (opcode == spv::OpEntryPoint && is_chosen_entry(operands)) {
            interface_.assign(operands.begin() + interface_start(operands), operands.end());
        }
    }

    [[nodiscard]] bool is_chosen_entry(std::span<const std::uint32_t> operands) const {
        return operands[0] == entry_.stage && literal_string(operands.subspan(2)) == entry_.name;
    }

    std::uint32_t declare(spv::Op opcode, const Words& operands) {
        const std::uint32_t id = editor_.declare(opcode, operands);
        definitions_.try_emplace(id, Definition{opcode, operands});
        return id;
    }

    /// Finds the entry point's variable for the built-in input, or else adds one. An entry point
    /// may not have two variables for the same built-in.
    void find_input() {
        const auto own = std::ranges::find_if(
            interface_, [&](std::uint32_t variable) { return decorated_.contains(variable); });
        if (own != interface_.end()) {
            input_ = *own;
            input_type_ = definitions_[definitions_[input_].operands[0]].operands[1];
            return;
        }
        const bool is_float = builtin_ == spv::BuiltInFragCoord;
        const std::uint32_t scalar =
            is_float ? declare(spv::OpTypeFloat, {32}) : declare(spv::OpTypeInt, {32, 0});
        input_type_ = builtin_ == spv::BuiltInVertexIndex
                          ? scalar
                          : declare(spv::OpTypeVector, {scalar, is_float ? 4U : 3U});
        const std::uint32_t pointer =
            declare(spv::OpTypePointer, {spv::StorageClassInput, input_type_});
        input_ = editor_.add_global(spv::OpVariable, {pointer, spv::StorageClassInput});
        editor_.decorate(spv::OpDecorate, {input_, spv::DecorationBuiltIn, builtin_});
        adds_input_ = true;
    }

    /// Emits `input != -1`. That is always true, since no pixel's centre is at -1, and no vertex or
    /// workgroup has the index 0xffffffff, but the compiler does not know it.
    std::uint32_t emit_true() {
        if (input_type_ == 0) {
            find_input();
        }
        std::uint32_t type = input_type_;
        std::uint32_t value = editor_.emit(spv::OpLoad, type, {input_});
        if (definitions_[type].opcode == spv::OpTypeVector) {
            type = definitions_[type].operands[0];
            value = editor_.emit(spv::OpCompositeExtract, type, {value, 0});
        }
        const bool is_float = builtin_ == spv::BuiltInFragCoord;
        return editor_.emit(
            is_float ? spv::OpFOrdNotEqual : spv::OpINotEqual, declare(spv::OpTypeBool, {}),
            {value, declare(spv::OpConstant, {type, is_float ? 0xbf800000U : ~0U})});
    }

    /// The types of a composite's parts. Empty for a scalar, and for an array whose length is not
    /// an ordinary constant.
    Words parts_of(const Definition& type) {
        if (type.opcode == spv::OpTypeStruct) {
            return type.operands;
        }
        if (type.opcode == spv::OpTypeVector || type.opcode == spv::OpTypeMatrix) {
            return Words(type.operands[1], type.operands[0]);
        }
        const bool is_fixed = type.opcode == spv::OpTypeArray &&
                              definitions_[type.operands[1]].opcode == spv::OpConstant;
        return is_fixed ? Words(definitions_[type.operands[1]].operands[1], type.operands[0])
                        : Words();
    }

    /// Whether all the type's scalars have at least 32 bits. Lavapipe does not inline narrower
    /// ones, and the module may lack the capability to do anything with those but load them.
    bool can_hide(std::uint32_t type) {
        const Definition& definition = definitions_[type];
        if (definition.opcode == spv::OpTypeInt || definition.opcode == spv::OpTypeFloat) {
            return definition.operands[0] >= 32;
        }
        const Words parts = parts_of(definition);
        return !parts.empty() &&
               std::ranges::all_of(parts, [&](std::uint32_t part) { return can_hide(part); });
    }

    /// Emits `truth ? value : 0` for each scalar of the value, and puts the results together again.
    std::uint32_t hide(std::uint32_t type, std::uint32_t value, std::uint32_t truth) {
        Words parts = parts_of(definitions_[type]);
        if (parts.empty()) {
            return editor_.emit(spv::OpSelect, type,
                                {truth, value, declare(spv::OpConstantNull, {type})});
        }
        for (std::uint32_t index = 0; index < parts.size(); ++index) {
            parts[index] =
                hide(parts[index],
                     editor_.emit(spv::OpCompositeExtract, parts[index], {value, index}), truth);
        }
        return editor_.emit(spv::OpCompositeConstruct, type, parts);
    }

    void rewrite(spv::Op opcode, const Words& operands) {
        if ((opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain ||
             opcode == spv::OpCopyObject) &&
            pointers_.contains(operands[2])) {
            pointers_.insert(operands[1]);
        }
        if (opcode != spv::OpLoad || !pointers_.contains(operands[2]) || !can_hide(operands[0])) {
            editor_.append(opcode, operands);
            return;
        }
        const std::uint32_t loaded =
            editor_.emit(opcode, operands[0], Words(operands.begin() + 2, operands.end()));
        const std::uint32_t hidden = hide(operands[0], loaded, emit_true());
        editor_.append(spv::OpCopyObject, {operands[0], operands[1], hidden});
    }

    [[nodiscard]] Words assemble() const {
        return editor_.assemble([&](spv::Op opcode, Words& operands) {
            if (opcode == spv::OpEntryPoint && adds_input_ && is_chosen_entry(operands)) {
                operands.push_back(input_);
            }
            return true;
        });
    }

    const Words& words_;
    const ShaderEntryPoint& entry_;
    ModuleEditor editor_;
    /// The blocks, and all pointers into them.
    std::set<std::uint32_t> pointers_;
    const std::uint32_t builtin_;
    std::map<std::uint32_t, Definition> definitions_;
    /// The variables that are decorated as `builtin_`.
    std::set<std::uint32_t> decorated_;
    /// The global variables that the entry point lists.
    Words interface_;
    std::uint32_t input_ = 0;
    std::uint32_t input_type_ = 0;
    bool adds_input_ = false;
};

} // namespace

Words with_opaque_uniforms(const Words& words, const ShaderEntryPoint& entry,
                           const std::vector<std::uint32_t>& blocks) {
    Words hidden = UniformHider(words, entry, blocks).run();
    if (hidden == words) {
        return words;
    }
    try {
        validate(hidden);
        return hidden;
    } catch (const Error&) {
        // This happens if, say, entry points of two stages share a function, which then reads an
        // input that one of them lacks. The workaround is not worth refusing the shader for.
        return words;
    }
}

} // namespace transom::present
