#pragma once

#include "present/render/spirv_words.hpp"

namespace transom::present {

/// A user's fragment shader has the usual depth, and the depth buffer a reversed one: see
/// present/render/depth.hpp. This converts wherever the module reads the z of FragCoord, and
/// wherever it reads or writes FragDepth.
Words with_reversed_depth(const Words& words);

} // namespace transom::present
