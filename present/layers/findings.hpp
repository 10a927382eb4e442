#pragma once

#include "present/camera/view_matrices.hpp"

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

namespace transom::present {

/// A layer's elements of one kind.
struct Tally {
    std::uint64_t count = 0;
    /// The first one's index along each axis, as `Picked` has it. Empty if there is none.
    std::vector<std::size_t> first = {};
    /// Where that one lies in the world: a cell's box, or a point. Unset if it has no place, as
    /// when its position is what is not finite.
    std::optional<Bounds> place = std::nullopt;
    /// Which has it, if the viewer spans ranks.
    std::optional<int> rank = std::nullopt;
};

/// What was found when all of a layer's elements were last measured.
struct Findings {
    /// Zero before the first measurement.
    std::uint64_t frame = 0;
    std::uint64_t elements = 0;
    /// Of the finite values that give the colours. NaN if there are none.
    double min = std::numeric_limits<double>::quiet_NaN();
    double max = std::numeric_limits<double>::quiet_NaN();

    /// An element is in at most one of these three: the first that fits any of its numbers.
    Tally nans = {};
    Tally positive_infinities = {};
    Tally negative_infinities = {};

    /// Finite values past an end of the scale that is not fitted to the data.
    Tally below = {};
    Tally above = {};
    /// Those ends. On a logarithmic scale with a fitted low end, `floor` is zero and `below` has
    /// the values that are not positive.
    double floor = 0;
    double ceiling = 0;

    /// The few elements that lie so far from the rest that the camera leaves them out.
    Tally outside = {};
    /// Segments, faces, cells or instances, as `LayerStats` has them.
    Tally left_out = {};

    /// Set if the values span only a little of a scale that the user did not choose: that share.
    std::optional<double> share_of_scale = std::nullopt;

    /// Those of the texels of a Cameras layer's thumbnails, which have a scale of their own.
    std::shared_ptr<const Findings> thumbnails = nullptr;
};

} // namespace transom::present
