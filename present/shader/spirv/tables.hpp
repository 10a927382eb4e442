// Moves a shader's tables, its large constant arrays, into a uniform block, for lavapipe.
//
// Lavapipe builds a constant array anew in each invocation, an element at a time, and glslang makes
// a copy for each place that indexes it. The time to compile that grows with the square of the
// array's length, or faster. Reading a uniform block takes a few instructions at any length.
//
// TableAnalysis finds the variables that only ever hold one constant, and packs their values into
// one array of 32-bit words. tables.cpp declares a block that holds this array, turns each access
// chain into arithmetic on an offset in it, and each load into loads of words and bit casts.
#pragma once

#include "present/render/spirv_words.hpp"

#include <optional>

namespace transom::present {

/// A smaller array is no table: it is cheap, and drivers keep it in registers.
constexpr std::uint32_t least_table_words = 9;

struct MovedTables {
    /// A valid module that is equivalent to the original.
    Words words;
    /// The id of the new uniform block, and the contents that must be bound to it.
    std::uint32_t block = 0;
    Words data;
};

/// Moves as many tables as fit into `most_bytes` to a new block at this binding of set 0. Returns
/// nothing if none can be moved. The module must be valid.
std::optional<MovedTables> move_tables(const Words& words, std::uint32_t binding,
                                       std::size_t most_bytes);

} // namespace transom::present
