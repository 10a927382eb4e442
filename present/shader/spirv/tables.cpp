#include "present/shader/spirv/tables.hpp"

#include "present/shader/spirv/module_editor.hpp"
#include "present/shader/spirv/table_analysis.hpp"
#include "present/shader/spirv/validate.hpp"

#include <transom/error.hpp>

#include <algorithm>
#include <map>

namespace transom::present {
namespace {

/// From this version on an entry point lists all the global variables that it uses.
constexpr std::uint32_t spirv_1_4 = 0x10400;

class TableMover {
public:
    TableMover(const Words& words, const TableAnalysis& tables, std::uint32_t binding)
        : words_(words), tables_(tables), editor_(words) {
        declare_block(binding);
    }

    MovedTables run() {
        bool is_in_code = false;
        for_each_instruction(words_, [&](spv::Op opcode, Operands operands) {
            is_in_code = is_in_code || opcode == spv::OpFunction;
            if (is_in_code) {
                rewrite(opcode, operands);
            }
        });
        Words words = editor_.assemble([&](spv::Op opcode, Words& operands) {
            if (opcode == spv::OpEntryPoint) {
                update_interface(operands);
            }
            return !is_dropped(opcode, operands);
        });
        return {std::move(words), block_, tables_.data()};
    }

private:
    using Operands = TableAnalysis::Operands;

    /// The id of a uint constant.
    std::uint32_t number(std::uint64_t value) {
        return editor_.declare(spv::OpConstant, {uint_, static_cast<std::uint32_t>(value)});
    }

    /// Declares `uniform Block { uint words[n]; }`, with a stride of four bytes.
    void declare_block(std::uint32_t binding) {
        uint_ = editor_.declare(spv::OpTypeInt, {32, 0});
        const std::uint32_t array =
            editor_.add_global(spv::OpTypeArray, {uint_, number(tables_.data().size())});
        const std::uint32_t type = editor_.add_global(spv::OpTypeStruct, {array});
        const std::uint32_t pointer =
            editor_.declare(spv::OpTypePointer, {spv::StorageClassUniform, type});
        block_ = editor_.add_global(spv::OpVariable, {pointer, spv::StorageClassUniform});
        editor_.decorate(spv::OpDecorate, {array, spv::DecorationArrayStride, 4});
        editor_.decorate(spv::OpDecorate, {type, spv::DecorationBlock});
        editor_.decorate(spv::OpMemberDecorate, {type, 0, spv::DecorationOffset, 0});
        editor_.decorate(spv::OpDecorate, {block_, spv::DecorationDescriptorSet, 0});
        editor_.decorate(spv::OpDecorate, {block_, spv::DecorationBinding, binding});
    }

    /// The id of the value that says where in the block a pointer points, in words.
    std::uint32_t offset_of(std::uint32_t pointer) {
        const std::optional<std::uint32_t> start = tables_.start_of(pointer);
        return start ? number(*start) : offsets_[pointer];
    }

    /// Emits the arithmetic that replaces an access chain, and returns the id of the offset.
    std::uint32_t emit_offset(std::uint32_t base, Operands indices) {
        std::uint32_t type = tables_.pointee_of(base);
        std::uint32_t offset = offset_of(base);
        for (std::uint32_t index : indices) {
            std::uint32_t step = 0;
            if (tables_.type(type).opcode == spv::OpTypeStruct) {
                std::uint64_t before = 0;
                for (std::uint32_t member = 0; member < tables_.number_of(index); ++member) {
                    before += tables_.type(tables_.part_of(type, member)).words;
                }
                step = number(before);
                type = tables_.part_of(type, tables_.number_of(index));
            } else {
                type = tables_.part_of(type, 0);
                if (tables_.has_other_width(index)) {
                    index = editor_.emit(spv::OpUConvert, uint_, {index});
                }
                step = editor_.emit(spv::OpIMul, uint_, {index, number(tables_.type(type).words)});
            }
            offset = editor_.emit(spv::OpIAdd, uint_, {offset, step});
        }
        return offset;
    }

