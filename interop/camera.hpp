#pragma once

#include <transom/api.hpp>
#include <transom/camera.hpp>

namespace transom::interop {

/// Throws unless it has a finite, invertible view, focal lengths and a size.
TRANSOM_API void check_camera(const Camera& camera);

} // namespace transom::interop
