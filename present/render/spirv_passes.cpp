#include "present/render/spirv_passes.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <chrono>
#include <unordered_map>

namespace transom::present {

spvtools::Optimizer::PassToken remove_dead_code() {
    // An input that goes unused for a moment must not lose its array.
    return spvtools::CreateAggressiveDCEPass(true);
}

PassResult run_passes(std::span<const std::uint32_t> words, std::span<const MakePass> chosen,
                      std::optional<std::span<const std::uint32_t>> constants) {
    spvtools::Optimizer optimiser(SPV_ENV_VULKAN_1_3);
    std::string complaint;
    optimiser.SetMessageConsumer(
        [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
            complaint = level <= SPV_MSG_ERROR ? message : complaint;
        });
    if (constants) {
        std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> by_id;
        for (std::uint32_t id = 0; id < constants->size(); ++id) {
            by_id[id] = {(*constants)[id]};
        }
        optimiser.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(by_id));
    }
    for (const MakePass make : chosen) {
        optimiser.RegisterPass(make());
    }
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_bindings(true);
    options.set_preserve_spec_constants(!constants);
    PassResult result = {.name = optimiser.GetPassNames().at(0)};
    const auto start = std::chrono::steady_clock::now();
    if (!optimiser.Run(words.data(), words.size(), &result.words, options)) {
        throw Error(fmt::format("the optimiser failed on it: {}", complaint));
    }
    result.seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return result;
}

std::vector<std::uint32_t> specialise(std::span<const std::uint32_t> code,
                                      std::span<const std::uint32_t> values) {
    const MakePass folding_passes[] = {spvtools::CreateFreezeSpecConstantValuePass,
                                       spvtools::CreateFoldSpecConstantOpAndCompositePass,
                                       spvtools::CreateCCPPass,
                                       spvtools::CreateDeadBranchElimPass,
                                       remove_dead_code,
                                       spvtools::CreateBlockMergePass};
    return run_passes(code, folding_passes, values).words;
}

} // namespace transom::present
