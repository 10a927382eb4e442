// A parameter's numbers, and their bytes in a shader's block.
#pragma once

#include <transom/parameter.hpp>

namespace transom::present {

using Numbers = std::vector<long double>;

/// The layout's own offset counts. It must have no struct in it.
Numbers read_numbers(const Layout& layout, const void* bytes);
void write_numbers(const Layout& layout, void* bytes, const Numbers& numbers);

std::size_t count_numbers(const Layout& layout);

/// What an array is an array of, or else the layout itself.
const Layout& innermost(const Layout& layout);

/// Why a parameter of this type cannot take the value; nothing if it can.
std::optional<std::string> find_misfit(const Layout& parameter, const Value& value);

} // namespace transom::present
