#include "present/render/spirv_words.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace transom::present {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view little_endian_magic = "\x03\x02\x23\x07";
constexpr std::string_view big_endian_magic = "\x07\x23\x02\x03";

Error not_spirv(std::string_view bytes) {
    if (bytes.empty()) {
        return Error("the file is empty; check that the compiler which writes it succeeded");
    }
    if (bytes.starts_with("BC\xc0\xde") || bytes.starts_with("DXBC")) {
        return Error(fmt::format("this is {}, not SPIR-V; compile for SPIR-V (DXC: -spirv)",
                                 bytes[0] == 'B' ? "LLVM bitcode" : "Direct3D bytecode"));
    }
    const bool is_text = std::ranges::none_of(bytes.substr(0, 1024), [](unsigned char byte) {
        return byte < ' ' && "\t\n\r\f"sv.find(static_cast<char>(byte)) == std::string_view::npos;
    });
    if (is_text) {
        return Error("this is text, not a SPIR-V module; give GLSL the extension of its stage, "
                     "such as .frag, and run other text through its compiler or spirv-as");
    }
    return Error("this is no SPIR-V module, as it does not start with SPIR-V's magic number");
}

Error truncated(std::string_view where) {
    return Error(fmt::format("the module is truncated: it ends {}; build or copy it again", where));
}

} // namespace

bool starts_like_spirv(std::string_view bytes) {
    return bytes.starts_with(little_endian_magic) || bytes.starts_with(big_endian_magic);
}

Words to_words(std::string_view bytes) {
    if (!starts_like_spirv(bytes)) {
        throw not_spirv(bytes);
    }
    if (bytes.size() % 4 != 0) {
        throw truncated("inside a word");
    }
    Words words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), bytes.size());
    if (words[0] != spv::MagicNumber) {
        for (std::uint32_t& word : words) {
            word = __builtin_bswap32(word);
        }
    }
    return words;
}

void check_framing(const Words& words) {
    if (words.size() <= header_words) {
        throw truncated("before its first instruction");
    }
    spv::Op last = spv::OpNop;
    for (std::size_t at = header_words; at < words.size(); at += words[at] >> 16U) {
        if (words[at] >> 16U == 0) {
            throw Error(fmt::format("the module is damaged: the instruction at word {} has no "
                                    "length; build it again",
                                    at));
        }
        if (words[at] >> 16U > words.size() - at) {
            throw truncated(fmt::format("inside the instruction at word {}", at));
        }
        // Debug information may follow the last function.
        const auto opcode = static_cast<spv::Op>(words[at] & 0xffffU);
        last = opcode == spv::OpFunction || opcode == spv::OpFunctionEnd ? opcode : last;
    }
    if (last != spv::OpFunctionEnd) {
        throw truncated(last == spv::OpFunction ? "inside a function" : "before any function");
    }
}

std::string literal_string(std::span<const std::uint32_t> operands) {
    const std::string_view bytes(reinterpret_cast<const char*>(operands.data()),
                                 operands.size_bytes());
    return std::string(bytes.substr(0, bytes.find('\0')));
}

std::ptrdiff_t interface_start(std::span<const std::uint32_t> operands) {
    // The stage and the function come first, and then the name with its terminating zero.
    return static_cast<std::ptrdiff_t>(2 + literal_string(operands.subspan(2)).size() / 4 + 1);
}

void append_instruction(Words& to, spv::Op opcode, const Words& operands) {
    to.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16U | opcode);
    to.insert(to.end(), operands.begin(), operands.end());
}

std::size_t count_instructions(const Words& words) {
    std::size_t count = 0;
    for_each_instruction(words, [&](spv::Op, auto) { ++count; });
    return count;
}

} // namespace transom::present
