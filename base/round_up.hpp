#pragma once

#include <cstddef>

namespace transom::base {

constexpr std::size_t round_up(std::size_t value, std::size_t step) noexcept {
    return (value + step - 1) / step * step;
}

} // namespace transom::base
