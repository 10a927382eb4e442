// The depth buffer is reversed: 1 at the near plane, and 0 infinitely far away. A float has its
// finest steps near zero, so surfaces are told apart to a millionth of their distance, however near
// the near plane is.
//
// Users' shaders and cameras have the usual depth, from 0 at the near plane to 1 at a far one.
// Their viewport turns it round, so that both kinds of layer hide each other.
#pragma once

namespace transom::present {

/// The reversed depth of that far plane.
constexpr double far_plane_depth = 1e-6;

constexpr double usual_depth(double reversed) noexcept {
    return (1 - reversed) / (1 - far_plane_depth);
}

} // namespace transom::present
