// Helpers for inspecting a Layout, which describes a type on either side, in C++ or in a shader.
#pragma once

#include "base/round_up.hpp"
#include "base/scalar_size.hpp"

#include <transom/layout.hpp>

#include <optional>

namespace transom::present {

using base::round_up;
using base::size_of;

bool is_floating(Scalar scalar) noexcept;
bool is_signed(Scalar scalar) noexcept;

inline bool is_struct(const Layout& layout) noexcept {
    return layout.kind == Layout::Kind::structure;
}

inline bool is_scalar_or_vector(const Layout& layout) noexcept {
    return layout.kind == Layout::Kind::scalar || layout.kind == Layout::Kind::vector;
}

Layout layout_of(Element element);
/// The type's name for a message: "a float", or "an int".
std::string with_article(const Layout& layout);

/// A matrix as an array of its columns, or of its rows if those are what is stored, and a vector as
/// an array of scalars. Anything else stays as it is.
Layout as_array(const Layout& layout);

std::vector<const Layout*> by_offset(const Layout& structure);

/// Whether both have the same types at the same offsets. Names are ignored.
bool same_layout(const Layout& a, const Layout& b);

/// Throws if a layout's sizes, offsets and strides contradict each other. Users can build one by
/// hand, and the code that walks layouts relies on this check.
void validate_layout(const Layout& layout);

} // namespace transom::present
