// Whether a shader reads an array's bytes as the kernel means them.
#pragma once

#include <transom/layout.hpp>
#include <transom/shape.hpp>

#include <optional>

namespace transom::present {

/// The first difference between two types, in words; nothing if they agree.
std::optional<std::string> find_mismatch(const Layout& cpp, const Layout& shader);

/// The array that a block consists of, if it holds many elements; null if it is one element.
const Layout* items_of(const Layout& block, const Layout& element);

/// Throws, with both layouts side by side and the fix, unless the block agrees with the array.
void check_block(const Layout& element, const Shape& shape, const Layout& block);

} // namespace transom::present
