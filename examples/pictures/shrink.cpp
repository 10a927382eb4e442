#include "examples/pictures/formats.hpp"

#include <algorithm>
#include <array>

namespace example {
namespace {

/// Calls `visit(old, weight)` for the old pixels that a new one covers along an axis. In units of
/// 1 / `new_size` old pixels every edge is a whole number, and the weights add up to `old_size`.
template <class Visit>
void cover(int index, int old_size, int new_size, const Visit& visit) {
    const std::int64_t start = std::int64_t{index} * old_size;
    const std::int64_t end = start + old_size;
    for (std::int64_t old = start / new_size; old * new_size < end; ++old) {
        visit(old, std::min(end, (old + 1) * new_size) - std::max(start, old * new_size));
    }
}

std::uint8_t rounded(std::int64_t sum, std::int64_t weight) {
    return static_cast<std::uint8_t>(weight == 0 ? 0 : (sum + weight / 2) / weight);
}

} // namespace

Picture shrink_to_fit(const Picture& picture, int longest_side) {
    const int longest = std::max(picture.width, picture.height);
    if (longest <= longest_side) {
        return picture;
    }
    formats::check_size(longest_side, longest_side);
    const auto scaled = [&](long long side) {
        return std::max(1LL, (side * longest_side + longest / 2) / longest);
    };
    Picture small = formats::blank_picture(scaled(picture.width), scaled(picture.height));
    std::uint8_t* to = small.rgba.data();
    for (int y = 0; y < small.height; ++y) {
        for (int x = 0; x < small.width; ++x) {
            std::array<std::int64_t, 3> colour = {};
            std::int64_t alpha = 0;
            cover(y, picture.height, small.height, [&](std::int64_t row, std::int64_t high) {
                cover(x, picture.width, small.width, [&](std::int64_t column, std::int64_t wide) {
                    const std::uint8_t* from = &picture.rgba[(row * picture.width + column) * 4];
                    const std::int64_t weight = high * wide * from[3];
                    for (int channel = 0; channel < 3; ++channel) {
                        colour[channel] += weight * from[channel];
                    }
                    alpha += weight;
                });
            });
            for (const std::int64_t sum : colour) {
                *to++ = rounded(sum, alpha);
            }
            *to++ = rounded(alpha, std::int64_t{picture.width} * picture.height);
        }
    }
    return small;
}

} // namespace example
