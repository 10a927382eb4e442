#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace transom {

/// What a layer's data was like in a picture. Only live elements count, and of an Image only its
/// region.
struct LayerStats {
    /// The picture's frame, as `publish()` returned it. Zero if there has been no picture.
    std::uint64_t frame = 0;
    /// Of the finite values that give the colours. NaN if there are none.
    double min = std::numeric_limits<double>::quiet_NaN();
    double max = std::numeric_limits<double>::quiet_NaN();
    /// The elements with a NaN in their value, position, vector or radius.
    std::uint64_t nans = 0;
    /// The other elements with an infinity there, of either sign.
    std::uint64_t infinities = 0;
    /// The index of the first element of either kind, as `Picked` has it. Empty if there is none.
    std::vector<std::size_t> first_non_finite = {};
    /// The elements with a finite value past an end of the range that is not fitted to the data. On
    /// a logarithmic scale, what is not positive is below.
    std::uint64_t below = 0;
    std::uint64_t above = 0;
    /// The few elements that the camera leaves out, because they lie so far from the rest.
    std::uint64_t outside = 0;
    /// The segments, faces, cells or instances that are not drawn, because an index is out of
    /// range, they are degenerate, or their pose is no affine map.
    std::uint64_t left_out = 0;
    /// In a viewer that spans ranks all of these are of the whole, and this rank has the element
    /// `first_non_finite`.
    int first_non_finite_rank = 0;
};

} // namespace transom