    std::uint32_t load_word(std::uint32_t offset, std::uint64_t further) {
        const std::uint32_t at =
            further == 0 ? offset : editor_.emit(spv::OpIAdd, uint_, {offset, number(further)});
        const std::uint32_t pointer =
            editor_.declare(spv::OpTypePointer, {spv::StorageClassUniform, uint_});
        return editor_.emit(spv::OpLoad, uint_,
                            {editor_.emit(spv::OpAccessChain, pointer, {block_, number(0), at})});
    }

    /// Emits the loads of a value of the type `id`, which starts `further` words past `offset`.
    std::uint32_t load(std::uint32_t id, std::uint32_t offset, std::uint64_t further) {
        const TableAnalysis::Type& type = tables_.type(id);
        if (type.parts > 0) {
            Words parts;
            for (std::uint32_t index = 0; index < type.parts; ++index) {
                const std::uint32_t part = tables_.part_of(id, index);
                parts.push_back(load(part, offset, further));
                further += tables_.type(part).words;
            }
            return editor_.emit(spv::OpCompositeConstruct, id, parts);
        }
        std::uint32_t bits = load_word(offset, further);
        if (type.opcode == spv::OpTypeBool) {
            return editor_.emit(spv::OpINotEqual, id, {bits, number(0)});
        }
        if (type.words == 2) {
            const std::uint32_t pair = editor_.declare(spv::OpTypeVector, {uint_, 2});
            bits = editor_.emit(spv::OpCompositeConstruct, pair,
                                {bits, load_word(offset, further + 1)});
        }
        return id == uint_ ? bits : editor_.emit(spv::OpBitcast, id, {bits});
    }

    void rewrite(spv::Op opcode, Operands operands) {
        if ((opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain) &&
            tables_.is_moved(operands[1])) {
            const std::uint32_t offset = emit_offset(operands[2], operands.subspan(3));
            offsets_[operands[1]] = offset;
        } else if (opcode == spv::OpLoad && tables_.is_moved(operands[2])) {
            const std::uint32_t value = load(operands[0], offset_of(operands[2]), 0);
            editor_.append(spv::OpCopyObject, {operands[0], operands[1], value});
        } else if (!is_dropped(opcode, operands)) {
            editor_.append(opcode, Words(operands.begin(), operands.end()));
        }
    }

    /// Whether the instruction declares, fills, names or decorates a variable that was moved.
    [[nodiscard]] bool is_dropped(spv::Op opcode, Operands operands) const {
        return (opcode == spv::OpVariable && tables_.is_moved(operands[1])) ||
               ((opcode == spv::OpStore || opcode == spv::OpName || opcode == spv::OpDecorate) &&
                tables_.is_moved(operands[0]));
    }

    /// Replaces the moved variables with the block in the operands of an OpEntryPoint.
    void update_interface(Words& entry) const {
        const auto is_moved = [&](std::uint32_t variable) { return tables_.is_moved(variable); };
        entry.erase(std::remove_if(entry.begin() + interface_start(entry), entry.end(), is_moved),
                    entry.end());
        if (words_[1] >= spirv_1_4) {
            entry.push_back(block_);
        }
    }

    const Words& words_;
    const TableAnalysis& tables_;
    ModuleEditor editor_;
    std::uint32_t uint_ = 0;
    std::uint32_t block_ = 0;
    /// For each access chain that was replaced, the id of its offset.
    std::map<std::uint32_t, std::uint32_t> offsets_;
};

} // namespace

std::optional<MovedTables> move_tables(const Words& words, std::uint32_t binding,
                                       std::size_t most_bytes) {
    const TableAnalysis tables(words, most_bytes);
    if (tables.data().empty()) {
        return std::nullopt;
    }
    MovedTables moved = TableMover(words, tables, binding).run();
    try {
        validate(moved.words);
        return moved;
    } catch (const Error&) {
        // An instruction that the analysis does not know may still refer to a moved variable. The
        // original module is correct, and only slower to compile.
        return std::nullopt;
    }
}

} // namespace transom::present
