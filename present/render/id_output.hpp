#pragma once

#include "present/render/spirv_words.hpp"

namespace transom::present {

/// A layer's fragment shader without its output for element ids, for a pass that has no such
/// attachment. Vulkan would discard the writes, but its validation layer warns of them. The shader
/// may only store to that output, and only whole.
Words without_id_output(std::span<const std::uint32_t> code);

} // namespace transom::present
