#pragma once

#include <array>
#include <vector>

namespace bench {

/// It is padded for the baseline's loads.
struct Splat {
    std::array<float, 3> mean;
    float opacity;
    std::array<float, 4> quat;
    std::array<float, 3> scale;
    float padding;
    std::array<float, 3> color;
    float more_padding;
};

/// Like a trained scene, and in no order: flat splats on a floor and on balls, with log-normal
/// sizes and most opacities near 0 or 1. Their sizes do not depend on their number.
std::vector<Splat> scatter_splats(std::size_t count);

/// From where it fills the picture. The camera looks at the origin.
constexpr std::array<float, 3> splats_eye = {0, 2.2F, 3};

} // namespace bench
