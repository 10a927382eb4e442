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

} // namespace transom::present
