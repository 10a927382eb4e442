#include <transom/error.hpp>
#include <transom/shape.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>

namespace transom {

std::size_t Shape::operator[](std::size_t axis) const {
    if (axis >= rank_) {
        throw Error(fmt::format("the shape {} has no axis {}", to_string(*this), axis));
    }
    return extents_[axis];
}

std::size_t Shape::size() const noexcept {
    if (rank_ == 0 || std::find(begin(), end(), 0) != end()) {
        return 0;
    }
    std::size_t product = 1;
    for (const std::size_t extent : *this) {
        if (__builtin_mul_overflow(product, extent, &product)) {
            return SIZE_MAX;
        }
    }
    return product;
}

bool Shape::operator==(const Shape& other) const noexcept {
    return std::equal(begin(), end(), other.begin(), other.end());
}

void Shape::append_signed(long long extent) {
    if (extent < 0) {
        throw Error(fmt::format("a shape's extent is {}; it cannot be negative", extent));
    }
    append_unsigned(static_cast<unsigned long long>(extent));
}

void Shape::append_unsigned(unsigned long long extent) {
    if (rank_ == max_rank) {
        throw Error(fmt::format("the shape {} has the most axes there can be, {}; merge some",
                                to_string(*this), max_rank));
    }
    extents_[rank_++] = extent;
}

std::string to_string(const Shape& shape) {
    return fmt::format("{{{}}}", fmt::join(shape, ", "));
}

} // namespace transom
