// The forms that a transform's and an instance's numbers can have, as views of up to four numbers.
#pragma once

#include <transom/array.hpp>

#include <optional>
#include <vector>

namespace transom::present {

struct PoseViews {
    /// The three or four rows of each matrix. Empty if the next two are set.
    std::vector<View> rows = {};
    View positions = {};
    View quaternions = {};
    /// Whether the components lie along the views' last axis, and not inside their elements.
    bool has_axis = false;
    std::size_t count = 0;
};

/// Unset unless the view has matrices, or sevens of a position and a quaternion.
std::optional<PoseViews> poses_in(const View& view);

/// So many of the numbers that lie along a view's last axis, or in each of its elements.
View numbers_from(const View& view, std::size_t first, std::size_t count);

/// How many numbers each element has, or else the extent of the last axis.
std::size_t last_extent(const View& view);

} // namespace transom::present
