#pragma once

#include <transom/element.hpp>

#include <array>
#include <cstddef>

namespace transom::base {

/// In bytes. Zero for a struct, and for what is no `Scalar`.
constexpr std::size_t size_of(Scalar scalar) noexcept {
    constexpr std::array<std::size_t, 13> sizes = {0, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 2};
    const auto index = static_cast<std::size_t>(scalar);
    return index < sizes.size() ? sizes[index] : 0;
}

} // namespace transom::base
