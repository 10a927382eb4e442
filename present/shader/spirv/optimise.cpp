#include "present/shader/spirv/optimise.hpp"

#include "present/shader/spirv/module_limits.hpp"

#include <spirv-tools/optimizer.hpp>

namespace transom::present {
namespace {

spvtools::Optimizer::PassToken split_aggregates() {
    return spvtools::CreateScalarReplacementPass();
}

// The main passes of `spirv-opt -O`. Unrolling is left to the driver, which knows its hardware.
const MakePass passes[] = {spvtools::CreateStripNonSemanticInfoPass,
                           spvtools::CreateWrapOpKillPass,
                           spvtools::CreateDeadBranchElimPass,
                           spvtools::CreateMergeReturnPass,
                           spvtools::CreateInlineExhaustivePass,
                           spvtools::CreateEliminateDeadFunctionsPass,
                           spvtools::CreateLocalSingleBlockLoadStoreElimPass,
                           spvtools::CreateLocalSingleStoreElimPass,
                           remove_dead_code,
                           split_aggregates,
                           spvtools::CreateLocalAccessChainConvertPass,
                           spvtools::CreateSSARewritePass,
                           spvtools::CreateCCPPass,
                           spvtools::CreateDeadBranchElimPass,
                           spvtools::CreateSimplificationPass,
                           spvtools::CreateRedundancyEliminationPass,
                           spvtools::CreateVectorDCEPass,
                           spvtools::CreateIfConversionPass,
                           remove_dead_code,
                           spvtools::CreateBlockMergePass};

// In instructions. Inlining and redundancy elimination take time and memory that grow with the
// square of a module's size, so larger modules skip them.
constexpr double most_optimised = 25'000;
const MakePass passes_for_large[] = {spvtools::CreateStripNonSemanticInfoPass,
                                     spvtools::CreateEliminateDeadFunctionsPass};

} // namespace

Words optimise(const Words& words, std::vector<PassResult>* log) {
    using Passes = std::span<const MakePass>;
    const Passes chosen =
        check_limits(words) > most_optimised ? Passes(passes_for_large) : Passes(passes);
    if (log == nullptr) {
        return run_passes(words, chosen).words;
    }
    for (const MakePass& pass : chosen) {
        log->push_back(run_passes(log->empty() ? words : log->back().words, {&pass, 1}));
    }
    return log->back().words;
}

} // namespace transom::present
