// The layout checker: whether a shader reads an array's bytes as the kernel wrote them.
#pragma once

#include <transom/layout.hpp>
#include <transom/shape.hpp>

#include <optional>

namespace transom::present {

/// Describes the first difference between two types. Returns nothing if they agree.
std::optional<std::string> find_mismatch(const Layout& cpp, const Layout& shader);

/// If the block is just one array, whose items stand for the bound array's elements, returns that
/// array. Returns null if the block as a whole stands for one element.
const Layout* items_of(const Layout& block, const Layout& element);

/// Throws unless a block can read an array of these elements. The error shows both layouts side by
/// side, and says how to fix the shader.
void check_block(const Layout& element, const Shape& shape, const Layout& block);

} // namespace transom::present
