#include "present/shader/spirv/module_editor.hpp"

namespace transom::present {
namespace {

/// The word of the header that is greater than every id in the module.
constexpr std::size_t id_bound_word = 3;

} // namespace

ModuleEditor::ModuleEditor(const Words& words) : words_(words), next_id_(words[id_bound_word]) {
    for_each_instruction(words, [&](spv::Op opcode, std::span<const std::uint32_t> operands) {
        if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypePointer) {
            declared_[{opcode, Words(operands.begin() + 1, operands.end())}] = operands[0];
        }
    });
}

void ModuleEditor::visit(const std::function<void(spv::Op, const Words&)>& note,
                         const std::function<void(spv::Op, const Words&)>& rewrite) const {
    bool is_in_code = false;
    for_each_instruction(words_, [&](spv::Op opcode, std::span<const std::uint32_t> given) {
        is_in_code = is_in_code || opcode == spv::OpFunction;
        (is_in_code ? rewrite : note)(opcode, Words(given.begin(), given.end()));
    });
}

std::uint32_t ModuleEditor::add_global(spv::Op opcode, Words operands) {
    // A type's id is its first operand. A constant's or a variable's comes after its type.
    operands.insert(operands.begin() + (opcode > spv::OpTypePointer ? 1 : 0), next_id_);
    append_instruction(globals_, opcode, operands);
    return next_id_++;
}

std::uint32_t ModuleEditor::declare(spv::Op opcode, const Words& operands) {
    std::uint32_t& id = declared_[{opcode, operands}];
    id = id != 0 ? id : add_global(opcode, operands);
    return id;
}

void ModuleEditor::decorate(spv::Op opcode, const Words& operands) {
    append_instruction(decorations_, opcode, operands);
}

void ModuleEditor::append(spv::Op opcode, const Words& operands) {
    append_instruction(code_, opcode, operands);
}

std::uint32_t ModuleEditor::emit(spv::Op opcode, std::uint32_t type, Words operands) {
    operands.insert(operands.begin(), {type, next_id_});
    append(opcode, operands);
    return next_id_++;
}

Words ModuleEditor::assemble(const std::function<bool(spv::Op, Words&)>& edit) const {
    Words result(words_.begin(), words_.begin() + header_words);
    result[id_bound_word] = next_id_;
    bool lacks_decorations = true;
    bool is_in_code = false;
    for_each_instruction(words_, [&](spv::Op opcode, std::span<const std::uint32_t> given) {
        is_in_code = is_in_code || opcode == spv::OpFunction;
        if (is_in_code) {
            return;
        }
        // New decorations go with the module's own, or if it has none, before its first type.
        const bool is_type = opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeForwardPointer;
        if ((opcode == spv::OpDecorate || is_type) && std::exchange(lacks_decorations, false)) {
            result.insert(result.end(), decorations_.begin(), decorations_.end());
        }
        if (Words operands(given.begin(), given.end()); edit(opcode, operands)) {
            append_instruction(result, opcode, operands);
        }
    });
    result.insert(result.end(), globals_.begin(), globals_.end());
    result.insert(result.end(), code_.begin(), code_.end());
    return result;
}

} // namespace transom::present
