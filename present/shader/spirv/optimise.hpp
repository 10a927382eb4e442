#pragma once

#include "present/render/spirv_passes.hpp"
#include "present/render/spirv_words.hpp"

namespace transom::present {

/// Optimises a valid module for speed, keeping its names and its whole interface. With `log`, it
/// runs the passes one by one and keeps each one's result. A very large module is only stripped of
/// unused functions and non-semantic instructions.
Words optimise(const Words& words, std::vector<PassResult>* log = nullptr);

} // namespace transom::present
