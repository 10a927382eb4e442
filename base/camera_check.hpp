#pragma once

#include <transom/api.hpp>
#include <transom/camera.hpp>

#include <span>
#include <string_view>

namespace transom::base {

/// Sets the float members from the doubles, and notes them in `reported`.
TRANSOM_API void fill_floats(Camera& camera) noexcept;

/// The camera with its double members as the program meant them, whichever kind it has filled in or
/// changed. `position64` is left as it is.
TRANSOM_API Camera with_doubles(Camera camera) noexcept;

/// Throws unless the matrix, given column by column, is finite, affine and invertible.
TRANSOM_API void check_pose(std::string_view name, std::span<const double, 16> pose);

/// Throws unless the camera has a finite, invertible view, focal lengths and a size.
TRANSOM_API void check_camera(const Camera& given);

} // namespace transom::base
