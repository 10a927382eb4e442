// What the passes that rewrite SPIR-V share: new ids, new declarations, and reassembly.
#pragma once

#include "present/render/spirv_words.hpp"

#include <functional>
#include <map>
#include <utility>

namespace transom::present {

/// Builds an edited copy of a valid module. SPIR-V orders its sections, so new decorations, new
/// globals and the code are collected apart until `assemble`. The code starts empty: the caller
/// appends every instruction of every function that it wants to keep.
class ModuleEditor {
public:
    /// `words` must outlive it.
    explicit ModuleEditor(const Words& words);

    /// Goes through the original: `note` gets each instruction before the first function, and
    /// `rewrite` each from there on.
    void visit(const std::function<void(spv::Op, const Words&)>& note,
               const std::function<void(spv::Op, const Words&)>& rewrite) const;

    /// Adds a type, a constant or a global variable, and returns its id. `operands` leaves out the
    /// result id.
    std::uint32_t add_global(spv::Op opcode, Words operands);
    /// The same, but reuses an equal type of the module's, or an equal earlier declaration. SPIR-V
    /// forbids declaring a scalar or vector type twice.
    std::uint32_t declare(spv::Op opcode, const Words& operands);
    void decorate(spv::Op opcode, const Words& operands);

    /// Appends an instruction to the code as it is.
    void append(spv::Op opcode, const Words& operands);
    /// Appends an instruction with a new result of this type, and returns the result's id.
    std::uint32_t emit(spv::Op opcode, std::uint32_t type, Words operands);

    /// Returns the new module. `edit` is called for each of the original's instructions before its
    /// first function. It may change the operands, and returns whether to keep the instruction.
    [[nodiscard]] Words assemble(const std::function<bool(spv::Op, Words&)>& edit) const;

private:
    const Words& words_;
    std::uint32_t next_id_;
    std::map<std::pair<spv::Op, Words>, std::uint32_t> declared_;
    Words decorations_;
    Words globals_;
    Words code_;
};

} // namespace transom::present
