// The host's work before the first step: the target, and a first guess at it.
#pragma once

#include "kernels/fit/scene.hpp"
#include "kernels/random.hpp"

#include <cstdint>
#include <vector>

namespace kernels::fit {

/// Puts 8-bit pixels with straight alpha over mid grey, on which both black and white show.
inline std::vector<Rgb> over_grey(const std::vector<std::uint8_t>& rgba) {
    std::vector<Rgb> pixels;
    pixels.reserve(rgba.size() / 4);
    for (std::size_t at = 0; at < rgba.size(); at += 4) {
        const int alpha = rgba[at + 3];
        const auto blend = [&](int value) {
            return static_cast<float>(value * alpha + 128 * (255 - alpha)) / (255 * 255);
        };
        pixels.push_back({blend(rgba[at]), blend(rgba[at + 1]), blend(rgba[at + 2])});
    }
    return pixels;
}

/// The distance between evenly spread splats, which on a thin canvas form one line.
inline float spacing(Canvas canvas, int count) {
    const float area = static_cast<float>(canvas.pixels()) / static_cast<float>(count);
    return most(std::sqrt(area), area / static_cast<float>(least(canvas.width, canvas.height)));
}

/// Round splats, spread evenly, whose sum is about a blurred target.
inline std::vector<Splat> scatter(Canvas canvas, const std::vector<Rgb>& target, int count,
                                  std::uint64_t seed) {
    // The R2 low-discrepancy sequence: steps of 1/p and 1/p^2, where p^3 = p + 1, cover the picture
    // evenly for any count.
    constexpr double plastic = 1.324717957244746;
    Random random(seed, 0);
    const double start_x = random.uniform();
    const double start_y = random.uniform();
    const float deviation = 0.6f * spacing(canvas, count);
    const auto extent = [&](int side) { return least(2.4f * deviation, static_cast<float>(side)); };
    const float share = static_cast<float>(canvas.pixels()) /
                        (static_cast<float>(count) * extent(canvas.width) * extent(canvas.height));
    const float size = std::log(deviation);

    std::vector<Splat> splats;
    splats.reserve(count);
    for (int index = 0; index < count; ++index) {
        const double x = std::fmod(start_x + index / plastic, 1.0) * canvas.width;
        const double y = std::fmod(start_y + index / (plastic * plastic), 1.0) * canvas.height;
        const Rgb under = target[static_cast<int>(y) * canvas.width + static_cast<int>(x)];
        splats.push_back({{static_cast<float>(x - 0.5), static_cast<float>(y - 0.5), size, size,
                           3.1415927f * random.uniform(), share * under.red, share * under.green,
                           share * under.blue}});
    }
    return splats;
}

} // namespace kernels::fit
