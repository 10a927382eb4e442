// Converts between a parameter's numbers and their bytes in a shader's block. Numbers are long
// doubles, which hold every 64-bit integer exactly.
#pragma once

#include <transom/parameter.hpp>

namespace transom::present {

/// These two access the value at `bytes + layout.offset`. The layout must contain no struct.
std::vector<long double> read_numbers(const Layout& layout, const void* bytes);
void write_numbers(const Layout& layout, void* bytes, const std::vector<long double>& numbers);

std::size_t count_numbers(const Layout& layout);

/// The element type of an array, through all its dimensions. Any other layout is returned as it is.
const Layout& innermost(const Layout& layout);

/// Says why a parameter of this type cannot take the value. Returns nothing if it can.
std::optional<std::string> find_value_mismatch(const Layout& parameter, const Value& value);

} // namespace transom::present
