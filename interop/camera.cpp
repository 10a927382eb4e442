#include "interop/camera.hpp"

#include <transom/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace transom::interop {

void check_camera(const Camera& camera) {
    const float* m = camera.view;
    const float volume = m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) +
                         m[8] * (m[1] * m[6] - m[2] * m[5]);
    if (!std::all_of(m, m + 16, [](float x) { return std::isfinite(x); }) || volume == 0 ||
        m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1) {
        throw Error("the camera's view is no pose; give a finite, invertible matrix, column by "
                    "column, whose last row is 0, 0, 0, 1");
    }
    if (!(camera.fx > 0 && camera.fy > 0) ||
        !std::isfinite(camera.fx + camera.fy + camera.cx + camera.cy) || camera.width < 1 ||
        camera.height < 1) {
        throw Error(fmt::format("the camera has fx {}, fy {} and a size of {} x {}; all must be "
                                "positive, as in what viewer.camera() gives",
                                camera.fx, camera.fy, camera.width, camera.height));
    }
}

} // namespace transom::interop
