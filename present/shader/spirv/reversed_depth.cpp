#include "present/shader/spirv/reversed_depth.hpp"

#include "present/render/depth.hpp"
#include "present/shader/spirv/module_editor.hpp"

#include <bit>
#include <map>

namespace transom::present {
namespace {

class DepthReverser {
public:
    explicit DepthReverser(const Words& words) : editor_(words) {}

    Words run() {
        editor_.visit(std::bind_front(&DepthReverser::note, this),
                      std::bind_front(&DepthReverser::rewrite, this));
        return editor_.assemble([](spv::Op opcode, Words& operands) {
            if (opcode == spv::OpExecutionMode && operands[1] == spv::ExecutionModeDepthGreater) {
                operands[1] = spv::ExecutionModeDepthLess;
            } else if (opcode == spv::OpExecutionMode &&
                       operands[1] == spv::ExecutionModeDepthLess) {
                operands[1] = spv::ExecutionModeDepthGreater;
            }
            return true;
        });
    }

private:
    /// What a pointer points to: a depth, the whole of FragCoord, or the component of it that an
    /// id chooses.
    struct Target {
        enum class Kind { depth, coordinates, component } kind;
        std::uint32_t index = 0;
    };

    void note(spv::Op opcode, const Words& operands) {
        if (opcode == spv::OpDecorate && operands[1] == spv::DecorationBuiltIn) {
            if (operands[2] == spv::BuiltInFragDepth) {
                targets_[operands[0]] = {Target::Kind::depth};
            } else if (operands[2] == spv::BuiltInFragCoord) {
                targets_[operands[0]] = {Target::Kind::coordinates};
            }
        } else if (opcode == spv::OpConstant) {
            constants_[operands[1]] = operands[2];
        }
    }

    std::uint32_t float_type() { return editor_.declare(spv::OpTypeFloat, {32}); }

    std::uint32_t constant(double number) {
        return editor_.declare(spv::OpConstant, {float_type(), std::bit_cast<std::uint32_t>(
                                                                   static_cast<float>(number))});
    }

    std::uint32_t to_reversed(std::uint32_t depth) {
        const std::uint32_t scaled =
            editor_.emit(spv::OpFMul, float_type(), {depth, constant(1 - far_plane_depth)});
        return editor_.emit(spv::OpFSub, float_type(), {constant(1), scaled});
    }

    std::uint32_t to_usual(std::uint32_t depth) {
        const std::uint32_t rest = editor_.emit(spv::OpFSub, float_type(), {constant(1), depth});
        return editor_.emit(spv::OpFDiv, float_type(), {rest, constant(1 - far_plane_depth)});
    }

    std::uint32_t with_usual_z(std::uint32_t type, std::uint32_t coordinates) {
        const std::uint32_t z =
            editor_.emit(spv::OpCompositeExtract, float_type(), {coordinates, 2});
        return editor_.emit(spv::OpCompositeInsert, type, {to_usual(z), coordinates, 2});
    }

    std::uint32_t converted(const Target& target, std::uint32_t type, std::uint32_t loaded) {
        if (target.kind == Target::Kind::depth) {
            return to_usual(loaded);
        }
        if (target.kind == Target::Kind::coordinates) {
            return with_usual_z(type, loaded);
        }
        if (const auto known = constants_.find(target.index); known != constants_.end()) {
            return known->second == 2 ? to_usual(loaded) : loaded;
        }
        const std::uint32_t vector = editor_.declare(spv::OpTypeVector, {type, 4});
        const std::uint32_t choices = editor_.emit(spv::OpCompositeConstruct, vector,
                                                   {loaded, loaded, to_usual(loaded), loaded});
        return editor_.emit(spv::OpVectorExtractDynamic, type, {choices, target.index});
    }

    void rewrite(spv::Op opcode, Words operands) {
        if (opcode == spv::OpStore && targets_.contains(operands[0])) {
            operands[1] = to_reversed(operands[1]);
        } else if (opcode == spv::OpLoad && targets_.contains(operands[2])) {
            const std::uint32_t loaded =
                editor_.emit(opcode, operands[0], Words(operands.begin() + 2, operands.end()));
            operands = {operands[0], operands[1],
                        converted(targets_[operands[2]], operands[0], loaded)};
            opcode = spv::OpCopyObject;
        } else if ((opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain ||
                    opcode == spv::OpCopyObject) &&
                   targets_.contains(operands[2])) {
            targets_[operands[1]] = operands.size() > 3
                                        ? Target{Target::Kind::component, operands[3]}
                                        : targets_[operands[2]];
        }
        editor_.append(opcode, operands);
    }

    ModuleEditor editor_;
    std::map<std::uint32_t, Target> targets_;
    /// The first word of each.
    std::map<std::uint32_t, std::uint32_t> constants_;
};

} // namespace

Words with_reversed_depth(const Words& words) {
    return DepthReverser(words).run();
}

} // namespace transom::present
