#include "present/shader/spirv/table_analysis.hpp"

#include "present/shader/spirv/tables.hpp"

#include <algorithm>

namespace transom::present {
namespace {

/// A variable stays if more than this is loaded from it at once, since each word of a load becomes
/// several instructions.
constexpr std::uint32_t most_loaded_words = 256;

} // namespace

TableAnalysis::TableAnalysis(const Words& words, std::size_t most_bytes)
    : most_words_(most_bytes / 4) {
    for_each_instruction(words, [&](spv::Op opcode, Operands operands) {
        note_definition(opcode, operands);
        note_use(opcode, operands);
    });
    choose_tables();
}

bool TableAnalysis::is_moved(std::uint32_t pointer) const {
    const auto found = pointers_.find(pointer);
    return found != pointers_.end() && start_of(found->second.variable).has_value();
}

std::optional<std::uint32_t> TableAnalysis::start_of(std::uint32_t variable) const {
    const auto found = variables_.find(variable);
    return found != variables_.end() ? found->second.start : std::nullopt;
}

std::uint32_t TableAnalysis::part_of(std::uint32_t id, std::uint32_t index) const {
    const Type& whole = type(id);
    return whole.operands[whole.opcode == spv::OpTypeStruct ? index : 0];
}

void TableAnalysis::note_type(spv::Op opcode, std::uint32_t id, Operands operands) {
    Type type = {opcode, operands};
    if (opcode == spv::OpTypeBool) {
        type.words = 1;
    } else if (opcode == spv::OpTypeInt || opcode == spv::OpTypeFloat) {
        type.words = operands[0] / 32;
    } else if (opcode == spv::OpTypeVector || opcode == spv::OpTypeMatrix) {
        type.parts = operands[1];
        type.words = type.parts * types_[operands[0]].words;
    } else if (opcode == spv::OpTypeArray && constants_.contains(operands[1])) {
        type.parts = number_of(operands[1]);
        type.words = type.parts * types_[operands[0]].words;
    } else if (opcode == spv::OpTypeStruct &&
               std::ranges::all_of(operands, [&](auto part) { return types_[part].words; })) {
        type.parts = static_cast<std::uint32_t>(operands.size());
        for (const std::uint32_t part : operands) {
            type.words += types_[part].words;
        }
    }
    type.words = type.words <= most_words_ ? type.words : 0;
    types_[id] = type;
}

std::uint32_t TableAnalysis::number_of(std::uint32_t constant) const {
    const auto found = constants_.find(constant);
    return found == constants_.end() || found->second.value.empty() ? 0 : found->second.value[0];
}

void TableAnalysis::note_definition(spv::Op opcode, Operands operands) {
    if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypePointer) {
        note_type(opcode, operands[0], operands.subspan(1));
        return;
    }
    if (opcode >= spv::OpConstantTrue && opcode <= spv::OpConstantNull &&
        (opcode != spv::OpConstantComposite ||
         std::ranges::all_of(operands.subspan(2),
                             [&](auto part) { return constants_.contains(part); }))) {
        constants_[operands[1]] = {opcode, operands[0], operands.subspan(2)};
    }
    // If an instruction's first operand is a type, its second is a result of that type.
    const auto type = operands.size() > 1 ? types_.find(operands[0]) : types_.end();
    if (type != types_.end() && type->second.opcode == spv::OpTypeInt && type->second.words != 1) {
        other_widths_.insert(operands[1]);
    }
}

TableAnalysis::Variable* TableAnalysis::variable_at(std::uint32_t pointer) {
    const auto found = pointers_.find(pointer);
    return found != pointers_.end() ? &variables_[found->second.variable] : nullptr;
}

void TableAnalysis::keep(Operands pointers) {
    for (const std::uint32_t pointer : pointers) {
        if (Variable* variable = variable_at(pointer)) {
            variable->must_stay = true;
        }
    }
}

void TableAnalysis::note_use(spv::Op opcode, Operands operands) {
    switch (opcode) {
    case spv::OpVariable:
        if (operands[2] == spv::StorageClassFunction || operands[2] == spv::StorageClassPrivate) {
            variables_[operands[1]] = {.value = operands.size() > 3 ? operands[3] : 0};
            pointers_[operands[1]] = {operands[1], types_[operands[0]].operands[1]};
        }
        break;
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
        if (pointers_.contains(operands[2])) {
            pointers_[operands[1]] = {pointers_[operands[2]].variable,
                                      types_[operands[0]].operands[1]};
        }
        break;
    case spv::OpLoad:
        if (Variable* variable = variable_at(operands[2])) {
            variable->is_read = true;
            variable->must_stay |= types_[operands[0]].words > most_loaded_words;
        }
        break;
    case spv::OpStore:
        if (Variable* variable = variable_at(operands[0])) {
            variable->must_stay |= !variables_.contains(operands[0]) ||
                                   (variable->value != 0 && variable->value != operands[1]);
            variable->value = operands[1];
        }
        break;
    case spv::OpCopyMemory:
        keep(operands.first(2));
        break;
    case spv::OpCopyObject:
    case spv::OpFunctionCall:
        keep(operands.subspan(2));
        break;
    case spv::OpExtInst:
        keep(operands.subspan(4));
        break;
    default:
        break;
    }
}

void TableAnalysis::flatten(std::uint32_t id, Words& to) {
    const Constant& constant = constants_[id];
    if (constant.opcode == spv::OpConstantComposite) {
        for (const std::uint32_t part : constant.value) {
            flatten(part, to);
        }
    } else if (constant.opcode == spv::OpConstant) {
        to.insert(to.end(), constant.value.begin(), constant.value.end());
    } else {
        to.resize(to.size() + types_[constant.type].words,
                  constant.opcode == spv::OpConstantTrue ? 1 : 0);
    }
}

void TableAnalysis::choose_tables() {
    std::map<std::uint32_t, std::uint32_t> starts;
    for (auto& [id, variable] : variables_) {
        const std::uint64_t words = types_[pointers_[id].type].words;
        if (variable.must_stay || !variable.is_read || words < least_table_words ||
            types_[pointers_[id].type].opcode == spv::OpTypeMatrix ||
            !constants_.contains(variable.value)) {
            continue;
        }
        if (!starts.contains(variable.value) && data_.size() + words <= most_words_) {
            starts[variable.value] = static_cast<std::uint32_t>(data_.size());
            flatten(variable.value, data_);
        }
        if (starts.contains(variable.value)) {
            variable.start = starts[variable.value];
        }
    }
}

} // namespace transom::present
