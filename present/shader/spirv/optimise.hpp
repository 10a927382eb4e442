#pragma once

#include "present/spirv/words.hpp"

namespace transom::present {

struct PassResult {
    std::string name;
    double seconds;
    Words words;
};

/// Optimises a valid module for speed, keeping its names and its whole interface. With `log`, it
/// runs the passes one by one and keeps each one's result.
Words optimise(const Words& words, std::vector<PassResult>* log = nullptr);

/// Fixes a module's specialisation constants, and removes the code that they rule out. `values` go
/// by the constants' ids, and those past its end keep their defaults.
Words specialise(std::span<const std::uint32_t> code, std::span<const std::uint32_t> values);

} // namespace transom::present
