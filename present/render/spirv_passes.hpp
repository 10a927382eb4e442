// Runs passes of SPIRV-Tools' optimiser over a module.
#pragma once

#include <spirv-tools/optimizer.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace transom::present {

using MakePass = spvtools::Optimizer::PassToken (*)();

struct PassResult {
    /// The name of the first pass.
    std::string name;
    double seconds;
    std::vector<std::uint32_t> words;
};

/// Aggressive dead-code elimination that keeps the module's inputs.
spvtools::Optimizer::PassToken remove_dead_code();

/// Specialisation constants are kept, unless there are `constants` to set first.
PassResult run_passes(std::span<const std::uint32_t> words, std::span<const MakePass> chosen,
                      std::optional<std::span<const std::uint32_t>> constants = std::nullopt);

/// Fixes a module's specialisation constants, and removes the code that they rule out. `values` go
/// by the constants' ids, and those past its end keep their defaults.
std::vector<std::uint32_t> specialise(std::span<const std::uint32_t> code,
                                      std::span<const std::uint32_t> values);

} // namespace transom::present
