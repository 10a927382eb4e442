// A stable sort on the device, of entries that are a key and a value of 32 bits each.
//
// It takes a pass for each eight bits, from the lowest on. sort_count.comp counts the digits in
// each block of entries, sort_scan.comp sums those counts up, and sort_move.comp moves the entries.
// No work group waits for another, and none needs subgroups, so it runs on any device.
//
// On a GPU a work group shares a block. On a CPU driver, for which shared memory and barriers are
// slow, each thread has a block to itself.
#pragma once

#include "present/layers/common/shader_inputs.hpp"
#include "present/layers/splats/sort.h"

namespace transom::present {

struct RadixSort {
    /// The records of `table_scratch` at which the entries start, and room for as many more. The
    /// passes move them to and fro.
    std::uint32_t entries;
    std::uint32_t spare;
    /// Room for `table_bytes`.
    VkDeviceAddress table;
    /// A word that gets the number of entries whose key is not `dropped_key`. Only they are sorted.
    VkDeviceAddress kept;
    /// At most 2^27.
    std::uint32_t count;
    /// How many of a key's low bytes count.
    std::uint32_t key_bytes;
    /// If it is not zero, a word that has the number of entries, which is at most `count`.
    VkDeviceAddress limit = 0;

    static std::size_t table_bytes(std::uint32_t count) noexcept;

    /// Where the sorted entries end up.
    [[nodiscard]] std::uint32_t sorted() const noexcept {
        return key_bytes % 2 == 0 ? entries : spare;
    }
    /// Compute shaders have written the entries, and can then read them.
    void record(const DrawContext& context, const ShaderInputs& inputs, bool is_cpu) const;
};

} // namespace transom::present
