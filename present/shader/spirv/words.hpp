// A SPIR-V module as plain words.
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

/// Throws unless the bytes are a whole number of words that start as a module does.
Words to_words(std::string_view bytes);

/// Throws unless the header is sound and the instructions fill the module exactly.
void check_framing(const Words& words);

/// The string that starts at an operand.
std::string literal_string(std::span<const std::uint32_t> operands);

std::size_t count_instructions(const Words& words);

} // namespace transom::present
