#include "interop/bridge/strides.hpp"

#include "base/wording.hpp"
#include "interop/bridge/array_state.hpp"
#include "interop/bridge/bridge_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace transom::interop {

std::optional<Span> span_of(const ArrayState& array, const Shape& shape, const Strides& strides) {
    if (shape.rank() > strides.size()) {
        throw array.error(fmt::format(
            "shape {} has more than the {} axes that can be strided; make a contiguous copy",
            base::worded(shape), strides.size()));
    }
    // Shaders read words, and no number may straddle two.
    const std::size_t scalar = base::size_of(array.element().scalar);
    const auto unit =
        static_cast<std::ptrdiff_t>(std::gcd(scalar > 0 ? scalar : array.element().size, 4));
    const std::size_t limit = array.bridge().allocation_limit();
    Span span = {{}, 0, array.element().size};
    bool in_order = true;
    std::size_t packed = array.element().size;
    for (std::size_t axis = shape.rank(); axis-- > 0; packed *= shape[axis]) {
        const std::ptrdiff_t stride = strides[axis];
        if (shape[axis] == 1) {
            continue;
        }
        in_order = in_order && static_cast<std::size_t>(stride) == packed;
        if (stride % unit != 0 || stride < -INT32_MAX || stride > INT32_MAX) {
            throw array.error(fmt::format("its stride along axis {} is {} bytes, and must be a "
                                          "multiple of {} below 2 GiB; make a contiguous copy",
                                          axis, stride, unit));
        }
        const auto length = static_cast<std::size_t>(std::abs(stride));
        if (length > 0 && shape[axis] - 1 > (limit - span.bytes) / length) {
            throw array.error(fmt::format("its strides reach over more than this device's {} limit "
                                          "for one allocation; make a contiguous copy",
                                          describe_bytes(limit)));
        }
        span.strides[axis] = stride;
        span.origin += stride < 0 ? length * (shape[axis] - 1) : 0;
        span.bytes += length * (shape[axis] - 1);
    }
    return in_order ? std::nullopt : std::optional(span);
}

} // namespace transom::interop
