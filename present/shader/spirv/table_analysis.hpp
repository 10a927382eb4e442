// The first half of `move_tables`: finds a module's tables, and packs their values.
#pragma once

#include "present/render/spirv_words.hpp"

#include <map>
#include <optional>
#include <set>

namespace transom::present {

/// A variable is a table if it is large enough, is read, and only ever holds one constant. It is
/// moved if it fits, and no pointer into it is copied or passed to a function.
class TableAnalysis {
public:
    using Operands = std::span<const std::uint32_t>;

    struct Type {
        spv::Op opcode = spv::OpNop;
        /// Without its id.
        Operands operands;
        /// Its size in the block, where it has no padding. Zero if it cannot be put there.
        std::uint64_t words = 0;
        /// How many parts a composite has.
        std::uint32_t parts = 0;
    };

    /// `words` must be a valid module, and must outlive it.
    TableAnalysis(const Words& words, std::size_t most_bytes);

    /// The values of all moved tables. Variables with the same constant share one copy.
    [[nodiscard]] const Words& data() const noexcept { return data_; }

    /// Whether this id is a moved variable, or a pointer into one.
    [[nodiscard]] bool is_moved(std::uint32_t pointer) const;
    /// Where a moved variable starts in `data`. Nothing for any other id.
    [[nodiscard]] std::optional<std::uint32_t> start_of(std::uint32_t variable) const;
    /// The id of the type that a moved pointer points to.
    [[nodiscard]] std::uint32_t pointee_of(std::uint32_t pointer) const {
        return pointers_.at(pointer).type;
    }

    [[nodiscard]] const Type& type(std::uint32_t id) const { return types_.at(id); }
    /// The id of the type of one part of a composite type.
    [[nodiscard]] std::uint32_t part_of(std::uint32_t id, std::uint32_t index) const;
    /// The low word of an integer constant.
    [[nodiscard]] std::uint32_t number_of(std::uint32_t constant) const;
    /// Whether this value is an integer that does not have 32 bits.
    [[nodiscard]] bool has_other_width(std::uint32_t value) const {
        return other_widths_.contains(value);
    }

private:
    struct Constant {
        spv::Op opcode = spv::OpNop;
        std::uint32_t type = 0;
        Operands value;
    };

    struct Variable {
        /// The id of its initialiser, or of the one value that is stored in it. Reading it before
        /// that store is undefined, so it may as well hold the value from the start.
        std::uint32_t value = 0;
        bool is_read = false;
        bool must_stay = false;
        std::optional<std::uint32_t> start = std::nullopt;
    };

    struct Pointer {
        std::uint32_t variable = 0;
        std::uint32_t type = 0;
    };

    void note_type(spv::Op opcode, std::uint32_t id, Operands operands);
    void note_definition(spv::Op opcode, Operands operands);
    void note_use(spv::Op opcode, Operands operands);
    Variable* variable_at(std::uint32_t pointer);
    /// Marks the variables behind any of these ids as ones that cannot move.
    void keep(Operands pointers);
    void flatten(std::uint32_t id, Words& to);
    void choose_tables();

    const std::size_t most_words_;
    std::map<std::uint32_t, Type> types_;
    /// The constants that do not depend on a specialisation constant.
    std::map<std::uint32_t, Constant> constants_;
    std::set<std::uint32_t> other_widths_;
    /// The variables with Function or Private storage.
    std::map<std::uint32_t, Variable> variables_;
    /// Those variables, and all pointers into them.
    std::map<std::uint32_t, Pointer> pointers_;
    Words data_;
};

} // namespace transom::present
