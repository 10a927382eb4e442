#pragma once

#include <transom/layers.hpp>

#include <array>
#include <cstdint>

namespace transom::present {

/// From the low end to the high end, red in the lowest byte.
using Palette = std::array<std::uint32_t, 256>;

/// `automatic` is viridis.
Palette palette(const Colors& colors);
ColormapKind kind_of(const Colors& colors) noexcept;
/// How many colours a categorical colormap has. Zero for any other.
std::uint32_t count_categories(const Colors& colors) noexcept;
/// What is wrong with the table, if there is one, and the remedy. Empty if nothing.
std::string find_table_fault(const Colors& colors);

} // namespace transom::present
