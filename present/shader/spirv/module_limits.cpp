#include "present/shader/spirv/module_limits.hpp"

#include "present/shader/spirv/tables.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>
#include <spirv_cross/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace transom::present {
namespace {

constexpr double most_nested_members = 16384;
/// More than any device has. The device's own limit is checked when a pipeline is built.
constexpr double most_shared_bytes = 1024 * 1024;
constexpr double most_constant_bytes = 4 * 1024 * 1024;
/// CPU drivers keep variables on a thread's stack, for up to 16 invocations at once, and that stack
/// has 2 MiB under `ulimit -s unlimited`.
constexpr double most_variable_bytes = 64 * 1024;
/// An instruction whose result is larger than a mat4 counts as several.
constexpr double bytes_per_instruction = 64;

struct CodeLimits {
    /// Follows "the limit" in messages.
    const char* where;
    double instructions;
    /// How many instructions a sine, a logarithm or the like counts as.
    double transcendental;
    /// How many a load, a store, a call or the like counts as. Compilers remove most of those.
    double bookkeeping;
    double table_bytes;
};

constexpr CodeLimits on_any_device = {"", 1'000'000, 1, 1, 32 * 1024 * 1024};
/// The limit on tables is low because it applies to those that `move_tables` could not move.
constexpr CodeLimits on_lavapipe = {" on Mesa's CPU driver", 150'000, 50, 0.125, 8 * 1024};

bool is_bookkeeping(spv::Op opcode) {
    return (opcode >= spv::OpFunctionParameter && opcode <= spv::OpInBoundsAccessChain) ||
           opcode == spv::OpReturn || opcode == spv::OpReturnValue;
}

/// Sums up the sizes of types and functions in one pass, and then adds callees to their callers.
/// Sizes are doubles, so that products of array lengths cannot overflow.
class ModuleSizeChecker {
public:
    ModuleSizeChecker(const Words& words, const CodeLimits& limits) : limits_(limits) {
        for_each_instruction(words, [&](spv::Op opcode, std::span<const std::uint32_t> operands) {
            // The module may be invalid, with too few operands.
            Operands padded = {};
            std::copy_n(operands.begin(), std::min(operands.size(), padded.size()), padded.begin());
            if (opcode == spv::OpTypeStruct && !operands.empty()) {
                note_struct(operands[0], operands.subspan(1));
            } else if (opcode == spv::OpFunction) {
                function_ = &functions_[padded[1]];
            } else if (opcode == spv::OpFunctionEnd) {
                function_ = nullptr;
            } else if (function_ != nullptr) {
                note_code(opcode, padded);
            } else {
                note_global(opcode, padded);
            }
        });
    }

    double check() {
        if (shared_bytes_ > most_shared_bytes) {
            throw Error(fmt::format("it has {:.0f} bytes of shared memory, and no device's limit "
                                    "is above {}; use less",
                                    shared_bytes_, most_shared_bytes));
        }
        if (constant_bytes_ > most_constant_bytes) {
            throw Error(fmt::format("its constants take {:.0f} bytes, and the limit is {}; move "
                                    "the data into an array",
                                    constant_bytes_, most_constant_bytes));
        }
        double instructions = 0;
        double variable_bytes = 0;
        double table_bytes = 0;
        for (const std::uint32_t entry : entries_) {
            const Function& whole = inlined(entry);
            instructions += whole.instructions;
            variable_bytes = std::max(variable_bytes, whole.variable_bytes);
            table_bytes = std::max(table_bytes, whole.table_bytes);
        }
        table_bytes += global_table_bytes_;
        variable_bytes += global_bytes_ + largest_table_;
        if (variable_bytes > most_variable_bytes) {
            throw Error(fmt::format("its arrays and structs take {:.0f} bytes in each invocation, "
                                    "counting every call, and the limit is {}; keep large data in "
                                    "an array or a scratch buffer",
                                    variable_bytes, most_variable_bytes));
        }
        if (table_bytes > limits_.table_bytes) {
            throw Error(
                fmt::format("its constant arrays take {:.0f} bytes, counting every place that "
                            "indexes one, and the limit{} is {}; move the data into an array",
                            table_bytes, limits_.where, limits_.table_bytes));
        }
        if (instructions > limits_.instructions) {
            throw Error(fmt::format("with every call inlined it comes to {:.0f} instructions, and "
                                    "the limit{} is {}; repeat work in loops",
                                    instructions, limits_.where, limits_.instructions));
        }
        return instructions;
    }

private:
    using Operands = std::array<std::uint32_t, 4>;

    struct Type {
        double members = 1;
        double bytes = 0;
        bool has_array = false;

        [[nodiscard]] double table_bytes() const {
            return has_array && bytes >= 4 * least_table_words ? bytes : 0;
        }
    };

    struct Function {
        double instructions = 0;
        double variable_bytes = 0;
        double table_bytes = 0;
        std::vector<std::uint32_t> callees;
    };

    template <class T>
    static T find(const std::unordered_map<std::uint32_t, T>& all, std::uint32_t id, T otherwise) {
        const auto found = all.find(id);
        return found != all.end() ? found->second : otherwise;
    }

    [[nodiscard]] Type type_of(std::uint32_t id) const { return find(types_, id, {}); }

    void note_struct(std::uint32_t id, std::span<const std::uint32_t> members) {
        Type all;
        for (const std::uint32_t member : members) {
            const Type type = type_of(member);
            all = {all.members + type.members, all.bytes + type.bytes,
                   all.has_array || type.has_array};
        }
        check_members(all.members);
        types_[id] = all;
    }

    void note_global(spv::Op opcode, const Operands& operands) {
        const auto [first, second, third, fourth] = operands;
        switch (opcode) {
        case spv::OpEntryPoint:
            entries_.push_back(second);
            break;
        case spv::OpDecorate:
            if (second == spv::DecorationNonWritable) {
                read_only_.insert(first);
            }
            break;
        case spv::OpTypeBool:
        case spv::OpTypeInt:
        case spv::OpTypeFloat:
            types_[first] = {1, second == 64 ? 8.0 : 4.0};
            break;
        case spv::OpTypeVector:
        case spv::OpTypeMatrix:
            types_[first] = {1, type_of(second).bytes * third};
            break;
        case spv::OpTypeArray:
        case spv::OpTypeRuntimeArray:
            // Samplers have no size, so count four bytes for each to limit their number.
            types_[first] = {type_of(second).members + 1,
                             std::max(type_of(second).bytes, 4.0) * find(numbers_, third, 1.0),
                             true};
            check_members(types_[first].members);
            break;
        case spv::OpTypePointer:
            pointees_[first] = third;
            break;
        case spv::OpConstant:
        case spv::OpSpecConstant:
            numbers_[second] = std::max(third + 0x1p32 * fourth, 1.0);
            break;
        case spv::OpConstantComposite:
        case spv::OpSpecConstantComposite:
        case spv::OpConstantNull:
        case spv::OpUndef:
            constant_bytes_ += type_of(first).bytes;
            constants_[second] = type_of(first).table_bytes();
            break;
        case spv::OpVariable:
            note_global_variable(static_cast<spv::StorageClass>(third), pointee_of(first).bytes);
            global_table_bytes_ += find(constants_, fourth, 0.0);
            break;
        default:
            break;
        }
    }

    [[nodiscard]] Type pointee_of(std::uint32_t pointer) const {
        return type_of(find(pointees_, pointer, 0U));
    }

    void note_global_variable(spv::StorageClass storage, double bytes) {
        if (storage == spv::StorageClassWorkgroup) {
            shared_bytes_ += bytes;
        } else if (storage == spv::StorageClassPrivate || storage == spv::StorageClassInput ||
                   storage == spv::StorageClassOutput ||
                   storage == spv::StorageClassUniformConstant) {
            global_bytes_ += bytes;
        }
    }

    /// Before SPIR-V 1.4, glslang copies a table by storing it into an ordinary array variable. At
    /// such a store, that variable is counted as a table instead.
    void note_table_store(std::uint32_t variable, double bytes) {
        if (bytes == 0 || counted_tables_.contains(variable)) {
            return;
        }
        function_->table_bytes += bytes;
        if (counted_arrays_.erase(variable) > 0) {
            function_->variable_bytes -= bytes;
            largest_table_ = std::max(largest_table_, bytes);
        }
    }

    void note_code(spv::Op opcode, const Operands& operands) {
        // Most instructions start with their result's type.
        double bytes = type_of(operands[0]).bytes;
        if (opcode == spv::OpLine || opcode == spv::OpNoLine) {
            return;
        }
        if (opcode == spv::OpFunctionCall) {
            function_->callees.push_back(operands[2]);
        } else if (opcode == spv::OpStore) {
            note_table_store(operands[0], find(constants_, operands[1], 0.0));
        } else if (opcode == spv::OpExtInst && operands[3] >= GLSLstd450Sin &&
                   operands[3] <= GLSLstd450Log2) {
            function_->instructions += limits_.transcendental - 1;
        } else if (opcode == spv::OpVariable) {
            const Type type = pointee_of(operands[0]);
            // glslang copies a constant table for each place that indexes it, and drivers merge the
            // copies, so only the largest table counts as stack. Variables without an array in them
            // end up in registers.
            if (read_only_.contains(operands[1]) && operands[3] != 0) {
                function_->table_bytes += type.table_bytes();
                counted_tables_.insert(operands[1]);
                largest_table_ = std::max(largest_table_, type.bytes);
            } else if (type.has_array) {
                function_->variable_bytes += type.bytes;
                counted_arrays_.insert(operands[1]);
            } else {
                bytes = type.bytes;
            }
        }
        function_->instructions += std::max(bytes / bytes_per_instruction,
                                            is_bookkeeping(opcode) ? limits_.bookkeeping : 1.0);
    }

    /// A function's totals with its callees added. Its list of callees is emptied on the first
    /// visit, so each is added once, and this ends even for an invalid, recursive module.
    const Function& inlined(std::uint32_t id) {
        Function& function = functions_[id];
        for (const std::uint32_t callee : std::exchange(function.callees, {})) {
            const Function& called = inlined(callee);
            function.instructions += called.instructions;
            function.variable_bytes += called.variable_bytes;
            function.table_bytes += called.table_bytes;
        }
        return function;
    }

    const CodeLimits& limits_;
    std::unordered_map<std::uint32_t, Type> types_;
    std::unordered_map<std::uint32_t, std::uint32_t> pointees_;
    /// The values of scalar constants, which may be arrays' lengths.
    std::unordered_map<std::uint32_t, double> numbers_;
    /// For each composite constant, its size if it is a table, and otherwise zero.
    std::unordered_map<std::uint32_t, double> constants_;
    std::unordered_set<std::uint32_t> read_only_;
    std::unordered_set<std::uint32_t> counted_tables_;
    std::unordered_set<std::uint32_t> counted_arrays_;
    std::unordered_map<std::uint32_t, Function> functions_;
    std::vector<std::uint32_t> entries_;
    Function* function_ = nullptr;
    double shared_bytes_ = 0;
    double global_bytes_ = 0;
    double largest_table_ = 0;
    double global_table_bytes_ = 0;
    double constant_bytes_ = 0;
};

} // namespace

double check_limits(const Words& words) {
    return ModuleSizeChecker(words, on_any_device).check();
}

void check_lavapipe_limits(const Words& words) {
    ModuleSizeChecker(words, on_lavapipe).check();
}

void check_members(double members) {
    if (members > most_nested_members) {
        throw Error(fmt::format("a struct has more than {} members, counting nested ones, which is "
                                "the limit; use arrays",
                                most_nested_members));
    }
}

void drop_unroll_hints(Words& words) {
    for_each_instruction(words, [](spv::Op opcode, std::span<std::uint32_t> operands) {
        if (opcode == spv::OpLoopMerge) {
            operands[2] &= ~std::uint32_t{spv::LoopControlUnrollMask};
        }
    });
}

} // namespace transom::present
