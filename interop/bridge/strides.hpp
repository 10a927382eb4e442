#pragma once

#include <transom/shape.hpp>

#include <optional>

namespace transom::interop {

struct ArrayState;

/// The memory that a strided array's elements lie in, from the lowest byte to the highest.
struct Span {
    /// Zero along an axis of one element, and past the last.
    Strides strides;
    /// Where the element at index zero starts.
    std::size_t origin;
    std::size_t bytes;
};

/// None if the elements lie in order, with no gaps. Throws for strides that no shader can follow.
std::optional<Span> span_of(const ArrayState& array, const Shape& shape, const Strides& strides);

} // namespace transom::interop
