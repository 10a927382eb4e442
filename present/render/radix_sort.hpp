// A stable sort on the device, of entries that are a key and a value of 32 bits each.
//
// It takes a pass for each eight bits, from the lowest on. sort_count.comp counts the digits in
// each block of entries, sort_scan.comp sums those counts up, and sort_move.comp moves the entries.
// No work group waits for another, and none needs subgroups, so it runs on any device.
#pragma once

#include "present/render/commands.hpp"
#include "present/render/pipelines.hpp"
#include "present/render/sort.h"

namespace transom::present {

struct RadixSort {
    /// The entries, and room for as many more. The passes move them to and fro.
    VkDeviceAddress entries;
    VkDeviceAddress spare;
    /// Room for `table_bytes`.
    VkDeviceAddress table;
    /// A word that gets the number of entries whose key is not `dropped_key`. Only they are sorted.
    VkDeviceAddress kept;
    /// At most 2^27.
    std::uint32_t count;
    /// How many of a key's low bits count.
    std::uint32_t bits;

    static std::size_t table_bytes(std::uint32_t count) noexcept;

    /// Whether the sorted entries end up in `spare`.
    [[nodiscard]] bool ends_in_spare() const noexcept;
    /// Compute shaders have written the entries, and can then read them.
    void record(const VulkanDevice& gpu, Commands& commands, Pipelines& pipelines) const;
};

} // namespace transom::present
