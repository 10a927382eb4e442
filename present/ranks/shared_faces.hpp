// Finds the faces that the cells of two ranks share. The ranks number their nodes each in its own
// way, so faces are matched by their places: each rank sends its neighbours those that lie in their
// boxes.
//
// That is done again only if faces have moved, and it may give another answer. Two ranks count a
// shared face's digest with opposite signs. So while all shared faces move together, the sum over
// the ranks stays the same, and one small collective shows that.
#pragma once

#include "present/layers/border.hpp"
#include "present/ranks/picture_channel.hpp"

namespace transom::present {

/// That one rank sends, or receives.
constexpr std::size_t most_exchanged_faces = 20'000'000;

/// Collective. Brings `sharing` up to date. False on all ranks if one would pass that limit.
[[nodiscard]] bool find_shared_faces(PictureChannel& channel, Border& border);

} // namespace transom::present
