// Small facts about layouts.
#pragma once

#include "interop/scalars.hpp"

#include <transom/layout.hpp>

#include <optional>

namespace transom::present {

using interop::size_of;

bool is_floating(Scalar scalar) noexcept;
bool is_signed(Scalar scalar) noexcept;

constexpr std::size_t round_up(std::size_t value, std::size_t step) noexcept {
    return (value + step - 1) / step * step;
}

inline bool is_struct(const Layout& layout) noexcept {
    return layout.kind == Layout::Kind::structure;
}

/// A scalar or a vector.
inline bool is_plain(const Layout& layout) noexcept {
    return layout.kind == Layout::Kind::scalar || layout.kind == Layout::Kind::vector;
}

Layout layout_of(Element element);
/// "a float", or "an int".
std::string with_article(const Layout& layout);

/// A matrix as an array of its columns, or of its rows if those are what is stored, and a vector as
/// an array of scalars. Anything else stays as it is.
Layout as_array(const Layout& layout);

std::vector<const Layout*> by_offset(const Layout& structure);

/// Whether both have the same types in the same places, whatever their names.
bool lie_alike(const Layout& a, const Layout& b);

/// Throws unless a layout that was made at run time makes sense.
void check_sound(const Layout& layout);

} // namespace transom::present
