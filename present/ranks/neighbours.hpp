// Which ranks' parts touch.
#pragma once

#include "present/camera/view_matrices.hpp"
#include "present/ranks/picture_channel.hpp"

#include <map>

namespace transom::present {

/// Collective. The other ranks whose boxes come within `reach` of this one's, with those boxes.
std::map<int, Bounds> find_neighbours(PictureChannel& channel, const std::optional<Bounds>& own,
                                      double reach = 0);

bool do_touch(const Bounds& one, const Bounds& other, double reach = 0) noexcept;

} // namespace transom::present
