#include "present/render/id_output.hpp"

#include <algorithm>
#include <set>

namespace transom::present {

// SPIR-V's order puts the entry point before the decorations that say which variable it is, so
// this takes two passes.
Words without_id_output(std::span<const std::uint32_t> code) {
    std::set<std::uint32_t> at_location_1;
    std::uint32_t output = 0;
    for_each_instruction(code, [&](spv::Op opcode, std::span<const std::uint32_t> operands) {
        if (opcode == spv::OpDecorate && operands[1] == spv::DecorationLocation &&
            operands[2] == 1) {
            at_location_1.insert(operands[0]);
        } else if (opcode == spv::OpVariable && operands[2] == spv::StorageClassOutput &&
                   at_location_1.contains(operands[1])) {
            output = operands[1];
        }
    });
    Words kept(code.begin(), code.begin() + header_words);
    for_each_instruction(code, [&](spv::Op opcode, std::span<const std::uint32_t> given) {
        const bool has_target =
            opcode == spv::OpName || opcode == spv::OpDecorate || opcode == spv::OpStore;
        if ((has_target && given[0] == output) ||
            (opcode == spv::OpVariable && given[1] == output)) {
            return;
        }
        Words operands(given.begin(), given.end());
        if (opcode == spv::OpEntryPoint) {
            operands.erase(
                std::remove(operands.begin() + interface_start(given), operands.end(), output),
                operands.end());
        }
        append_instruction(kept, opcode, operands);
    });
    return kept;
}

} // namespace transom::present
