#include "present/render/id_output.hpp"

#include <spirv_cross/spirv.hpp>

#include <algorithm>
#include <set>

namespace transom::present {

// SPIR-V's order puts the entry point before the decorations that say which variable it is, so
// this takes two passes.
std::vector<std::uint32_t> without_id_output(std::span<const std::uint32_t> code) {
    constexpr std::size_t header = 5;
    std::vector<std::span<const std::uint32_t>> instructions;
    std::set<std::uint32_t> at_location_1;
    std::uint32_t output = 0;
    for (std::size_t at = header; at < code.size(); at += code[at] >> 16U) {
        const auto words = instructions.emplace_back(code.subspan(at, code[at] >> 16U));
        const std::uint32_t opcode = words[0] & 0xffffU;
        if (opcode == spv::OpDecorate && words[2] == spv::DecorationLocation && words[3] == 1) {
            at_location_1.insert(words[1]);
        } else if (opcode == spv::OpVariable && words[3] == spv::StorageClassOutput &&
                   at_location_1.contains(words[2])) {
            output = words[2];
        }
    }
    std::vector<std::uint32_t> kept(code.begin(), code.begin() + header);
    for (const auto words : instructions) {
        const std::uint32_t opcode = words[0] & 0xffffU;
        const bool has_target =
            opcode == spv::OpName || opcode == spv::OpDecorate || opcode == spv::OpStore;
        if ((has_target && words[1] == output) ||
            (opcode == spv::OpVariable && words[2] == output)) {
            continue;
        }
        const std::size_t start = kept.size();
        kept.insert(kept.end(), words.begin(), words.end());
        if (opcode == spv::OpEntryPoint) {
            // Its variables follow its name, whose last word ends in a zero byte.
            const auto name = kept.begin() + static_cast<std::ptrdiff_t>(start + 3);
            const auto last_of_name =
                std::find_if(name, kept.end(), [](std::uint32_t word) { return word >> 24U == 0; });
            kept.erase(std::remove(last_of_name + 1, kept.end(), output), kept.end());
            kept[start] = static_cast<std::uint32_t>(kept.size() - start) << 16U | opcode;
        }
    }
    return kept;
}

} // namespace transom::present
