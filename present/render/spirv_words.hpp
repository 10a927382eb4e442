// A SPIR-V module as a vector of 32-bit words. After the header, each instruction is a word with
// its length in the upper half and its opcode in the lower, followed by its operands.
#pragma once

#include <spirv_cross/spirv.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace transom::present {

using Words = std::vector<std::uint32_t>;

constexpr std::size_t header_words = 5;

/// Calls `visit(opcode, operands)` for each instruction of a module that `check_framing` passed.
template <class Module, class Visit>
void for_each_instruction(Module& words, Visit visit) {
    for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16U) {
        visit(static_cast<spv::Op>(words[at] & 0xffffU),
              std::span(words.data() + at + 1, (words[at] >> 16U) - 1));
    }
}

bool starts_like_spirv(std::string_view bytes);

/// Throws unless the bytes start with SPIR-V's magic number and are a whole number of words. A
/// module of the other endianness is converted.
Words to_words(std::string_view bytes);

/// Throws unless the instructions fill the module exactly, and its last function is complete.
void check_framing(const Words& words);

/// Decodes the zero-terminated string that starts at the first of these operands.
std::string literal_string(std::span<const std::uint32_t> operands);

/// Where the list of global variables starts among an OpEntryPoint's operands.
std::ptrdiff_t interface_start(std::span<const std::uint32_t> operands);

void append_instruction(Words& to, spv::Op opcode, const Words& operands);

std::size_t count_instructions(const Words& words);

} // namespace transom::present
