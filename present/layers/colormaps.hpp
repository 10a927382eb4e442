#pragma once

#include <transom/layers.hpp>

#include <array>
#include <cstdint>

namespace transom::present {

/// From the low end to the high end, red in the lowest byte.
using Palette = std::array<std::uint32_t, 256>;

Palette palette(Colormap colormap);

} // namespace transom::present
